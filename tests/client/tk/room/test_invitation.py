import socket

import pytest
from attrs import evolve

from minepot.client.room.links import fetch_addresses
from minepot.harness.children import run_server

PUBLIC_URL = "https://example.org/mines/"  # it is shown, and never connected to


@pytest.fixture
def opened(monkeypatch):
    links = []
    monkeypatch.setattr("webbrowser.open", lambda link: links.append(link) or len(links) == 1)
    return links


def test_invite_opens_the_big_screen_or_says_where_it_is(window, opened):
    link = window.create_room("Ann").link
    window.press("Invite")
    window.press("Big screen")
    assert window.until(lambda: opened) == [f"{link}?screen"]
    window.press("Big screen")
    window.sees(f"No browser would open. The big screen is at {link}?screen")


def test_every_invitation_gives_the_server_s_public_link(window):
    with run_server("--public-url", PUBLIC_URL) as (_child, address):
        window.sit_down(evolve(address, room="den"), "Ann")
        window.sees("Scan to play")
        window.press("Copy address")
        assert window.app.clipboard_get() == f"{PUBLIC_URL}den"
        window.press("Invite")
        window.press("Copy Link")
        assert window.app.clipboard_get() == f"{PUBLIC_URL}den"


def test_the_address_that_was_joined_stands_where_the_server_gives_no_other(room):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        nobody = evolve(room, port=unused.getsockname()[1])
        assert fetch_addresses(nobody, None) == [nobody]
    assert [each.link for each in fetch_addresses(room, None)] == [room.link]

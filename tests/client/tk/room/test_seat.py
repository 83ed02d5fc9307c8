"""The seat survives a bad connection, and the window says what became of each call."""

import pytest
from attrs import evolve

from minepot.client.tk.pages.arrival import arrive
from minepot.harness.children import run_server
from minepot.protocol import Closed, events
from minepot.protocol.client.channel import Channel
from minepot.protocol.requests import Rename, Stop
from tests.support.sockets import free_port
from tests.support.window_match import MINE, SAFE, call_by_wire, set_up, start
from tests.support.windows import canvas_texts


@pytest.fixture
def playing(window, room, relay, connect):
    """Ann's window is behind the relay, in a match against Bob."""
    window.sit_down(relay.address, "Ann")
    bob = connect(room).join(room=room.room, name="Bob")
    set_up(window)
    start(window)
    return window, bob


def call_into_the_void(window, cell, monkeypatch):
    with monkeypatch.context() as dead_link:
        dead_link.setattr(window.visit.session, "send", lambda request: None)
        window.call(cell, True)


def end_the_round_while_away(window, relay, bob, cell):
    relay.cut()
    window.sees("Connection lost.")
    call_by_wire(bob, cell, False)
    bob.until("reveal")
    relay.mend()


def test_a_cut_connection_shows_a_banner_and_resumes_with_its_pick(playing, relay):
    ann, _bob = playing
    ann.call(MINE, True)
    ann.sees("You called E1")
    seat = ann.view.you.id
    relay.cut()
    ann.sees("Connection lost.")
    relay.mend()
    ann.sees("You are back in your seat.")
    ann.until(lambda: ann.view.pick and ann.board.drawn[MINE].mark == "called mine")
    assert ann.view.you.id == seat
    assert not ann.shows("Connection lost.")


def test_the_window_asks_for_grace(window, room, monkeypatch):
    sent, send = [], Channel.send
    monkeypatch.setattr(Channel, "send", lambda self, request: sent.append(request) or send(self, request))
    window.sit_down(room, "Ann")
    assert sent[0].grace


def test_a_call_is_being_sent_until_it_is_confirmed_and_a_lost_one_is_offered_again(
    playing, relay, monkeypatch
):
    ann, _bob = playing
    call_into_the_void(ann, MINE, monkeypatch)
    assert ann.shows("Sending your call on E1…")
    relay.cut()
    relay.mend()
    ann.sees("Your call on E1 was lost. Call it again.")
    assert ann.board.popup.cell == MINE
    ann.keys("m")
    ann.sees("You called E1 a mine.")


@pytest.mark.long
def test_a_call_whose_round_ended_without_it_did_not_count(playing, relay, monkeypatch):
    ann, bob = playing
    call_into_the_void(ann, MINE, monkeypatch)
    end_the_round_while_away(ann, relay, bob, SAFE)
    ann.sees("Your call on E1 did not count.")
    assert (ann.view.round, ann.view.you.score) == (2, 0)


def test_points_from_a_round_that_ended_while_away_are_shown_as_such(playing, monkeypatch):
    ann, bob = playing
    ann.call(MINE, True)
    ann.sees("You called E1")
    with monkeypatch.context() as patch:  # the next event breaks the connection, so she misses the reveal
        patch.setattr("minepot.client.threads.mailbox.BACKLOG", 0)
        call_by_wire(bob, SAFE, False)
        bob.until("reveal")
        ann.sees("Connection lost.")
    ann.sees("Your call on E1 counted while you were away: +5")
    ann.send(Stop())
    ann.press("Your rounds")
    assert canvas_texts(ann.page.results.rounds.canvas) == ["While you were away", "+5"]


def test_a_window_that_falls_far_behind_starts_its_view_afresh(window, room, connect, monkeypatch):
    window.sit_down(room, "Ann")
    with monkeypatch.context() as patch:
        patch.setattr("minepot.client.threads.mailbox.BACKLOG", 0)
        connect(room).send("join", version=1, room=room.room, name="Bob")
        window.sees("Connection lost.")
    window.sees("Bob")
    assert window.view.you.id == 1


def test_a_seat_that_a_full_server_turned_away_is_kept_for_another_try(window, room):
    window.sit_down(room, "Ann")
    window.visit.session._set_status(Closed("server_full", "It has 2 connections."))
    window.sees("The server has no room for more. Try again later. It has 2 connections.")
    arrive(window.app, None)
    window.sees("while you were Ann at")


@pytest.mark.long
def test_a_restarted_server_gives_a_new_seat_and_says_so(window):
    with run_server(port=free_port()) as (_child, address):
        window.join(address, "Ann")
        window.hear(events.Notice("in English", "draining"))
    window.sees("The server has shut down.")
    with run_server(port=address.port):
        window.sees("Your old seat was gone")
        assert window.view.you.name == "Ann"
        window.sees("A match needs two players")
        assert not window.shows("about to shut down")


@pytest.mark.long
def test_a_room_that_a_restart_has_unlocked_asks_for_its_password(window):
    with run_server(port=free_port()) as (_child, address):
        window.sit_down(evolve(address, room="den"), "Ann")
        window.press("Room access")
        window.fill("password", "sesame")
        window.keys("Return")
        window.sees("Password needed")
    with run_server(port=address.port):
        window.sees("The server has forgotten this room's password.")
        window.fill("password", "sesame")
        window.keys("Return")
        window.sees("Password needed")


def test_whoever_types_the_name_that_a_host_gave_them_is_the_same_member(pair, desktop, room):
    ann, bob = pair
    ann.send(Rename("Robert", bob.view.you.id))
    bob.sees("Robert")
    later = desktop.open()
    later.join(room, "Robert")
    assert (later.view.you.name, later.view.total) == ("Robert", 2)

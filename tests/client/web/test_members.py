"""A browser is the same member in every tab and after any absence, and a host link makes it an owner."""

from contextlib import closing

import pytest
from attrs import evolve
from playwright.sync_api import expect

from tests.support.browser import C2, DESKTOP, Tab, link_to, start
from tests.support.operating import operated
from tests.support.relay import Relay
from tests.support.skipping import skipping_server
from tests.support.sockets import KEEP_SILENT_WIRES, wait_until

# As Firefox does with cookies blocked.
BLOCK_STORAGE = """const refuse = () => { throw new DOMException("Insecure", "SecurityError") };
    for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, {get: refuse});
    window.BroadcastChannel = function () { refuse() };"""


def names(wire):
    return [player.name for player in wire.synced().listed]


def score_5(hal, ann):
    start(hal, ann)
    hal.pick(*C2)
    ann.call("B1", mine=True)
    ann.sees_round(2)


def test_a_second_scan_offers_the_seat_with_its_notes_on_plain_http(open_tab, room, host):
    hal, insecure = host(room), evolve(room, host="[::ffff:127.0.0.1]")
    first = open_tab(insecure).join("Ann")
    assert not first.page.evaluate("isSecureContext")
    score_5(hal, first)
    first.cell("D3").click(button="right")
    second = first.another_tab(link_to(insecure))
    second.sees("Your seat is open in another window.")
    expect(first.own_score).to_have_text("5")
    second.press("Continue as Ann")
    second.sees_cell("D3, hidden, noted as a mine")
    expect(first.button("Continue as Ann")).to_be_visible()
    second.page.close()
    wait_until(lambda: not hal.synced().listed[1].connected)
    third = first.another_tab(link_to(insecure))
    third.is_told("You are back in your seat.")
    expect(third.own_score).to_have_text("5")
    assert names(hal) == ["Hal", "Ann"]


def test_a_server_s_password_is_asked_for_only_once_the_seat_has_gone(open_tab, tmp_path):
    with operated(tmp_path, "--password", "sesame") as server, closing(Relay(server.address)) as relay:
        old, link = open_tab(relay.address), link_to(relay.address)
        old.fill("Password", "sesame")
        old.join("Ann")
        relay.go_silent()
        relay.mend()
        new = old.another_tab(link)
        new.press("Continue as Ann")
        new.sees("In the room: 1")
        old.page.evaluate("dispatchEvent(new Event('online'))")
        old.sees("Your seat is open in another window.")
        new.page.close()
        last = old.another_tab(link)
        last.sees("In the room: 1")
        assert "sesame" not in str(last.page.evaluate("[{...localStorage}, {...sessionStorage}]"))
        last.page.close()
        server.admin("kick", "main", "Ann")
        old.another_tab(link).sees("A password is needed.")


def test_a_duplicated_tab_leaves_the_seat_alone_and_another_nickname_is_another_player(open_tab, room):
    ann = open_tab(room, DESKTOP).join("Ann")
    with ann.page.expect_popup() as opened:
        ann.page.evaluate("void open(location.href)")  # this copies sessionStorage, as Duplicate does
    twin = Tab(opened.value)
    expect(twin.button("Continue as Ann")).to_be_visible()
    twin.join("Bob")
    for tab, name in ((twin, "Bob"), (ann, "Ann")):
        tab.page.reload()
        expect(tab.row(name)).to_have_attribute("aria-current", "true")


def test_a_tab_that_wakes_does_not_take_the_seat_back(open_tab, room):
    with closing(Relay(room)) as relay:
        old = open_tab(relay.address).join("Ann")
        relay.go_silent()
        relay.mend()
        new = old.another_tab(link_to(relay.address))
        new.press("Continue as Ann")
        new.sees("In the room: 1")
        old.page.evaluate("dispatchEvent(new Event('online'))")
        old.sees("Your seat is open in another window.")
        new.press("Add Bot")
        new.sees("In the room: 2")


@pytest.mark.parametrize(
    "prepare", [None, lambda page: page.add_init_script(BLOCK_STORAGE)], ids=["stored", "blocked"]
)
def test_a_phone_that_slept_6_minutes_keeps_its_total(open_tab, host, prepare):
    with skipping_server("--allow-fixed-boards") as (address, skip), closing(Relay(address)) as relay:
        hal = host(address)
        ann = open_tab(relay.address, prepare=prepare).join("Ann")
        score_5(hal, ann)
        hal.send("stop")
        ann.sees("You win!")
        relay.cut()
        wait_until(lambda: not skip(15, hal.synced) and not hal.view.listed[1].connected)
        skip(360, hal.synced)
        assert names(hal) == ["Hal"]
        relay.mend()
        expect(ann.row("Ann")).to_contain_text("Total 5")


def test_a_member_who_renamed_themself_is_known_by_either_name(open_tab, room, host):
    hal = host(room)
    ann = open_tab(room).join("Ann")
    ann.fill("Nickname", "Annie")
    ann.press("Rename")
    expect(ann.row("Annie")).to_be_visible()
    score_5(hal, ann)
    hal.send("stop")
    ann.sees("You win!")
    for name in (" ANNIE", "ann"):
        ann.press("Leave")
        ann.confirm("Leave")
        ann.try_to_join(name)
        ann.hears("Waiting for Hal")
        assert [(each.name, each.total) for each in hal.synced().listed[1:]] == [("Annie", 5)]


def test_the_nickname_that_is_offered_next_time_is_the_same_member_s(open_tab, room, host):
    hal = host(room)
    ann = open_tab(room).join("Ann")
    ann.fill("Nickname", "Hal")
    ann.press("Rename")
    expect(ann.row("Hal 2")).to_be_visible()
    again = ann.another_tab(link_to(room))
    again.sees("Continue as Hal 2")
    again.press("Join")
    again.sees("In the room")
    assert names(hal) == ["Hal", "Hal 2"]


def test_a_reload_waits_for_no_timer(open_tab, room):
    ann = open_tab(room).join("Ann")
    ann.page.add_init_script("window.setTimeout = () => 0")
    ann.page.reload()
    ann.sees("In the room: 1")


def test_a_long_nickname_is_cut_with_a_word(open_tab, room):
    ann = open_tab(room)
    warning = ann.page.get_by_text("Only the first 16 characters are kept.")
    ann.fill("Nickname", "😀" * 16)
    expect(warning).to_be_hidden()
    ann.fill("Nickname", "Annabelle Worthington")
    expect(warning).to_be_visible()
    ann.press("Join")
    ann.is_told("Only the first 16 characters are kept.")
    expect(ann.row("Annabelle Worthi")).to_be_visible()


def host_link(server, *options):
    """That of the page, and not of the big screen."""
    return f"{link_to(server.address)}#{server.admin('link', *options).strip().partition('#')[2]}"


def test_a_host_link_gives_the_controls_and_is_shown_to_nobody(open_tab, tmp_path, connect):
    with operated(tmp_path, *KEEP_SILENT_WIRES) as server:
        gus, link = connect(server.address).join(name="Gus"), host_link(server)
        ann = open_tab(server.address).join("Ann")
        asked = []
        ann.page.on("request", lambda request: asked.append(request.url))
        ann.page.goto(link)  # pasted over the page's own address
        expect(ann.button("Room access")).to_be_visible()
        assert names(gus) == ["Ann", "Gus"]
        wait_until(lambda: any("qr.svg" in url for url in asked))
        shown = [ann.page.url, ann.page.content(), *(url for url in asked if "assets" in url)]
        assert link.partition("=")[2] not in "".join(shown)
        connect(server.address).join(name="Ivy", room="club")
        club = ann.another_tab(link_to(evolve(server.address, room="club"))).join("Ann")
        expect(club.button("Room access")).to_be_visible()


def test_an_outdated_host_link_says_so_and_lets_its_holder_join(open_tab, tmp_path, connect):
    with operated(tmp_path, *KEEP_SILENT_WIRES) as server:
        connect(server.address).join(name="Gus")
        old, new = host_link(server), host_link(server, "--renew")
        ann = open_tab(server.address).another_tab(old)
        ann.try_to_join("Ann")
        ann.sees("That host link is out of date.")
        ann.join("Ann").hears("Waiting for Gus")
        ann.page.goto(new)
        expect(ann.button("Room access")).to_be_visible()

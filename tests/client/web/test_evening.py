"""A host runs an evening from the big screen: owning the room, its totals, and keeping order."""

import csv
import io
import json
import re

import pytest
from playwright.sync_api import expect

from minepot.harness.children import run_server
from tests.support.browser import A2, B1, C1, D1, LAYOUT, Tab, link_to
from tests.support.operating import operated
from tests.support.screen import SMALL_PROJECTOR, hold_endings, leaders, play
from tests.support.sockets import KEEP_SILENT_WIRES, wait_until


def table(screen):
    return screen.page.locator(".totals :is(bdi, b)")


@pytest.fixture
def evening(open_screen, room, connect):
    """A presenter who owns the room, and three members. A socket with the presenter's key fixes the board."""
    screen = open_screen(room, "screen=host", SMALL_PROJECTOR)
    screen.sees("0 players")
    stored = screen.page.evaluate("({...localStorage})")
    (key,) = [json.loads(value)["key"] for item, value in stored.items() if "presenter" in item]
    aide = connect(room).join(room=room.room, spectator=True, key=key)
    aide.send("configure", layout=LAYOUT, round_ms=120_000, hold_ms=0)
    aide.synced()
    aide.send("leave")
    return screen, [
        connect(room).join(name=name, room=room.room, key=name * 8) for name in ("Ann", "Bob", "Eve")
    ]


def start(screen, players, caption="Start Game"):
    screen.press(caption)
    for player in players:
        player.until("round")


def play_in_turn(screen, players, *calls):
    """The screen shows each pick before the next is made, so each player takes longer than the one before."""
    for count, (player, (cell, mine)) in enumerate(zip(players, calls, strict=True), 1):
        player.pick(*cell, mine)
        screen.sees(f"{count} of 3 have picked" if count < 3 else "Round 2")


def stop(screen, players):
    screen.press("Players", "Stop Game", "Stop Game")
    for player in players:
        player.until("standings")


def test_every_spelling_of_the_host_link_has_the_controls_and_hides_the_key(open_tab, connect, tmp_path):
    with run_server(*KEEP_SILENT_WIRES, "--data", tmp_path) as (child, address):
        key = next(filter(None, (re.search(rb"#key=(\S+)", line) for line in child.process.stdout)))[
            1
        ].decode()
        ann, _bob = (connect(address).join(name=name) for name in ("Ann", "Bob"))
        first = open_tab(address, SMALL_PROJECTOR)
        base = link_to(address).removesuffix(address.room)
        tabs = []
        for path in (
            f"MAIN/?screen=host#key={key}",
            "?screen=host",
            "main?Screen=HOST",
            f"?screen#key={key}",
        ):
            tabs.append(tab := first.another_tab(base + path))
            expect(tab.button("Start Game")).to_be_enabled()
            tab.press("Invite")
            expect(tab.sheet.locator("code")).to_have_text(base)
            assert key not in tab.page.url + tab.page.content()
        tabs[-1].page.reload()
        for tab in tabs:
            expect(tab.button("Start Game")).to_be_enabled()
        tabs[0].press("Start Game")
        ann.until("round")


def test_a_host_without_a_projector_plays_and_keeps_the_controls(open_tab, connect, tmp_path):
    with operated(tmp_path, *KEEP_SILENT_WIRES) as server:
        connect(server.address).join(name="Gus")
        screen = open_tab(server.address).another_tab(server.admin("link").strip())
        with screen.page.context.expect_page() as opened:
            screen.press("Play Too")
        screen.page.close()
        ann = Tab(opened.value).join("Ann")
        expect(ann.button("Room access")).to_be_visible()
        ann.press("Start Game")
        expect(ann.button("Pause")).to_be_visible()


def test_without_the_host_link_a_second_tab_leaves_the_projector_its_place(open_screen, connect):
    with run_server(*KEEP_SILENT_WIRES) as (_child, address):
        screen = open_screen(address, "screen=host", SMALL_PROJECTOR)
        screen.sees("0 players")
        ann, _bob = (connect(address).join(name=name) for name in ("Ann", "Bob"))
        link = screen.page.url
        second = screen.another_tab(link)
        second.sees("2 players")
        expect(screen.button("Start Game")).to_be_enabled()
        second.page.close()
        screen.page.goto("about:blank")
        ann.until("roster", lambda roster: roster["host"] == ann.view.you.id)
        screen.another_tab(link.replace("main", "")).press("Start Game")
        ann.until("round")


def test_a_screen_that_only_watches_does_not_own_the_room_that_it_opens(open_screen, room, guests):
    open_screen(room, device=SMALL_PROJECTOR).sees("0 players")
    (ann,) = guests("Ann")
    ann.send("set_access", closed=True)
    assert ann.until("access")["closed"]


def test_a_pause_keeps_the_board_in_view_and_the_clocks_still(evening):
    screen, players = evening
    start(screen, players)
    screen.press("Pause")
    screen.sees("Big screen paused the match.")
    timing = screen.page.locator(".timing")
    shown = timing.text_content()
    screen.page.clock.install()
    screen.page.clock.run_for(3_000)
    assert timing.text_content() == shown
    expect(screen.page.get_by_role("navigation")).to_have_css("opacity", "0")
    expect(screen.page.locator(".cells")).to_be_in_viewport(ratio=1)
    screen.press("Resume")
    players[0].until("paused", lambda event: not event["paused"])


def test_the_podium_says_when_time_decided_unless_the_host_turns_that_off(evening):
    screen, players = evening
    hold_endings(screen)
    for caption, timed in (("Start Game", 2), ("Rematch", 0)):
        start(screen, players, caption)
        play_in_turn(screen, players, (B1, True), (C1, False), (D1, True))
        expect(screen.page.locator(".leaders .points b").first).to_have_text("5")
        assert "takes the lead" not in screen.status.text_content()  # Ann and Bob are level
        stop(screen, players)
        screen.press("Skip", "Skip")
        expect(screen.page.locator(".podium bdi")).to_have_count(3)
        expect(screen.page.get_by_text("Time decided")).to_have_count(timed)
        screen.press("Settings")
        screen.flip("Time breaks ties")
        screen.keys("Escape")
        expect(screen.button("Settings")).to_be_focused()


def test_a_rude_name_leaves_the_leaders_at_once(evening):
    screen, players = evening
    start(screen, players)
    play_in_turn(screen, players, (B1, False), (B1, False), (C1, False))
    screen.hears("Eve takes the lead!")
    screen.press("Players", "Manage Bob")
    screen.fill("Nickname", "Robert")
    screen.press("Rename")
    wait_until(lambda: leaders(screen) == ["Eve", "Ann", "Robert"])
    screen.press("Players", "Kick Eve")
    screen.sees("2 other players here share that address")
    screen.press("Kick")
    expect(screen.page.locator("main")).not_to_contain_text("Eve")
    wait_until(lambda: leaders(screen) == ["Ann", "Robert"])


def test_an_erased_winner_leaves_the_podium_the_awards_and_the_totals(evening):
    screen, players = evening
    start(screen, players)
    play_in_turn(screen, players, (C1, False), (C1, False), (B1, True))
    hold_endings(screen)
    stop(screen, players)
    screen.press("Skip", "Skip", "Skip", "Players", "Kick Eve")
    expect(screen.page.locator(".awards")).to_contain_text("Eve")
    screen.press("Kick")
    expect(screen.page.locator(".podium [data-rank='1'] bdi")).to_have_text("Ann")
    expect(screen.page.locator(".awards")).to_contain_text("Ann")
    expect(screen.page.locator("main")).not_to_contain_text("Eve")
    screen.press("Skip")
    expect(table(screen)).to_have_text(["Ann", "3", "Bob", "3"])


@pytest.mark.long
def test_the_totals_are_kept_on_show_saved_merged_and_reset(evening, connect, room):
    screen, (ann, bob, eve) = evening
    start(screen, [ann, bob, eve])
    play([ann, bob, eve], (C1, True), (A2, True), (B1, True))
    stop(screen, [ann, bob, eve])
    eve.send("leave")
    screen.press("Totals")
    screen.press("Season")
    screen.flip("Keep on the big screen")
    screen.page.reload()
    screen.sees("The season's totals")
    expect(table(screen)).to_have_text(["Eve", "5", "Ann", "−2", "Bob", "−2"])
    start(screen, [ann, bob], "Rematch")
    play([ann, bob], (C1, False), (C1, True))
    stop(screen, [ann, bob])
    with screen.page.expect_download() as download:
        screen.press("Save Scores")
    rows = csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig")))
    assert {row["Nickname"]: row["Total"] for row in rows} == {"Ann": "3", "Bob": "-4", "Eve": "5"}

    new_phone = connect(room).join(name="Eve", room=room.room, key="a new phone" * 2)
    screen.press("Players", "Manage Eve 2", "Merge", "Merge")
    assert new_phone.until("you", lambda you: you["player"]["name"] == "Eve")["player"]["total"] == 5

    screen.press("Totals", "Reset Totals", "Reset Totals", "Totals")
    screen.flip("Keep on the big screen")
    expect(screen.page.locator("main")).to_contain_text(
        "The evening's totalsNobody has finished a match yet."
    )
    screen.press("Season")
    screen.flip("Keep on the big screen")
    expect(table(screen)).to_have_text(["Eve", "5", "Ann", "3", "Bob", "−4"])

    screen.press("Players", "Manage Ann", "Make Host", "Make Host")
    ann.until("you", lambda you: you["player"].get("owner"))
    expect(screen.button("Rematch")).to_have_count(0)

"""Playing in Chromium, against a real server."""

import os
import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support.browser import B1, C2, DESKTOP, E1, start
from tests.support.programs import cannot_run, program
from tests.support.relay import Relay
from tests.support.sockets import wait_until


@pytest.fixture
def desktop():
    program("Xvfb")
    try:
        from tests.support.windows import open_desktop, start_xvfb
    except ImportError:
        cannot_run("this Python has no tkinter")
    _xvfb, os.environ["DISPLAY"] = start_xvfb()
    with open_desktop() as desktop:
        yield desktop


def test_a_phone_a_desktop_a_window_and_a_bot_play_to_the_leaderboard(open_tab, desktop, room, host):
    hal = host(room, layout=["o*", "**"])
    ann, bob = open_tab(room).join("Ann"), open_tab(room, DESKTOP).join("Bob")
    window = desktop.open()
    window.join(room, "Cy")
    hal.send("leave")
    ann.press("Add Bot")
    ann.press("Start Game")
    ann.cell("B1").tap()
    ann.button("Mine").tap()
    expect(bob.cell("A1")).to_be_focused()
    bob.keys("ArrowDown", "n")
    window.call((1, 1), mine=True)
    window.sees("Every cell is revealed.")
    scores = {player.name: player.score for player in window.view.standings.players}
    assert scores.keys() == {"Ann", "Bob", "Cy", "Random 5"}
    assert scores["Bob"] < 0 < scores["Ann"]
    for tab in (ann, bob):
        tab.sees("Every cell is revealed.")
        for name, score in scores.items():
            expect(tab.row(name).locator("b")).to_have_text(str(score).replace("-", "−"))
    expect(bob.row("Ann")).to_contain_text("1 right · 0 wrong")
    bob.press("Your rounds")
    bob.sees("A2: not a mine")
    expect(bob.button("Rematch")).to_have_count(0)
    ann.press("Rematch")
    bob.sees_cell("B1, hidden")


def test_a_round_tells_its_story(open_tab, room, host, guests):
    hal = host(room, odds=True)
    (ivy,) = guests("Ivy")
    ann = open_tab(room).join("Ann")
    start(hal, ann)
    ann.cell("D3").click(button="right")
    ann.sees_cell("D3, hidden, noted as a mine")
    ann.cell("C2").tap()
    hal.pick(*B1)
    ivy.until("round")
    ivy.pick(*C2)
    ann.hears("Everyone is waiting for you. Is C2 a mine?")
    ann.sees_cell("B1, hidden")
    ann.call("B1", mine=True)
    ann.is_told("Right: you shared 5 with one other, +3")
    expect(ann.cell("B1")).to_have_accessible_name(re.compile("^B1, mine, your call was right"))
    ann.press("Players")
    expect(ann.row("Ivy")).to_contain_text("#3")
    expect(ann.row("Ivy").locator(".score small")).to_have_text("−2")
    ann.press("Close")
    ann.cell("B1").tap()
    ann.hears("Mine: You, Hal")
    ann.press("Last round")
    ann.sees_cell("C2, 1, just revealed, 1 called a mine")
    ann.press("Odds")
    ann.sees_cell("A2, hidden, 0% chance of a mine")
    ann.call("E1", mine=False)
    ann.hears("You called E1 not a mine. Waiting for Hal, Ivy…")


def test_the_first_round_teaches_and_a_wrong_call_is_explained(playing):
    hal, ann = playing()
    hal.pick(*C2)
    ann.hears("Everyone is waiting for you. Tap a hidden cell, then Mine or Not a mine.")
    ann.call("B1", mine=False)
    ann.sees_round(2)
    hal.synced()
    hal.pick(*E1)
    expect(ann.status).to_have_text("Everyone is waiting for you.")
    ann.press("Last round")
    ann.hears("Wrong: B1 was a mine, −2 (a third of the pot of 5)")


def test_the_chosen_cell_is_named_stays_in_view_and_is_cleared_by_a_second_tap(playing):
    _hal, ann = playing(layout=["o" + "*" * 19] + ["*" * 20] * 19)
    ann.cell("I2").tap()
    expect(ann.page.locator(".bar .chosen")).to_have_text("I2")
    for _ in range(4):
        ann.press("Zoom in")
    expect(ann.cell("I2")).to_be_in_viewport(ratio=0.9)
    ann.cell("I2").tap()
    expect(ann.button("Mine")).to_be_disabled()


def test_results_show_an_award_and_the_lobby_leads_back_to_them(playing):
    hal, ann = playing()
    hal.pick(*C2)
    ann.call("E1", mine=True)
    ann.sees_round(2)
    hal.send("leave")
    ann.press("Players")
    ann.press("Stop Game")
    ann.confirm("Stop Game")
    ann.sees("Boldest right call")
    ann.press("Back to Lobby")
    ann.press("Last Results")
    with ann.page.expect_download() as download:
        ann.press("Save Scores")
    assert '"Ann",1,5,5,0' in download.value.path().read_text("utf-8")
    ann.press("Review")
    expect(ann.button("Back")).to_be_visible()
    ann.page.go_back()
    ann.sees("You win!")


def test_an_idle_player_is_told_and_one_tap_brings_them_back(open_tab, room, host):
    hal = host(room, idle_rounds=1, round_ms=300)
    ann = open_tab(room).join("Ann")
    hal.send("start")
    ann.sees("The room has stopped waiting for you.")
    hal.send("stop")
    ann.sees("Hal stopped the match.")
    ann.press("I Am Back")
    expect(ann.button("I Am Back")).to_have_count(0)


def test_a_chosen_cell_is_dropped_with_its_round(playing):
    _hal, ann = playing(round_ms=1_500)
    ann.cell("C2").tap()
    ann.is_told("You missed that round")
    expect(ann.button("Mine")).to_be_disabled()


def test_an_idle_player_s_chosen_cell_outlasts_the_short_rounds(open_tab, room, host):
    hal = host(room, idle_rounds=1, round_ms=300)
    ann = open_tab(room).join("Ann")
    hal.send("start")
    ann.sees("The room has stopped waiting for you.")
    ann.cell("C2").tap()
    hal.synced()
    for _ in range(2):
        hal.until("round")
    hal.send("pause", paused=True)
    ann.sees("Hal paused the match.")
    ann.press("Mine")
    ann.hears("You called C2 a mine.")


def test_a_reload_keeps_the_odds_and_the_last_round(playing):
    hal, ann = playing(odds=True)
    hal.pick(*C2)
    ann.call("B1", mine=True)
    ann.sees_round(2)
    ann.press("Odds")
    ann.page.reload()
    ann.sees_cell("A2, hidden, 0% chance of a mine")
    ann.press("Last round")
    ann.sees_cell("C2, 1, just revealed, 1 called a mine")
    ann.hears("Right: B1 was yours alone, +5")


def test_a_tally_takes_no_tap_that_was_meant_for_its_neighbour(playing):
    _hal, ann = playing(layout=["o" + "*" * 8] + ["*" * 9] * 8)
    ann.call("E5", mine=True)
    ann.sees_cell("E5, hidden, you called a mine, 1 called a mine")
    cell, screen = ann.cell("E5").bounding_box(), ann.page.context.new_cdp_session(ann.page)
    right, bottom = cell["x"] + cell["width"], cell["y"] + cell["height"]  # the corner with the tally
    for x, y, meant in ((right + 3, bottom - 8, "F5"), (right - 8, bottom + 3, "E6")):
        thumb = {"x": x, "y": y, "radiusX": 14, "radiusY": 14}
        screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [thumb]})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        expect(ann.cell(meant)).to_have_attribute("aria-selected", "true")


def test_a_phone_that_was_locked_at_the_start_is_told_that_it_plays_the_next_round(open_tab, room, host):
    hal = host(room)
    hal.send("add_bot")
    with closing(Relay(room)) as relay:
        ann = open_tab(relay.address).join("Ann")
        relay.cut()
        wait_until(lambda: not hal.synced().listed[1].connected)
        start(hal)
        relay.mend()
        ann.hears("You play from the next round.")
        hal.pick(*C2)
        expect(ann.button("Mine")).to_be_visible()
        expect(ann.page.locator(".standing")).to_contain_text("Random 2:")


def test_letter_keys_go_by_their_place_only_under_a_layout_that_is_not_latin(playing):
    _hal, ann = playing(DESKTOP)
    ann.keys("ArrowRight")
    for key in (",", "ù", "Dead"):  # a French keyboard has its comma there
        ann.cell("B1").dispatch_event("keydown", {"key": key, "code": "KeyM"})
    ann.cell("B1").dispatch_event("keydown", {"key": "т", "code": "KeyN"})
    ann.hears("You called B1 not a mine.")


def test_a_resting_mouse_does_not_hide_the_outcome(playing):
    hal, ann = playing(DESKTOP)
    ann.cell("B1").click()
    ann.keys("m")
    ann.page.evaluate("() => { window.setTimeout = () => 0 }")  # so the outcome stays, however slow we are
    hal.pick(*C2)
    ann.sees_round(2)
    ann.cell("B1").hover(position={"x": 20, "y": 20})
    ann.hears("Right: B1 was yours alone, +5")
    ann.cell("C2").hover()
    ann.hears("C2 · Mine: Hal")


def test_a_late_joiner_and_a_spectator_watch(open_tab, room, host):
    hal = host(room)
    ann = open_tab(room).join("Ann", watch=True)
    hal.send("add_bot")
    start(hal, ann)
    ann.hears("You are watching.")
    ann.press("Leave")
    ann.flip("Only watch")
    ann.press("Join")
    ann.hears("This match began without you.")
    expect(ann.button("Mine")).to_have_count(0)


def test_a_big_room_is_paged(open_tab, room, host):
    hal = host(room)
    ann = open_tab(room, DESKTOP).join("Ann")
    for _ in range(102):
        hal.send("add_bot")
    ann.sees("In the room: 104")
    ann.press("Next page")
    expect(ann.row("Random 104")).to_be_visible()
    start(hal, ann)
    hal.send("stop")
    ann.sees("Hal stopped the match.")
    ann.press("Next page")
    expect(ann.page.get_by_role("listitem")).to_have_count(4)

"""The host pauses, renames and erases, and the window says what the server decided."""

import time

import pytest
from attrs import evolve

from minepot.client.tk.widgets.controls import Figure
from minepot.client.tk.widgets.qr_code import QrCode
from minepot.protocol.requests import Stop
from tests.support.window_match import MINE, SAFE, call_by_wire, play_one_round, start
from tests.support.windows import canvas_texts


def clocks_at(window, seconds_later):
    window.app.page.match.refresh(time.monotonic() + seconds_later)
    return [str(figure.value["text"]) for figure in window.widgets(Figure)]


def test_a_pause_stops_everyone_s_clocks_and_still_takes_picks(pair, desktop, room):
    ann, bob = pair
    start(ann, bob)
    ann.press("Pause")
    late = desktop.open()
    late.sit_down(room, "Cy")
    for window in (ann, bob, late):
        window.sees("Ann paused the match.")
        assert clocks_at(window, 0) == clocks_at(window, 100) == clocks_at(ann, 0)
    assert bob.button("Resume") is None
    for window in (ann, bob):
        window.call(MINE, True)
        window.sees("You called E1 a mine.")
    ann.press("Resume")
    bob.sees("Right: you shared")
    assert not bob.shows("aused")
    assert clocks_at(bob, 0) != clocks_at(bob, 100)


def test_a_bot_can_be_added_during_a_match(ann):
    start(ann)
    ann.press("Add Bot")
    ann.sees("Waiting for next game")


def test_last_round_s_points_do_not_stand_beside_this_round_s_call(table):
    ann, bob = table
    start(ann)
    ann.call(MINE, True)
    call_by_wire(bob, SAFE, False)
    rows = ann.players.canvas
    ann.until(lambda: "+5" in canvas_texts(rows))
    ann.call((2, 0), True)
    ann.until(lambda: "A3" in canvas_texts(rows))
    assert "+5" not in canvas_texts(rows)


def test_a_guest_s_lobby_has_the_rules_and_no_code(pair):
    ann, bob = pair
    assert [len(list(window.widgets(QrCode))) for window in (ann, bob)] == [1, 0]
    assert bob.shows("Each round, everyone secretly calls")
    assert bob.button("Time breaks ties") is None


@pytest.mark.parametrize("tiebreak", [True, False])
def test_the_results_say_when_time_decided(table, tiebreak):
    ann, bob = table
    if not tiebreak:
        ann.press("Time breaks ties")
    ann.until(lambda: ann.button("Time breaks ties").on == tiebreak)
    start(ann)
    call_by_wire(bob, SAFE, False)
    ann.call(MINE, True)
    ann.sees("Right")
    ann.send(Stop())
    ann.sees("Rank 2 of 2" if tiebreak else "You share first place")
    assert ann.shows("Time decided between equal scores.") == tiebreak


def test_a_stop_by_the_server_is_explained(table):
    ann = play_one_round(table, ann_is_right=True)
    ann.hear(evolve(ann.view.standings, stopped_by=None, cause="drain"))
    assert ann.shows("The match was stopped because the server is shutting down.")


def test_the_host_s_rename_works_in_a_match_and_sticks(pair):
    ann, bob = pair
    start(ann, bob)
    ann.click_beside(ann.players, "Bob", "pencil")
    ann.fill("name", " ")
    ann.press("Rename")
    assert ann.shows("at least one visible character")
    ann.fill("name", "Robert")
    ann.keys("Return")
    bob.sees("Robert")
    ann.send(Stop())
    bob.sees("Back to Lobby")
    bob.visit.rename("Bob")
    bob.sees("The host chose your nickname for this evening.")


def test_a_kick_erases_unless_that_is_unticked(table):
    ann = play_one_round(table, ann_is_right=False)
    ann.click_beside(ann.page.results.list, "Bob", "cross")
    assert ann.button("Erase their name and points").on
    ann.press("Kick")
    ann.sees("You win!")
    ann.press("Totals")
    ann.sees("1 match · 1 win")
    assert "Bob" not in canvas_texts(ann.page.list.canvas)


def test_a_player_who_was_erased_can_still_be_banned(table):
    ann = play_one_round(table, ann_is_right=False)
    ann.press("Back to Lobby")
    ann.click_beside(ann.players, "Bob", "cross")
    ann.press("Kick")
    ann.sees("Erased player")
    ann.click_beside(ann.players, "Erased player", "cross")
    ann.press("Ban")
    ann.until(lambda: ann.view.access.bans == 1 and not ann.shows("Removed"))


def test_a_player_who_was_only_kicked_can_still_be_banned_and_erased(table):
    ann = play_one_round(table, ann_is_right=False)
    ann.press("Back to Lobby")
    ann.click_beside(ann.players, "Bob", "cross")
    ann.press("Erase their name and points")
    ann.press("Kick")
    ann.sees("Removed")
    ann.click_beside(ann.players, "Bob", "cross")
    ann.press("Erase their name and points")
    ann.press("Ban")
    ann.until(lambda: ann.view.access.bans == 1)
    ann.press("Totals")
    ann.click_beside(ann.page.list, "Bob", "cross")
    ann.press("Erase")
    ann.until(lambda: not ann.shows("Removed"))
    ann.until(lambda: [player.name for player in ann.view.standings.players] == ["Ann"])

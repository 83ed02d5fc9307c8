"""The lobby's rules for people who drift in and out, and the board that suits their number."""

import pytest

from minepot.client.room.next_match import larger_board
from minepot.protocol import Settings
from minepot.protocol.requests import AddBot, Configure, Stop
from tests.support.window_match import LAYOUT, LONG_CLOCKS, SAFE, call_by_wire, start


def test_a_new_room_skips_idlers_until_its_host_says_otherwise(ann):
    assert ann.button("Skip idle players").on
    ann.press("Skip idle players")
    ann.until(lambda: not ann.button("Skip idle players").on)
    assert ann.view.settings.idle_rounds == 0


def test_an_auto_start_counts_down_and_can_be_called_off(ann):
    ann.send(Configure(gather_ms=600_000))
    ann.until(lambda: ann.view.settings.gather_ms)
    ann.press("Start by itself")
    ann.sees("The match starts in")
    ann.press("Start by itself")
    ann.sees("You are the host. Start when everyone is in.")


def test_a_latecomer_plays_from_the_next_round(window, room, connect):
    ann = connect(room).join(room=room.room, name="Ann")
    bob = connect(room).join(room=room.room, name="Bob")
    ann.send("configure", layout=LAYOUT, drop_in=True, hold_ms=0, **LONG_CLOCKS)
    ann.send("start")
    ann.until("round")
    window.sit_down(room, "Cy")
    window.sees("You play from the next round.")
    for wire in (ann, bob):
        call_by_wire(wire, SAFE, False)
    window.sees("Pick a hidden cell")
    ann.send("stop")
    window.sees("From round 2")


def test_an_idle_player_is_told_so_and_one_click_brings_them_back(ann):
    ann.send(Configure(idle_rounds=1, round_ms=200))
    start(ann)
    ann.sees("The room has stopped waiting for you.")
    ann.send(Stop())
    ann.sees("Back to Lobby")
    ann.press("I Am Back")
    ann.until(lambda: not ann.shows("The room has stopped waiting for you."))
    assert not ann.view.you.idle


def test_a_crowd_is_offered_a_board_that_fits(window):
    window.create_room("Ann")
    window.send(*[AddBot()] * 8)
    window.press("Use 16 × 16")
    window.until(lambda: not window.shows("Try a larger one"))
    assert (window.view.settings.rows, window.view.settings.cols) == (16, 16)


@pytest.mark.parametrize(("players", "side"), [(8, None), (9, 16), (26, 20), (41, 21), (5000, 100)])
def test_the_board_on_offer_has_ten_cells_a_player(players, side):
    offer = larger_board(Settings(), players)
    assert (offer and offer.rows, offer and offer.cols) == (side, side)


def test_a_custom_size_keeps_the_share_of_mines_until_they_are_typed(ann):
    ann.press("Small")
    ann.until(lambda: ann.view.settings.mines == 27)
    ann.press("Custom")
    mines = ann.page.form.boxes["mines"]
    ann.fill("cols", "30")
    ann.fill("rows", "20")
    ann.until(lambda: mines.get() == "200")
    ann.fill("mines", "150")
    ann.fill("rows", "21")
    ann.press("Apply")
    ann.until(lambda: ann.view.settings.rows == 21)
    assert ann.view.settings.mines == 150

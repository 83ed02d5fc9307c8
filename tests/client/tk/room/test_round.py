"""What a round shows, and what a stray click must not do."""

import pytest

from minepot.client.tk.widgets.board import Board, Scene
from minepot.client.tk.widgets.controls import Button
from minepot.client.tk.widgets.keyboard import physical_letter, tab_stops
from minepot.client.tk.widgets.pointer import glide_of
from minepot.protocol.requests import Configure, Stop
from tests.support.window_match import MINE, SAFE, seat_two, start
from tests.support.windows import canvas_texts


@pytest.fixture
def pair(desktop, room):
    ann, bob = seat_two(desktop, room)
    start(ann, bob)
    return ann, bob


def listed(window):
    return canvas_texts(window.page.players.list.canvas)


def test_the_popup_leaves_the_cell_and_its_neighbours_clear_at_any_zoom(window):
    window.create_room("Ann")
    window.app.geometry("{}x{}".format(*window.app.minsize()))
    window.press("Add Bot")
    start(window)
    board = window.board
    for steps in (0, 20):
        board.zoom(steps)
        for cell in window.view.hidden_cells[::6]:
            board.bring_into_sight(cell)
            window.click_cell(cell)
            (x0, y0, x1, y1), size = board.box_of(cell), board.tile_size
            beneath = board.canvas.find_overlapping(x0 - size, y0 - size, x1 + size, y1 + size)
            assert board.popup.cell == cell
            assert not set(beneath) & set(board.canvas.find_withtag("popup"))
            board.popup.close()
            window.app.refresh()


def test_a_change_of_mind_is_no_pick_and_the_popup_closes_with_the_round(desktop, room):
    ann, bob = seat_two(desktop, room)
    start(ann, bob)
    board = ann.board
    ann.click_cell(MINE)
    ann.click_cell(SAFE)
    assert board.popup.cell == SAFE
    x, y = ann.middle_of(board.popup.buttons[True])
    other_x, _y = ann.middle_of(board.popup.buttons[False])
    board.canvas.event_generate("<ButtonPress-1>", x=x, y=y)
    board.canvas.event_generate("<ButtonRelease-1>", x=other_x, y=y, state=0x100)
    ann.click_cell(SAFE)
    assert board.popup.cell is None
    assert ann.visit.session.can_pick
    ann.visit.session.send(Stop())
    ann.visit.session.send(Configure(round_ms=400, idle_rounds=0))
    ann.press("Rematch")
    ann.sees("Time to pick")
    ann.until(lambda: ann.click_cell(MINE) or board.popup.cell == MINE)  # a round may end under the click
    ann.until(lambda: board.popup.cell is None)
    ann.sees("You missed that round")


def test_rulers_name_the_cells_and_notes_are_private(pair):
    ann, bob = pair
    assert canvas_texts(ann.board.canvas, "ruler") == [*"ABCDE", *"123"]
    ann.click_cell(MINE, button=3)
    ann.hover(SAFE)
    ann.keys("f", "F")
    assert [ann.board.drawn[cell].note for cell in (MINE, SAFE)] == ["mine", "safe"]
    assert bob.board.drawn[MINE].note is None
    assert ann.visit.session.can_pick


def test_the_list_and_the_board_tell_of_the_last_round_and_the_leaderboard_sums_up(pair, monkeypatch):
    monkeypatch.setattr("minepot.client.room.story.FRESH_S", 0)
    ann, bob = pair
    ann.call(MINE, True)
    ann.sees("Waiting for Bob…")
    assert "Choosing…" in listed(ann)
    bob.call(MINE, False)
    bob.sees("Wrong")
    assert [text for text in listed(bob) if text[0] in "+−#"] == ["−2", "−2", "#2", "+5", "#1"]
    assert len(bob.page.players.list.canvas.find_withtag("crown")) == 1
    assert not bob.shows("Total")
    bob.hover(MINE)
    assert canvas_texts(bob.board.canvas) == ["Not a mine: You\nMine: Ann"]
    assert bob.board.drawn[MINE].tally == (0, 0)
    bob.keys("l")
    assert bob.board.drawn[MINE].tally == (1, 1)
    ann.visit.session.send(Stop())
    bob.sees("0 right · 1 wrong")
    assert bob.button("Rematch") is None
    bob.press("Your rounds")
    assert canvas_texts(bob.page.results.rounds.canvas) == ["Round 1", "E1: not a mine", "−2"]
    ann.press("Rematch")
    bob.sees("Total 5")


def test_help_lies_beside_a_match_that_goes_on(pair):
    ann, bob = pair
    ann.press("How to play")
    assert ann.shows("the pot, 5 points")
    assert ann.shows("Time to pick")
    ann.call(MINE, True)
    bob.call(SAFE, False)
    ann.sees("Right: E1")
    ann.press("中文")
    assert ann.shows("玩法说明")
    ann.visit.session.send(Stop())
    ann.sees("再来一局")
    assert not ann.app.has_dialog


def test_hundreds_of_tallies_are_all_drawn_though_not_in_one_turn(window):
    board = Board(window.app, {})
    board.place(relwidth=1, relheight=1)
    window.settle()
    tallies = {(row, col): (row + 1, col) for row in range(10) for col in range(10)}
    board.show(Scene(("1" * 10,) * 10, tallies=tallies))
    assert [tile.symbol for tile in board.drawn.values()] == ["1"] * 100
    assert board.unfinished
    window.until(lambda: {cell: tile.tally for cell, tile in board.drawn.items()} == tallies)
    board.destroy()


def test_tab_goes_in_reading_order(pair):
    ann, _bob = pair
    stops = [each.caption if isinstance(each, Button) else each for each in tab_stops(ann.app)]
    assert stops == [
        *("Back", "Invite", "Room access", "Zoom out", "Zoom in", "How to play"),
        *("Light theme", "中文", ann.board.canvas, ann.page.players.list.canvas, "Alerts", "Last round"),
        "Stop Game",
    ]


@pytest.mark.parametrize(
    ("system", "keycodes"),
    [
        ("x11", (58, 57, 41, 46)),
        ("win32", (0x4D, 0x4E, 0x46, 0x4C)),
        ("aqua", (0x2E00044C, 0x2D000442, 0x03000430, 0x25000434)),
    ],
)
def test_each_system_s_physical_keys(system, keycodes):
    assert [physical_letter(system, code) for code in keycodes] == [*"mnfl"]


@pytest.mark.parametrize(("delta", "pixels"), [(7, (0, -7)), (0xFFF9, (0, 7)), (-0x2FFFC, (3, -4))])
def test_a_trackpad_s_distances(delta, pixels):
    assert glide_of(delta) == pixels

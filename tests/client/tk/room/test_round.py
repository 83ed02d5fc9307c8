"""What a round shows, and what a stray click must not do."""

import tkinter as tk

import pytest

from minepot.client.tk.widgets.board import Board, Scene
from minepot.client.tk.widgets.controls import Button
from minepot.client.tk.widgets.keyboard import physical_letter, tab_stops
from minepot.client.tk.widgets.pointer import glide_of
from minepot.protocol.requests import AddBot, Configure, Stop
from tests.support.window_match import LONG_CLOCKS, MINE, SAFE, call_by_wire, start
from tests.support.windows import canvas_texts, caption_of


def listed(window):
    return canvas_texts(window.players.canvas)


def test_the_popup_leaves_the_cell_and_its_neighbours_clear_at_any_zoom(window):
    window.create_room("Ann")
    window.shrink()
    window.send(Configure(**LONG_CLOCKS), AddBot())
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


def test_a_change_of_mind_is_no_pick_and_the_popup_closes_with_the_round(ann):
    start(ann)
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
    ann.send(Stop(), Configure(round_ms=400, idle_rounds=0))
    ann.press("Rematch")
    ann.sees("Time to pick")
    board.popup.open(MINE, pytest.fail)  # a click could take longer than such a round
    ann.until(lambda: board.popup.cell is None)
    ann.sees("You missed that round")


def test_rulers_name_the_cells_and_notes_are_private(pair):
    ann, bob = pair
    start(ann, bob)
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
    start(ann, bob)
    ann.call(MINE, True)
    ann.sees("Waiting for Bob…")
    assert "Choosing…" in listed(ann)
    bob.call(MINE, False)
    bob.sees("Wrong")
    bob.until(lambda: bob.view.round == 2)
    assert [text for text in listed(bob) if text[0] in "+−#"] == ["−2", "−2", "#2", "+5", "#1"]
    assert len(bob.players.canvas.find_withtag("crown")) == 1
    assert not bob.shows("Total")
    bob.hover(MINE)
    assert canvas_texts(bob.board.canvas) == ["Not a mine: You\nMine: Ann"]
    assert bob.board.drawn[MINE].tally == (0, 0)
    bob.keys("l")
    assert bob.board.drawn[MINE].tally == (1, 1)
    ann.send(Stop())
    bob.sees("0 right · 1 wrong")
    assert bob.button("Rematch") is None
    bob.press("Your rounds")
    assert canvas_texts(bob.page.results.rounds.canvas) == ["Round 1", "E1: not a mine", "−2"]
    ann.press("Rematch")
    bob.sees("Total 5")


def test_help_lies_beside_a_match_that_goes_on(table):
    ann, bob = table
    start(ann)
    ann.press("How to play")
    assert ann.shows("the pot, 5 points")
    assert ann.shows("Click it, then press Mine or Not a mine.")
    assert ann.shows("Time to pick")
    ann.call(MINE, True)
    call_by_wire(bob, SAFE, False)
    ann.sees("Right: E1")
    ann.press("中文")
    assert ann.shows("玩法说明")
    ann.send(Stop())
    ann.sees("再来一局")
    assert not ann.app.has_dialog


def test_the_instruction_stays_until_a_first_call_and_last_round_brings_the_outcome_back(table):
    ann, bob = table
    start(ann)
    call_by_wire(bob, SAFE, False)
    ann.sees("Everyone is waiting for you. Pick a hidden cell, and call it.")
    ann.call(MINE, False)
    ann.sees("Wrong: E1 was a mine, −2 (a third of the pot of 5)")
    call_by_wire(bob, (2, 0), True)
    ann.sees("Everyone is waiting for you.")
    assert not ann.shows("Pick a hidden cell")
    assert not ann.shows("Wrong")
    ann.press("Last round")
    assert ann.shows("Wrong: E1")


def test_a_match_puts_the_host_s_extras_away(window):
    port = str(window.create_room("Ann").port)
    window.press("Add Bot")
    window.sees("Random 2")
    extras = ("firewall", "127.0.0.1", port)
    assert all(map(window.shows, extras))
    start(window)
    assert not any(map(window.shows, extras))


def test_a_board_that_does_not_fit_opens_on_its_revealed_cells(ann):
    layout = ["." * 100] * 97 + ["." * 97 + "***", "." * 97 + "*..", "." * 97 + "*.o"]
    ann.send(Configure(layout=tuple(layout)))
    start(ann)
    ann.until(lambda: (99, 99) in ann.board.drawn)
    assert ann.board.cell_at(*ann.middle_of(ann.board.box_of((99, 99)))) == (99, 99)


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


def test_tab_goes_in_reading_order(ann):
    start(ann)
    stops = [caption_of(each) if isinstance(each, Button) else each for each in tab_stops(ann.app)]
    assert stops == [
        *("Back", "Invite", "Room access", "Zoom out", "Zoom in", "How to play"),
        *("Light theme", "中文", ann.board.canvas, ann.players.canvas, "Alerts", "Last round"),
        *("Random", "Casual", "Expert", "Add Bot", "Pause", "Stop Game"),
    ]
    ann.keys("Tab", "Tab")
    assert ann.app.focus_lastfor() is ann.button("Alerts")


def test_a_tab_that_is_typed_before_a_new_page_is_drawn_does_no_harm(window):
    window.app.focus_force()
    window.until(window.app.focus_get)
    window.app.go_home()
    window.app.event_generate("<Tab>")
    assert window.until(lambda: window.button("Open Game"))


def test_tab_stays_in_a_file_dialog(window):
    """On Linux, that dialog is another window of ours."""
    dialog = tk.Toplevel(window.app)
    name, save = tk.Entry(dialog), tk.Button(dialog)
    name.pack()
    save.pack()
    window.until(save.winfo_viewable)
    name.focus_force()
    window.until(lambda: window.app.focus_get() is name)
    name.event_generate("<Tab>")
    assert window.app.focus_get() is save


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

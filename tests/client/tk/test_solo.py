import tkinter as tk

import pytest

from minepot.client.solo.ledger import Recorded
from minepot.client.solo.statistics import WinCount
from minepot.client.tk.widgets.pointer import CONTROL, SHIFT, right_button
from minepot.engine import Level, SoloStatus
from minepot.engine.figures import Figures
from tests.support.windows import canvas_texts

# 01*.*     The opening at the top left leaves the mines and the dots hidden.
# 012..
# 001*.
MINES = [(0, 2), (0, 4), (2, 3)]
LEVEL = Level(3, 5, 3)


@pytest.fixture
def solo(window):
    window.app.preferences.change(level=LEVEL)
    window.press("Open Game")
    window.app.solo.session.game.lay_mines(MINES)
    window.click_cell((0, 0))
    return window


def symbols(window):
    level = window.app.solo.session.game.level
    return ["".join(window.board.drawn[r, c].symbol for c in range(level.cols)) for r in range(level.rows)]


def tip(window):
    return canvas_texts(window.board.canvas)


def test_a_game_is_won_and_its_time_is_kept(window):
    window.press("Open Game")
    window.app.solo.session.game.lay_mines([(8, col) for col in range(9)] + [(0, 7)])
    window.click_cell((4, 0))
    window.click_cell((0, 8))
    window.sees("That is your best time!")
    window.press("Best times")
    assert window.texts().count("No wins yet") == 2
    assert window.shows(f"{window.app.solo.session.game.elapsed_s(0):.2f} s")


def test_losing_on_a_chord_marks_the_wrong_flag_and_the_mine(solo):
    solo.click_cell((1, 3), button=3)
    solo.click_cell((2, 2))
    assert symbols(solo) == ["01*.*", "012X.", "001!."]
    assert solo.shows("the crossed flags were wrong")
    solo.press("Restart")
    assert symbols(solo) == ["....."] * 3


def test_flags_count_down_and_guard_their_cell(solo):
    solo.click_cell((0, 2), button=3)
    solo.click_cell((0, 4), state=CONTROL)
    solo.click_cell((0, 2))
    assert symbols(solo)[0] == "01F.F"
    assert solo.texts()[solo.texts().index("Mines left") + 1] == "1"


@pytest.mark.parametrize("pressed", [(1, 3), (3, 1)])
@pytest.mark.parametrize("released", [(1, 3), (3, 1)])
def test_two_buttons_chord_once_in_any_order(solo, monkeypatch, pressed, released):
    solo.click_cell((2, 3), button=3)
    game, chords = solo.app.solo.session.game, []
    chord = game.chord
    monkeypatch.setattr(game, "chord", lambda *move: chords.append(move) or chord(*move))
    x, y = solo.middle_of(solo.board.box_of((2, 2)))
    held = 0
    for kind, button in [*(("Press", b) for b in pressed), *(("Release", b) for b in released)]:
        solo.board.canvas.event_generate(f"<Button{kind}-{button}>", x=x, y=y, state=held)
        held ^= 0x80 << button
    assert len(chords) == 1
    assert symbols(solo)[1] == "0123."


@pytest.mark.parametrize(
    ("system", "version", "button"), [("aqua", 8.6, 2), ("aqua", 9.0, 3), ("x11", 8.6, 3), ("win32", 8.6, 3)]
)
def test_the_right_button_is_found_on_every_system(system, version, button):
    assert right_button(system, version) == button


def test_keys_play_too(solo):
    solo.keys("Right", "Right", "f", "Right", "space")
    assert symbols(solo)[:2] == ["01F2.", "012.."]
    assert solo.board.drawn[0, 3].cursor


def test_odds_float_over_the_hidden_cell_and_are_never_stale(solo):
    solo.press("Odds")
    solo.hover((0, 2))
    solo.until(lambda: tip(solo) == ["100%"])
    assert not list(solo.widgets(tk.Toplevel))
    solo.hover((0, 0))
    assert tip(solo) == []
    solo.hover((1, 3))
    assert tip(solo) == ["50%"]
    solo.app.solo.session.open((0, 3))
    solo.app.refresh()
    assert tip(solo) == []
    assert solo.until(lambda: tip(solo)) == ["33%"]
    solo.click_cell((1, 3), button=3)
    solo.click_cell((2, 3), button=3)
    solo.sees("your flags fit no layout")
    solo.hover((0, 4))
    assert tip(solo) == []


def test_a_hint_marks_a_safe_cell(solo):
    solo.press("Hint")
    solo.sees("D1 is safe.")
    assert solo.board.drawn[0, 3].mark == "chosen"


def test_autoplay_clears_a_no_guess_board_and_sets_no_record(window, monkeypatch):
    monkeypatch.setattr("minepot.client.solo.session.AUTOPLAY_PACE_S", 0)
    window.press("No guessing needed")
    window.press("Open Game")
    window.press("Autoplay")
    game = window.app.solo.session.game
    while not game.over:  # each move may take long on a busy machine, where the worker comes last
        before = symbols(window)
        window.until(lambda before=before: symbols(window) != before or game.over)
    window.sees("with a little help")
    assert game.status is SoloStatus.WON
    assert window.app.solo.session.recorded.place is None


def test_a_custom_board_is_checked_and_then_highlighted(window):
    assert window.button("Easy").instate(["selected"])
    window.press("Custom")
    window.fill("cols", " １２ ")
    window.fill("mines", "108")
    window.press("Apply")
    assert window.shows("Mines: type a number from 1 to 107.")
    window.fill("mines", "100")
    window.keys("Return")
    assert window.app.preferences.current.level == Level(9, 12, 100)
    assert window.button("Custom").instate(["selected"])
    assert not window.button("Easy").instate(["selected"])
    window.press("No guessing needed")
    window.press("Open Game")
    assert window.shows("holds at most 43 mines")


def test_the_largest_board_scrolls_and_zooms(window):
    window.app.preferences.change(level=Level(100, 100, 2000))
    window.press("Open Game")
    board = window.board
    assert (99, 99) not in board.drawn
    window.scroll(board.canvas, 100)
    window.scroll(board.canvas, 100, state=SHIFT)
    window.click_cell((99, 99), button=3)
    assert board.drawn[99, 99].symbol == "F"
    size = board.tile_size
    window.press("Zoom in")
    assert board.tile_size > size
    window.scroll(board.canvas, 3, state=CONTROL)
    assert board.tile_size < size
    window.keys("0")
    assert board.tile_size == size


def test_the_game_outlasts_a_new_language_a_new_theme_and_the_start_screen(solo):
    before = symbols(solo)
    solo.press("中文")
    assert solo.shows("剩余雷数")
    solo.press("浅色主题")
    solo.press("返回")
    solo.press("继续单人游戏")
    solo.press("继续")
    assert symbols(solo) == before
    assert solo.board.canvas["background"] == "#e7ebf4"


def figure(window, caption):
    return window.texts()[window.texts().index(caption) + 1]


def test_a_pause_hides_the_board_and_takes_no_click(solo):
    before = symbols(solo)
    solo.press("Pause")
    assert symbols(solo) == ["....."] * 3
    solo.click_cell((0, 4))
    solo.press("Resume")
    assert symbols(solo) == before
    solo.app.withdraw()
    solo.until(lambda: solo.app.solo.session.game.paused)


def test_the_game_outlasts_the_window(solo, desktop):
    solo.click_cell((0, 2), button=3)
    before = symbols(solo)
    solo.app.close()
    later = desktop.open()
    assert later.button("Custom")["text"].startswith("Custom\nUnfinished, at 0:")
    later.press("No guessing needed")
    assert not later.shows("Unfinished")
    assert later.button("Open Game")
    later.press("No guessing needed")
    later.press("Continue Game")
    assert later.app.solo.session.game.paused
    assert symbols(later) == ["....."] * 3
    later.press("Resume")
    assert symbols(later) == before


def test_the_level_changes_beside_the_board_and_each_keeps_its_game(window):
    window.press("Open Game")
    window.app.solo.session.game.lay_mines([(4, col) for col in range(9)] + [(8, 8)])
    window.click_cell((0, 0))
    before = symbols(window)
    for caption in ("Level", "Medium", "Odds", "Level", "No guessing needed"):
        window.press(caption)
    assert window.shows("16 × 16 · 40 mines · No guessing needed")
    for caption in ("Level", "No guessing needed", "Odds", "Level", "Easy", "Resume"):
        window.press(caption)
    assert symbols(window) == before
    window.click_cell((8, 0))
    assert window.shows("That is your best time!")
    assert window.shows("Won 1 of 1")


def test_a_loss_shows_its_figures_and_the_safe_move_and_can_be_undone(solo):
    before = symbols(solo)
    solo.click_cell((0, 0))
    solo.click_cell((2, 3))
    solo.sees("A safe move existed: D1.")
    assert solo.board.drawn[0, 3].mark == "chosen"
    assert (figure(solo, "3BV"), figure(solo, "Efficiency")) == ("1/5", "33%")
    solo.press("Undo")
    assert symbols(solo) == before
    assert solo.shows("A practice game sets no record.")


def test_the_same_board_again_marks_where_it_began(solo):
    solo.click_cell((2, 3))
    solo.press("Same Board")
    assert symbols(solo) == ["....."] * 3
    assert solo.board.drawn[0, 0].mark == "chosen"
    solo.click_cell((0, 2))
    assert symbols(solo) == ["..!.*", ".....", "...*."]


def test_a_hint_marks_its_numbers_and_says_why(solo):
    solo.click_cell((0, 2), button=3)
    solo.keys("h")
    solo.sees(
        "\nStep 1: the 1 at C3 needs a mine among D2, D3.\nStep 2: that completes the 2 at C2, so its other"
    )
    assert {cell for cell, tile in solo.board.drawn.items() if tile.mark == "suspect"} == {(1, 3), (2, 3)}
    assert {cell for cell, tile in solo.board.drawn.items() if tile.mark == "proof"} == {(1, 2), (2, 2)}


def test_the_odds_cover_the_whole_board(solo):
    solo.keys("o")
    solo.until(lambda: solo.board.drawn[0, 2].percent == 100)
    assert [solo.board.drawn[row, 3].percent for row in range(3)] == [0, 50, 50]


def test_a_board_is_saved_and_opened_and_a_bad_file_is_explained(solo, monkeypatch, tmp_path):
    path = tmp_path / "board.mbf"
    monkeypatch.setattr("tkinter.filedialog.asksaveasfilename", lambda **options: str(path))
    monkeypatch.setattr("tkinter.filedialog.askopenfilename", lambda **options: str(path))
    solo.click_cell((2, 3))
    for caption in ("Save Board…", "Level", "Hard", "Level", "Open Board…"):
        solo.press(caption)
    solo.sees("Start at the marked cell, A3")
    assert solo.board.drawn[2, 0].mark == "chosen"
    solo.click_cell((0, 2))
    solo.sees("A safe move existed: A3.")
    assert symbols(solo) == ["..!.*", ".....", "...*."]
    path.write_bytes(path.read_bytes()[:-1])
    solo.press("Level")
    solo.press("Open Board…")
    assert solo.shows("Cannot open board.mbf: the file is too short")


def test_a_damaged_kept_game_is_reported_on_the_new_board(window, private_home):
    (private_home / "games.json").write_text("{")
    window.press("Open Game")
    window.sees("games.json was damaged")


def test_the_longest_figures_fit_the_smallest_window(solo):
    solo.shrink()
    solo.click_cell((2, 3))
    session = solo.app.solo.session
    session.figures = Figures(three_bv=188, solved=168, clicks=150, seconds=688)
    session.recorded = Recorded(win_count=WinCount(games=2345, wins=456, best_streak=12))
    solo.sees("Won 456 of 2345")
    solo.settle()
    strip = solo.button("Restart").master
    assert strip.winfo_reqwidth() <= strip.winfo_width()

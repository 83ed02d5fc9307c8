import io
import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

from minepot.client.solo.board_files import load_board
from minepot.client.terminal.commands import Command, TypoError, Verb, parse_command, parse_commands
from minepot.client.terminal.drawing import Terminal
from minepot.client.terminal.game import TerminalGame
from minepot.engine import LEVELS, BadBoardError, Level, SoloStatus, cell_name

EASY, HARD = LEVELS["easy"], LEVELS["hard"]
MINES = [(4, col) for col in range(9)] + [(8, 8)]


class Player:
    """Types into a session, one line a second."""

    def __init__(self, level=EASY, no_guess=False):
        self.now_s = 0
        self.output = io.StringIO()
        terminal = Terminal(Console(file=self.output, width=80, soft_wrap=True, force_terminal=False))
        self.session = TerminalGame(terminal, level, Random(0), no_guess, lambda: self.now_s)
        if level == EASY:
            self.session.game.lay_mines(MINES)

    def types(self, *lines):
        start = self.output.tell()
        for line in lines:
            self.now_s += 1
            assert self.session.handle(line)
        return self.output.getvalue()[start:]

    def wins(self):
        return self.types("a1", *(f"f {cell_name(*mine)}" for mine in MINES))


@pytest.mark.parametrize(
    "line", ["C4", "c4", "o C4", "OPEN c4", " 4\t3\r", "4,3", "43", "o43", "oc4", "Ｃ４"]
)
def test_ways_to_open_a_cell(line):
    assert parse_command(line, EASY) == Command(Verb.OPEN, (3, 2))


@pytest.mark.parametrize("line", ["f C4", "F 4 3", "f 43", "f43", "fc4"])
def test_ways_to_flag_a_cell(line):
    assert parse_command(line, EASY) == Command(Verb.FLAG, (3, 2))


@pytest.mark.parametrize(
    ("line", "col"), [("f4", 5), ("h4", 7), ("n4", 13), ("o4", 14), ("q4", 16), ("r4", 17)]
)
def test_a_column_that_shares_a_commands_letter_is_a_cell(line, col):
    assert parse_command(line, HARD) == Command(Verb.OPEN, (3, col))


@pytest.mark.parametrize(
    "line", ["43", "f", "f 4", "f4 3", "0 1", "a0", "a17", "ae1", "n 4", "q 4", "1" * 5000]
)
def test_doubtful_lines_are_refused(line):
    with pytest.raises(TypoError):
        parse_command(line, HARD)


@given(st.text("ofnc0149 ,-²İ\x1b[", max_size=7))
def test_any_line_is_a_command_on_the_board_or_a_typo(line):
    try:
        cell = parse_command(line, EASY).cell or (0, 0)
    except TypoError as typo:
        assert "\x1b" not in str(typo)
    else:
        assert 0 <= min(cell) <= max(cell) < 9


def test_a_typo_costs_no_move_and_is_not_markup():
    player = Player()
    assert "'[/bold]' is not a cell" in player.types("[/bold]")
    assert "runs from A1 to I9" in player.types("j1")
    assert player.session.game.status is SoloStatus.READY


def test_the_board_is_readable_without_colour():
    player = Player()
    player.types("a1", "f a5", "f a6")
    assert "unflag it first" in player.types("a5")
    shown = player.types("c5")
    assert "4 | 2  3  3  3  3  3  3  3  2  | 4\n5 | F  *  !  *  *  *  *  *  *  | 5\n6 | X  . " in shown
    assert "You lose" in shown
    assert "This game is over" in player.types("a9")
    assert "Hard   Mines left: 99" in player.types("n hard")


def test_opening_a_number_chords():
    player = Player()
    player.types("a6", "f a5", "f b5", "a6")
    assert player.session.game.symbol(6, 0) == "0"


def test_flagging_the_mines_wins_and_sets_a_record():
    assert "You win, in 10.00 s!\nThat is your best time on easy." in Player().wins()
    assert "1.    10.00 s" in Player().types("r")


@pytest.mark.parametrize(("line", "says"), [("t", "Open C3: it is certain"), ("p", "Safe: A1 B1")])
def test_a_game_with_help_sets_no_record(line, says):
    player = Player()
    assert says in player.types(line)
    assert "sets no record" in player.wins()
    assert "Easy: no wins yet" in player.types("r")


def test_wrong_flags_get_words_instead_of_odds():
    player = Player()
    assert "flags fit no layout" in player.types("a6", "f a5", "f b5", "f a7", "p")


def test_trouble_with_the_records_does_not_end_the_game(private_home):
    private_home.rmdir()
    private_home.write_text("a file where the folder should be")
    assert "could not be saved" in Player().wins()
    private_home.unlink()
    private_home.mkdir()
    (private_home / "best-times.json").write_text("{")
    assert "kept as best-times.json.damaged-1" in Player().types("r")


def test_a_hopeless_no_guess_start_is_explained():
    assert "start elsewhere" in Player(Level(3, 3, 1), no_guess=True).types("b2")


@pytest.mark.parametrize(("cols", "bands"), [(30, 1), (100, 3)])
def test_no_line_is_wider_than_the_terminal(cols, bands):
    console = Console(file=io.StringIO(), width=80, force_terminal=True, color_system=None, soft_wrap=True)
    Terminal(console).draw_board(["." * cols] * 16)
    shown = console.file.getvalue()
    assert max(map(len, shown.splitlines())) <= 80
    assert (shown.count("."), shown.count("| 16")) == (cols * 16, bands)


@pytest.mark.parametrize(
    ("line", "verb"),
    [("f a1 b1", Verb.FLAG), ("F A1, B1, a1", Verb.FLAG), ("a1 b1", Verb.OPEN), ("o 11 12", Verb.OPEN)],
)
def test_a_line_takes_several_cells(line, verb):
    assert parse_commands(line, EASY) == [Command(verb, (0, 0)), Command(verb, (0, 1))]


@pytest.mark.parametrize(("line", "level", "cell"), [("f 4 3", EASY, (3, 2)), ("f 11 12", HARD, (10, 11))])
def test_a_row_and_a_column_are_still_one_cell(line, level, cell):
    assert parse_commands(line, level) == [Command(Verb.FLAG, cell)]


@pytest.mark.parametrize("line", ["f a1 z9", "a1 f b1", "f a1 4 3", "f4 3", "t a1 b1", "s", "s 4", "s a\0b"])
def test_one_typo_refuses_the_whole_line(line):
    with pytest.raises(TypoError):
        parse_commands(line, EASY)


def test_several_cells_are_drawn_once_and_stop_at_a_mine():
    player = Player()
    shown = player.types("a1 b1 a5 a6")
    assert shown.count("Mines left") == 1
    assert "already open" not in shown
    assert player.session.game.symbol(5, 0) == "."


def test_the_figures_and_the_streak_follow_a_game():
    shown = Player().wins()
    assert "3BV: 1/2   3BV/s: 0.10   Clicks: 11   Efficiency: 9%" in shown
    assert "Easy: won 1 of 1 (100%), streak 1, best streak 1" in shown
    Player().types("a1", "n")
    assert "Easy: won 1 of 2 (50%), streak 0, best streak 1" in Player().types("r")


def test_a_no_guess_win_has_records_of_its_own():
    assert "your best time on easy, no guessing." in Player(no_guess=True).wins()
    shown = Player().types("r")
    assert "Easy: no wins yet" in shown
    assert "Easy, no guessing: won 1 of 1" in shown


def test_a_tip_marks_its_number_and_says_why():
    player = Player()
    shown = player.types("a1", "a6", "f a5 b5", "t")
    assert "6 |>2  o " in shown
    assert "Open B6: it is certain to be safe. The 2 at A6 already has all its mines." in shown


def test_a_loss_says_whether_a_safe_move_existed():
    shown = Player().types("a1", "a6", "c5")
    assert "A safe move existed: B6. \nStep 1: the 3 at B4 needs 2 mines among A5, B5.\n" in shown
    assert "Step 2: that completes the 2 at A6, so its other cells are safe." in shown
    assert "No safe move existed. The best guess was" in Player().types("a1", "c5")


@pytest.mark.parametrize("line", ["u", "a"])
def test_a_second_try_sets_no_record(line):
    player = Player()
    player.types("a1", "a5")
    assert "Easy, practice" in player.types(line)
    assert "A practice game sets no record." in player.wins()
    assert "won 0 of 1" in player.types("r")


def test_a_pause_stops_the_timer_and_the_next_line_is_no_move():
    player = Player()
    player.types("a1", "z")
    player.now_s += 100
    assert "Time: 1 s" in player.types("a5")
    assert player.session.game.status is SoloStatus.PLAYING


def test_a_board_is_saved_but_never_over_another_file(tmp_path):
    player = Player()
    player.types("a1", "a5")
    assert "Saved" in player.types(f's "{tmp_path / "My Board"}"')
    assert load_board(tmp_path / "My Board.mbf") == player.session.game.layout()
    assert "exists already" in player.types(f"s {tmp_path / 'My Board.mbf'}")
    assert "Cannot save" in player.types(f"s {tmp_path / 'nowhere' / 'board'}")
    assert "no mines until" in Player(HARD).types(f"s {tmp_path / 'early'}")


def test_a_tip_by_two_numbers_marks_every_cell_that_it_names():
    player = Player()
    player.session.play_board(["..*.*", ".....", "...*."])
    shown = player.types("a1", "t")
    assert "1 |    1  *  o  .  | 1\n2 |    1 >2  ?  .  | 2\n3 |      >1  ?  .  | 3" in shown
    assert "Step 1: the 1 at C3 needs a mine among D2, D3.\n" in shown


def test_a_board_from_a_file_marks_its_start_until_a_cell_is_open():
    player = Player()
    player.session.play_board(["*....", ".....", "*...."])
    assert "2 | .  .  .  o  .  | 2" in player.types("")
    assert "A safe move existed: D2." in player.types("a1")
    assert "Start at the o, D2: it is safe." in player.types("u")
    assert "Start at" not in player.types("b1")


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("game.AVF", bytes([52, 7, 9, 200, 1, 5]) + bytes(30_000), "is a replay"),
        ("game.evf", bytes([3, 128, 0, 16, 30, 0, 99]), "is a replay"),
        ("renamed.mbf", b"\x11M" + bytes(99), "is a replay"),
        ("download", b"*rmv\0\1" + bytes(99), "is a replay"),
        ("board.txt", b"..*\n*..\n", "is not an .mbf board, which"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_file_of_another_kind_is_not_measured_as_a_board(tmp_path, name, content, says):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BadBoardError, match=says):
        load_board(tmp_path / name)


def test_a_board_that_begins_as_a_replay_does_is_still_a_board(tmp_path):
    (tmp_path / "tall.mbf").write_bytes(b"\x11M" + bytes([0, 1, 0, 0]))
    assert len(load_board(tmp_path / "tall.mbf")) == 77


@pytest.mark.parametrize("count", ["games", "wins", "streak", "best_streak"])
def test_statistics_with_an_absurd_count_are_set_aside(private_home, count):
    (private_home / "statistics.json").write_text(
        json.dumps({"version": 1, "easy": {"games": 1, count: 10**400}})
    )
    assert "kept as statistics.json.damaged-1" in Player().types("r")

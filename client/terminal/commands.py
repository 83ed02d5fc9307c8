"""A typed line becomes commands. Anything doubtful is refused, so that a typo never costs a move."""

import re
import unicodedata
from enum import Enum

from attrs import frozen

from minepot.engine import LEVELS, Level, cell_name, parse_cell_name

MAX_LINE_CHARACTERS = 1_000


class Verb(Enum):
    OPEN = "o", "open"
    FLAG = "f", "flag", "unflag"
    NEW = "n", "new"
    AGAIN = "a", "again"
    UNDO = "u", "undo"
    PAUSE = "z", "pause"
    SAVE = "s", "save"
    HINT = "t", "tip", "hint"
    ODDS = "p", "odds", "%"
    RECORDS = "r", "records"
    HELP = "h", "help", "?"
    QUIT = "q", "quit", "exit"
    REDRAW = ("",)


_VERBS = {word: verb for verb in Verb for word in verb.value}


class TypoError(ValueError):
    """The line is not a command. The message says what to type instead."""


@frozen
class Command:
    verb: Verb
    cell: tuple[int, int] | None = None  # to open or flag
    level: Level | None = None  # of a new game
    file: str = ""  # to save to


def parse_commands(line: str, level: Level) -> list[Command]:
    """A line such as `f a1 b1` gives a command for each cell. A typo anywhere refuses the whole line."""
    words = _words(line)
    verb = _VERBS.get(words[0]) if words else None
    names = words[1:] if verb else words
    if verb not in (None, Verb.OPEN, Verb.FLAG) or len(names) < 2 or _is_row_and_column(names, level):
        return [parse_command(line, level)]
    cells = dict.fromkeys(_parse_cell(name, level) for name in names)
    return [Command(verb or Verb.OPEN, cell) for cell in cells]


def parse_command(line: str, level: Level) -> Command:
    text = " ".join(_words(line))
    word, _, rest = text.partition(" ")
    verb = _VERBS.get(word)
    if verb is None:
        return _parse_without_verb(text, level)
    if verb in (Verb.OPEN, Verb.FLAG):
        return Command(verb, _parse_cell(rest, level))
    if verb is Verb.SAVE:
        return Command(verb, file=_parse_file_name(line))
    if verb is Verb.NEW and rest:
        if rest not in LEVELS:
            raise TypoError(f"{rest!r} is not a level. Choose from {', '.join(LEVELS)}.")
        return Command(verb, level=LEVELS[rest])
    if rest:
        raise TypoError(f"Type {word} by itself, or a cell without a space in it, such as B2.")
    return Command(verb)


def _words(line: str) -> list[str]:
    if len(line) > MAX_LINE_CHARACTERS:
        raise TypoError("That line is too long. Type h for help.")
    return unicodedata.normalize("NFKC", line).lower().replace(",", " ").split()


def _is_row_and_column(words: list[str], level: Level) -> bool:
    """`4 3` is one cell. So is `12 13`, except on a board where `12` is a cell by itself."""
    pattern = "[0-9] [0-9]+|[0-9]+ [0-9]" if _is_small(level) else "[0-9]+ [0-9]+"
    return re.fullmatch(pattern, " ".join(words)) is not None


def _is_small(level: Level) -> bool:
    return level.rows <= 9 and level.cols <= 9


def _parse_file_name(line: str) -> str:
    """The name stays as it was typed, but loses the quotes that a pasted path may have."""
    name = "".join(line.split(maxsplit=1)[1:]).strip().strip("\"'")
    if not name or not name.isprintable() or name.isdigit():  # `s 4` may be meant as the cell S4
        raise TypoError("Type s and a name for the file, such as s lucky.mbf.")
    return name


def _parse_without_verb(text: str, level: Level) -> Command:
    """`f4` is the cell F4. But `fc4` and `f43` are not cells of the board, so they flag."""
    try:
        return Command(Verb.OPEN, _parse_cell(text, level))
    except TypoError as not_a_cell:
        if text[0] not in "of" or " " in text:
            raise
        try:
            return Command(_VERBS[text[0]], _parse_cell(text[1:], level))
        except TypoError:
            raise not_a_cell from None


def _parse_cell(text: str, level: Level) -> tuple[int, int]:
    numbers = re.fullmatch(r"([0-9]+) ([0-9]+)", text)
    if not numbers and _is_small(level):
        numbers = re.fullmatch(r"([0-9])([0-9])", text)
    try:
        row, col = (int(numbers[1]) - 1, int(numbers[2]) - 1) if numbers else parse_cell_name(text)
    except ValueError:
        problem = f"{text!r} is not a cell." if text else "Which cell?"
        raise TypoError(f"{problem} Write B2, or row and column as 2 2. Type h for help.") from None
    if not (0 <= row < level.rows and 0 <= col < level.cols):
        last = cell_name(level.rows - 1, level.cols - 1)
        raise TypoError(f"{text.upper()} is off the board, which runs from A1 to {last}.")
    return row, col

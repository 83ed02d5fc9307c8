"""Whatever a strategy does wrong is told at its author's own line."""

import re
import sys
import traceback
from itertools import takewhile
from pathlib import Path
from types import CodeType, FrameType

from minepot.engine.cells import column_name, labelled_rows
from minepot.protocol.view import RoomView

_MISSING_MODULE = (
    "If that is a file of yours, put it in the entry's folder. If it is a package, run "
    "`pipx inject minepot {0}`, or repeat your `uv tool install` with `--with {0}`. "
    "A package's name may differ from its module's"
)
_NOTE_HEADING = re.compile(r"ROUND ([0-9]{1,9}), WITH ([0-9]{1,9}) MINES IN ALL")


class BadMove(Exception):
    """A strategy gave nothing that can be picked. For a program, `details` has its traceback or output."""

    def __init__(self, message: str = "", details: str = "") -> None:
        super().__init__(message)
        self.details = details


class Misuse(TypeError):
    """A strategy is not written as one must be. `definition` is its code, if that never got to run."""

    def __init__(self, message: str, definition: CodeType | None = None) -> None:
        super().__init__(message)
        self.definition = definition


def describe_failure(error: BaseException, *, authors_only: bool = False) -> str:
    """Say in one line what a strategy did wrong, and where: at its author's line, or else at any."""
    if isinstance(error, BadMove):
        return str(error)
    message = " ".join(str(error).split())
    if not isinstance(error, Misuse):
        message = f"{type(error).__name__}: {message}".removesuffix(": ")
    frames = _authors_frames(error)
    if not frames and not authors_only:
        frames = traceback.extract_tb(error.__traceback__)
    if frames and not isinstance(error, SyntaxError):  # whose message names the line
        message = f"{message} (at {place_of(frames[-1])})"
    if isinstance(error, ModuleNotFoundError) and error.name and "." not in error.name:
        return f"{message}. {_MISSING_MODULE.format(error.name)}"
    return message


def failure_details(error: BaseException) -> str:
    """Return the author's own traceback and the board, or nothing if the failure is not the author's."""
    stack = error.details if isinstance(error, BadMove) else ""
    stack = stack or authors_traceback(error)
    if not stack and not isinstance(error, BadMove):
        return ""
    return "\n".join([stack, *getattr(error, "__notes__", ())]).strip()


def authors_traceback(error: BaseException) -> str:
    return format_stack(_authors_frames(error))


def format_stack(frames: list[traceback.FrameSummary]) -> str:
    lines = "".join(traceback.format_list(frames)).rstrip()
    return f"Traceback (most recent call last):\n{lines}" if lines else ""


def running_frames(thread: int) -> list[traceback.FrameSummary]:
    """Return the author's frames of the strategy that another thread is running, outermost first."""
    steps = traceback.walk_stack(sys._current_frames().get(thread))
    # What lies beyond a frame of this package called the strategy.
    inside = takewhile(lambda step: step[0].f_globals.get("__package__") != __package__, steps)
    return traceback.StackSummary.extract(step for step in inside if _is_authors(step[0]))[::-1]


def board_note(view: RoomView) -> str:
    heading = f"The board in round {view.round}, with {view.mines} mines in all:"
    return "\n ".join([heading, *labelled_rows(view.board)])


def read_board_note(text: str) -> tuple[str, int | None, int]:
    """Return the rows, the mine total and the round of the first `board_note`. Other text stays as it is."""
    lines = [words for line in text.upper().splitlines() if (words := line.split())]
    for place, letters in enumerate(lines):
        if letters[:2] == ["A", "B"] and letters == [column_name(col) for col in range(len(letters))]:
            numbered = takewhile(lambda words: words[0].isdigit(), lines[place + 1 :])
            rows = "\n".join("".join(words[1:]) for words in numbered)
            heading = _NOTE_HEADING.search(" ".join(lines[place - 1])) if place else None
            return (rows, int(heading[2]), int(heading[1])) if heading else (rows, None, 1)
    return text, None, 1


def place_of(frame: traceback.FrameSummary) -> str:
    return f"{Path(frame.filename).name}:{frame.lineno}"


def _is_authors(frame: FrameType) -> bool:
    """The author's code is whatever is not Minepot's, Python's or an installed library's."""
    if str(frame.f_globals.get("__package__")).partition(".")[0] == "minepot":
        return False
    file = frame.f_code.co_filename
    if file.startswith(("<frozen", "<attrs")):
        return False
    path = Path(file)
    in_a_library = "site-packages" in path.parts or "dist-packages" in path.parts
    return not (in_a_library or path.is_relative_to(Path(traceback.__file__).parent))


def _authors_frames(error: BaseException) -> list[traceback.FrameSummary]:
    if isinstance(error, Misuse) and (code := error.definition):
        return [traceback.FrameSummary(code.co_filename, code.co_firstlineno, code.co_name)]
    steps = traceback.walk_tb(error.__traceback__)
    return traceback.StackSummary.extract((frame, line) for frame, line in steps if _is_authors(frame))

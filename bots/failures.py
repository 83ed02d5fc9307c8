"""What a strategy can do wrong, told at its author's own line."""

import traceback
from pathlib import Path
from types import CodeType, FrameType

from minepot.engine.cells import column_name
from minepot.protocol.view import RoomView


class BadMove(Exception):
    """A strategy gave nothing that can be picked."""


class Misuse(TypeError):
    """A strategy is not written as one must be. `definition` is its code, if that never got to run."""

    def __init__(self, message: str, definition: CodeType | None = None) -> None:
        super().__init__(message)
        self.definition = definition


def describe_failure(error: BaseException, *, authors_only: bool = False) -> str:
    """One line on what a strategy did wrong, and where: at its author's line, or else at any."""
    if isinstance(error, BadMove):
        return str(error)
    message = " ".join(str(error).split())
    if not isinstance(error, Misuse):
        message = f"{type(error).__name__}: {message}".removesuffix(": ")
    frames = _authors_frames(error)
    if not frames and not authors_only:
        frames = traceback.extract_tb(error.__traceback__)
    if not frames or isinstance(error, SyntaxError):  # whose message names the line
        return message
    return f"{message} (at {place_of(frames[-1])})"


def failure_details(error: BaseException) -> str:
    """The traceback without Minepot's frames, and the board. Empty if no line of the author's is in it."""
    frames = _authors_frames(error)
    if not frames and not isinstance(error, BadMove):
        return ""
    lines = traceback.format_list(frames)
    if frames:
        lines.insert(0, "Traceback (most recent call last):\n")
    lines += [f"{note}\n" for note in getattr(error, "__notes__", ())]
    return "".join(lines).rstrip()


def board_note(view: RoomView) -> str:
    letters = [column_name(col) for col in range(len(view.board[0]))]
    width = len(letters[-1])
    lines = [f"The board in round {view.round}, with {view.mines} mines in all:"]
    for label, cells in [("", letters), *enumerate(view.board, 1)]:
        lines.append(f"{label:>4} " + " ".join(cell.rjust(width) for cell in cells))
    return "\n".join(lines)


def place_of(frame: traceback.FrameSummary) -> str:
    return f"{Path(frame.filename).name}:{frame.lineno}"


def is_authors(frame: FrameType) -> bool:
    """Whether this is the code of a strategy's author: not Minepot's, Python's or an installed library's."""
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
    return traceback.StackSummary.extract((frame, line) for frame, line in steps if is_authors(frame))

"""Opens and saves `.mbf` boards, through the system's own dialogs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tkinter import filedialog

from minepot.engine import BadBoardError
from minepot.engine.formats import write_mbf

from ...solo.board_files import SUFFIX, load_board
from ..language import _
from ..shell import Shell
from ..wording import displayable


def ask_for_board(shell: Shell) -> list[str] | None:
    if not (name := _ask(shell, filedialog.askopenfilename)):
        return None
    path = Path(name)
    try:
        return load_board(path)
    except OSError as trouble:
        detail = trouble.strerror
    except BadBoardError as mistake:
        detail = str(mistake)
    refusal = _("Cannot open {file}: {detail}").format(file=displayable(path.name), detail=detail)
    shell.say(refusal, "bad", seconds=10)
    return None


def save_board(shell: Shell, layout: list[str]) -> None:
    if not (name := _ask(shell, partial(filedialog.asksaveasfilename, defaultextension=SUFFIX))):
        return
    path = Path(name)
    shown = displayable(path.name)
    try:
        path.write_bytes(write_mbf(layout))
    except OSError as trouble:
        refusal = _("Cannot save {file}: {detail}").format(file=shown, detail=trouble.strerror)
        shell.say(refusal, "bad", seconds=10)
    else:
        shell.say(_("Saved as {file}.").format(file=shown), "good")


def _ask(shell: Shell, dialog: Callable[..., str]) -> str:
    """The window cannot be closed meanwhile, or on Linux the dialog's own loop would wait for ever."""
    window = shell.window
    kinds = [(_("Minesweeper boards"), (SUFFIX, SUFFIX.upper())), (_("All files"), "*")]
    on_close = window.protocol("WM_DELETE_WINDOW")
    window.protocol("WM_DELETE_WINDOW", "bell")
    try:
        return dialog(parent=window, filetypes=kinds)
    finally:
        window.protocol("WM_DELETE_WINDOW", on_close)

"""Files are chosen in the system's own dialogs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tkinter import filedialog

from minepot.runtime.output_files import write_output

from ...language import _
from ...wording import displayable
from ..shell import Shell


def ask_for_file(shell: Shell, dialog: Callable[..., str], kind: str, suffix: str) -> Path | None:
    """The window cannot be closed meanwhile, or on Linux the dialog's own loop would wait for ever."""
    on_close = shell.protocol("WM_DELETE_WINDOW")
    shell.protocol("WM_DELETE_WINDOW", "bell")
    try:
        name = dialog(parent=shell, filetypes=[(kind, (suffix, suffix.upper())), (_("All files"), "*")])
    finally:
        shell.protocol("WM_DELETE_WINDOW", on_close)
    return Path(name) if name else None


def save_file(shell: Shell, content: bytes, kind: str, suffix: str, name: str = "") -> None:
    """Ask where to save the content, suggesting `name`, and say how it went."""
    dialog = partial(filedialog.asksaveasfilename, defaultextension=suffix, initialfile=name)
    if not (path := ask_for_file(shell, dialog, kind, suffix)):
        return
    shown = displayable(path.name)
    try:
        write_output(path, content)
    except OSError as trouble:
        refusal = _("Cannot save {file}: {detail}").format(file=shown, detail=trouble.strerror)
        shell.say(refusal, "bad", seconds=10)
    else:
        shell.say(_("Saved as {file}.").format(file=shown), "good")

"""A Python entry is started through `python_host`, and any other as its `bot.toml` says."""

import os
import re
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from minepot.runtime.children import python_command
from minepot.runtime.toml import TomlError, read_toml

from ..entries.finding import MANIFEST, MANIFEST_EXAMPLE


@frozen
class Launch:
    command: tuple[str, ...]
    folder: Path
    if_not_ready: str = "it printed no {} to say that it is ready"
    # These three are for a private copy.
    environment: Mapping[str, str] | None = None  # in place of ours
    prefix: tuple[str, ...] = ()  # the words that confine the command
    advice: tuple[tuple[str, str], ...] = ()  # a pattern for a fault, and what its author should then know

    def explain(self, fault: str) -> str:
        advice = [text for pattern, text in self.advice if re.search(pattern, fault)]
        return ". ".join([self.as_handed_in(fault), *advice])

    def as_handed_in(self, text: str) -> str:
        """A copy's folder is gone by the time that anyone reads of it."""
        return text.replace(f"{self.folder}{os.sep}", "") if self.environment else text


def launch_for(file: Path) -> Launch:
    """Return how to start an entry's main file, or raise ValueError with what is wrong in a `bot.toml`."""
    file = file.absolute()
    if file.name.lower() != MANIFEST:
        return python_launch(str(file), file.parent)
    try:
        command = read_toml(file).get("command")
    except TomlError as error:
        raise ValueError(f"{file.name}: {error}") from None
    words = command if isinstance(command, list) else []
    if not (words and all(isinstance(word, str) and "\0" not in word for word in words)):
        raise ValueError(f"{file.name} needs a list of words, such as {MANIFEST_EXAMPLE}")
    program, *arguments = words
    if Path(program).name == program:
        program = shutil.which(program) or program  # Windows finds `npm.cmd` only this way
    return Launch((program, *arguments), file.parent)


def python_launch(strategy: str, folder: Path) -> Launch:
    return Launch(tuple(python_command(f"{__package__}.python_host", strategy)), folder, "it did not load")


def line_end_advice(launch: Launch) -> str | None:
    """The system and the shell take a script's carriage returns as parts of names, and then miss those."""
    for place, word in enumerate(launch.command):
        with suppress(OSError, ValueError):
            script = Path(os.path.realpath(launch.folder / word))
            if not (script.is_relative_to(launch.folder.resolve()) and script.is_file()):
                continue  # reading anything else, such as a terminal, may never end
            with script.open("rb") as file:
                line = file.readline(1_000)
            is_script = word.endswith(".sh") or (place == 0 and line.startswith(b"#!"))
            if is_script and line.endswith(b"\r\n"):
                return f"{word} has Windows line ends (CRLF): save it with Unix line ends (LF)"
    return None


def why_it_cannot_run(launch: Launch, error: OSError | ValueError) -> str:
    program = launch.command[0]
    cause = f"cannot run {program!r:.100}: {error.strerror if isinstance(error, OSError) else error}"
    if isinstance(error, PermissionError) and not launch.environment:
        return f"{cause}. Make it executable with chmod +x, or put its interpreter first in the command"
    if not isinstance(error, FileNotFoundError):
        return cause
    if os.path.isfile(launch.folder / program):  # noqa: PTH113 (it never raises)
        if Path(program).name == program:
            return f'{cause}. Write "./{program}" for a file in the entry\'s folder'
        return f"{cause}. The interpreter that its first line names is not installed"
    if " " in program:
        return f"{cause}. Quote each word by itself, as in {MANIFEST_EXAMPLE}"
    return f"{cause}. Install it, or correct the command in {MANIFEST}"

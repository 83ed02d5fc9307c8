"""The entries of a contest are those in a folder, and the yardsticks."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from attrs import frozen

from minepot.bots.entries.finding import is_attempt, is_passed_over, main_file, plain_name
from minepot.bots.programs.launch import Launch, launch_for, python_launch
from minepot.protocol.names import printable

from ..bot_match import MATCHES_FOLDER

MAX_ENTRIES = 200

_NOTES = (".md", ".txt", ".json", ".csv", ".ini", ".db")  # a teacher's notes, and what systems leave


@frozen
class Entry:
    name: str
    source: Path | str  # what was handed in, or the name of a built-in strategy

    @property
    def yardstick(self) -> bool:
        return isinstance(self.source, str)

    def launch(self) -> Launch:
        """Return how to start it, or raise ValueError, which costs this entry alone."""
        if isinstance(self.source, str):
            return python_launch(self.source, Path.cwd())
        return launch_for(main_file(self.source))


def find_entries(folder: Path, yardsticks: Iterable[str], warn: Callable[[str], object]) -> list[Entry]:
    """List every attempt, even one that cannot play, or raise OSError, or ValueError for too many."""
    entries: list[Entry] = []
    for path in sorted(folder.iterdir(), key=_naming_order):
        if is_passed_over(path) or _holds_results(path):
            continue
        if is_attempt(path):
            entries.append(Entry(_free_name(entries, plain_name(path), printable(path.name)), path))
        elif path.suffix.lower() not in _NOTES:
            warn(f"skipped {path.name}: an entry is NAME.py, or a folder or zip with bot.py or bot.toml")
        if len(entries) > MAX_ENTRIES:
            break
    entries = with_yardsticks(entries, yardsticks)
    if len(entries) > MAX_ENTRIES:
        raise ValueError(f"{folder} has over {MAX_ENTRIES} entries, the most that a contest takes: split it")
    return entries


def with_yardsticks(entries: Sequence[Entry], yardsticks: Iterable[str]) -> list[Entry]:
    entries = list(entries)
    for strategy in yardsticks:
        entries.append(Entry(_free_name(entries, strategy, f"built-in {strategy}"), strategy))
    return entries


def _naming_order(path: Path) -> tuple[bool, str, str]:
    """`ann/` or `ann.py` keeps the name `ann`, even beside `ann.js` or `ann.zip`."""
    return not (path.is_dir() or path.suffix.lower() == ".py"), path.name.casefold(), path.name


def _holds_results(path: Path) -> bool:
    """An earlier contest's `--out` is no entry, though an entry may have a folder of matches of its own."""
    try:
        return (path / MATCHES_FOLDER).is_dir() and not any(
            is_attempt(item) for item in path.iterdir() if item.is_file()
        )
    except OSError:
        return False


def _free_name(entries: Sequence[Entry], name: str, longer_name: str) -> str:
    """Names become folders, so they must differ in more than letter case."""
    taken = {entry.name.casefold() for entry in entries}
    choices = [name, longer_name, *(f"{longer_name} {number}" for number in range(2, len(taken) + 2))]
    return next(choice for choice in choices if choice.casefold() not in taken)

"""Finds the entries in a folder."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from attrs import frozen

from minepot.bots.programs.launch import MANIFEST, PYTHON_FILE, Launch, launch_for, main_file, python_launch
from minepot.protocol.names import name_key, printable

from ..bot_match import MATCHES_FOLDER

MAX_ENTRIES = 200

_NOT_HANDED_IN = (".md", ".txt", ".json", ".csv", ".ini", ".db")  # a teacher's notes, and what systems leave


@frozen
class Entry:
    name: str
    launch: Callable[[], Launch]  # raises ValueError, which costs this entry alone
    yardstick: bool = False


def find_entries(folder: Path, yardsticks: Iterable[str], warn: Callable[[str], object]) -> list[Entry]:
    """Each has a name of its own, in any letter case. Raises ValueError for too many, and OSError."""
    entries: dict[str, Entry] = {}

    def add(name: str, launch: Callable[[], Launch], yardstick: bool = False) -> None:
        name = printable(name).strip(" .")
        wanted = name = name if name_key(name) else "entry"  # a seat needs a name that can be seen
        number = 1
        while name.casefold() in entries:
            number += 1
            name = f"{wanted} {number}"
        entries[name.casefold()] = Entry(name, launch, yardstick)

    for path in sorted(folder.iterdir(), key=lambda path: (path.name.casefold(), path.name)):
        if path.name.startswith((".", "_")) or (path.suffix.lower() in _NOT_HANDED_IN and path.is_file()):
            continue
        try:
            file = main_file(path)
        except OSError as error:
            warn(f"skipped {path.name}: {error.strerror}")
            continue
        if file:
            name = path.name if path.is_dir() else path.stem
            if name.casefold() in entries:
                name = path.name  # `ann.py` beside `ann/`
            add(name, partial(launch_for, file))
        elif not (path / MATCHES_FOLDER).is_dir():  # the results of an earlier contest
            warn(f"skipped {path.name}: an entry is NAME.py, NAME/{PYTHON_FILE} or NAME/{MANIFEST}")
    for strategy in yardsticks:
        name = f"built-in {strategy}" if strategy in entries else strategy
        add(name, partial(python_launch, strategy, folder), yardstick=True)
    if len(entries) > MAX_ENTRIES:
        raise ValueError(f"{folder} has {len(entries):,} entries, and a contest takes {MAX_ENTRIES}")
    return list(entries.values())

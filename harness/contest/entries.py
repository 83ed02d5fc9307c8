"""The entries of a contest are the class's hand-ins, and the yardsticks."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from attrs import frozen

from minepot.bots.entries.hand_ins import MAX_ENTRIES, HandIn, Warn, free_name, list_class


@frozen
class Entry:
    name: str
    source: HandIn | str  # or the name of a built-in strategy

    @property
    def yardstick(self) -> bool:
        return isinstance(self.source, str)


def find_entries(path: Path, yardsticks: Iterable[str], warn: Warn, out: Path | None = None) -> list[Entry]:
    """List every attempt, even one that cannot play, or raise OSError or ValueError."""
    entries = with_yardsticks([Entry(each.name, each) for each in list_class(path, warn, out)], yardsticks)
    if len(entries) > MAX_ENTRIES:
        raise ValueError(f"{path} has over {MAX_ENTRIES} entries, the most that a contest takes: split it")
    return entries


def with_yardsticks(entries: Sequence[Entry], yardsticks: Iterable[str]) -> list[Entry]:
    entries = list(entries)
    for strategy in yardsticks:
        name = free_name((entry.name for entry in entries), strategy, f"built-in {strategy}")
        entries.append(Entry(name, strategy))
    return entries

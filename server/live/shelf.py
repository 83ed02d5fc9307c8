"""Bounds the memory that all rooms together spend on reviews."""

from collections import Counter
from collections.abc import Hashable
from typing import Protocol

SHELF_BYTES = 64 * 1024 * 1024


class Item(Protocol):
    def evict(self) -> None:
        """Let go of all that it holds. It has been taken off the shelf."""


class Shelf:
    """When it is full, whoever holds the most loses what they touched longest ago."""

    def __init__(self) -> None:
        self.total = 0
        self._holder_of: dict[Item, Hashable] = {}
        self._sizes: dict[Hashable, dict[Item, int]] = {}  # by holder, oldest first
        self._held: Counter[Hashable] = Counter()

    def put(self, item: Item, holder: Hashable, size: int) -> None:
        """Also for an item whose size has changed. It may be evicted at once."""
        self.remove(item)
        self._holder_of[item] = holder
        self._sizes.setdefault(holder, {})[item] = size
        self._held[holder] += size
        self.total += size
        while self.total > SHELF_BYTES:
            largest, _ = self._held.most_common(1)[0]
            oldest = next(iter(self._sizes[largest]))
            self.remove(oldest)
            oldest.evict()

    def remove(self, item: Item) -> None:
        if item not in self._holder_of:
            return
        holder = self._holder_of.pop(item)
        size = self._sizes[holder].pop(item)
        self._held[holder] -= size
        self.total -= size
        if not self._sizes[holder]:
            del self._sizes[holder], self._held[holder]

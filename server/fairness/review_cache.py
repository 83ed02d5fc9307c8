"""The limit on the memory that all rooms together spend on their last matches and reviews."""

from collections import Counter
from collections.abc import Hashable

from ..live.needs import Evictable

CACHE_BYTES = 64 * 1024 * 1024


class ReviewCache:
    """When the cache is full, whoever holds the most loses what they touched longest ago."""

    def __init__(self) -> None:
        self.total = 0
        self._holder_of: dict[Evictable, Hashable] = {}
        self._sizes: dict[Hashable, dict[Evictable, int]] = {}  # by holder, oldest first
        self._held: Counter[Hashable] = Counter()

    def put(self, item: Evictable, holder: Hashable, size: int) -> None:
        """Add the item, or note its new size. The cache may evict it at once."""
        self.remove(item)
        self._holder_of[item] = holder
        self._sizes.setdefault(holder, {})[item] = size
        self._held[holder] += size
        self.total += size
        while self.total > CACHE_BYTES:
            largest, _ = self._held.most_common(1)[0]
            oldest = next(iter(self._sizes[largest]))
            self.remove(oldest)
            oldest.evict()

    def remove(self, item: Evictable) -> None:
        if item not in self._holder_of:
            return
        holder = self._holder_of.pop(item)
        size = self._sizes[holder].pop(item)
        self._held[holder] -= size
        self.total -= size
        if not self._sizes[holder]:
            del self._sizes[holder], self._held[holder]

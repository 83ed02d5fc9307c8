"""Who sits with whom."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

_TRIES = 8


class Schedule:
    """Seats one table at a time, since an entry may drop out at any point.

    Nobody gets a match while another has had fewer. Within that, those who have met least sit together.
    """

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._played: Counter[str] = Counter()
        self._met: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def next_table(self, names: Sequence[str], seats: int) -> list[str]:
        tables = [self._fill_table(names, seats) for _ in range(_TRIES)]
        table = min(tables, key=self._meetings_so_far)
        for name in table:
            self._played[name] += 1
            self._met[name].update(table)
        self._rng.shuffle(table)
        return table

    def _fill_table(self, names: Sequence[str], seats: int) -> list[str]:
        meetings = dict.fromkeys(self._rng.sample(names, len(names)), 0)  # with those seated so far
        table: list[str] = []
        while meetings and len(table) < seats:
            chosen = min(meetings, key=lambda name: (self._played[name], meetings[name]))
            table.append(chosen)
            del meetings[chosen]
            for name in meetings:
                meetings[name] += self._met[chosen][name]
        return table

    def _meetings_so_far(self, table: list[str]) -> int:
        return sum(self._met[one][other] for one in table for other in table if one < other)

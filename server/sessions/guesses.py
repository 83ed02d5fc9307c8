"""Wrong passwords, counted for each group. They are remembered after its connections have gone."""

from collections import OrderedDict

from ..config import Limits

REMEMBERED_GUESSERS = 100_000  # past it the oldest are forgotten


class Guesses:
    def __init__(self) -> None:
        self._wrong: OrderedDict[str, tuple[float, int]] = OrderedDict()  # group: (forgotten at, how many)

    def may_guess(self, group: str, now: float, limits: Limits) -> bool:
        forgotten_at, guesses = self._wrong.get(group, (now, 0))
        return now >= forgotten_at or guesses < limits.wrong_passwords_per_address

    def count_wrong(self, group: str, now: float, limits: Limits) -> None:
        forgotten_at, guesses = self._wrong.pop(group, (now, 0))
        if now >= forgotten_at:
            forgotten_at, guesses = now + limits.wrong_password_window_ms / 1000, 0
        self._wrong[group] = (forgotten_at, guesses + 1)
        if len(self._wrong) > REMEMBERED_GUESSERS:
            self._wrong.popitem(last=False)

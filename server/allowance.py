"""A connection's rate limit: a bucket that holds a burst, and refills steadily."""


class Allowance:
    __slots__ = ("_burst", "_left", "_per_second", "_spent_at")

    def __init__(self, burst: int, per_second: int, now: float) -> None:
        self._burst = burst
        self._per_second = per_second
        self._left = float(burst)
        self._spent_at = now

    def spend(self, amount: float, now: float) -> bool:
        """Whether there was that much."""
        self._left = min(self._left + (now - self._spent_at) * self._per_second, self._burst) - amount
        self._spent_at = now
        return self._left >= 0

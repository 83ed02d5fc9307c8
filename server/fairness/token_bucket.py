"""A connection's rate limit: a bucket that holds a burst, and refills steadily."""

from ..config import Limits


class TokenBucket:
    __slots__ = ("_spent", "_spent_at")

    def __init__(self, now: float) -> None:
        self._spent = 0.0
        self._spent_at = now

    def spend(self, requests: float, now: float, limits: Limits) -> bool:
        """Take that many requests out of the bucket, and say whether it held enough."""
        self._spent = max(self._spent - (now - self._spent_at) * limits.requests_per_second, 0) + requests
        self._spent_at = now
        return self._spent <= limits.request_burst

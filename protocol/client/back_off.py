"""How long a client waits before each attempt to resume, and when it gives up."""

import random

RESUME_FOR_S = 300
FIRST_RETRY_S = 0.25
LONGEST_RETRY_S = 4.0
LASTING_S = 5  # a connection that ends sooner counts as one more failed attempt


class BackOff:
    def __init__(self) -> None:
        self._connected_at: float | None = None
        self._failing_since: float | None = None
        self._retry_s = FIRST_RETRY_S

    def connected(self, now: float) -> None:
        self._connected_at = now

    def next_wait_s(self, now: float) -> float | None:
        """Return the wait after a lost connection or a failed attempt, or None to give up."""
        lasted = self._connected_at is not None and now - self._connected_at >= LASTING_S
        self._connected_at = None
        if lasted or self._failing_since is None:
            self._failing_since, self._retry_s = now, FIRST_RETRY_S
        if now - self._failing_since >= RESUME_FOR_S:
            return None
        # Jitter keeps a crowd that lost one server from coming back in the same instant.
        wait_s = self._retry_s * random.uniform(0.5, 1)
        self._retry_s = min(self._retry_s * 2, LONGEST_RETRY_S)
        return wait_s

"""Warnings that any stranger can cause. Each kind is logged once a minute at most, so the log stays small."""

import logging
from collections import Counter

from minepot.runtime.clock import Clock

QUIET_S = 60

log = logging.getLogger(__name__)


class RareWarnings:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._last: dict[str, tuple[float, str]] = {}  # by kind: when it was logged, and its text
        self._left_out: Counter[str] = Counter()

    def warn(self, kind: str, text: str) -> None:
        now = self._clock.seconds()
        if kind in self._last and now < self._last[kind][0] + QUIET_S:
            self._left_out[kind] += 1
            return
        self._last[kind], left_out = (now, text), self._left_out.pop(kind, 0)
        others = f" ({left_out:,} more of this kind were not logged)" if left_out else ""
        log.warning("%s%s", text, others, extra={"fields": {"event": f"bad_{kind}"}})

    def warn_once(self, kind: str, text: str) -> None:
        """Advice on the set-up is not repeated, unless other advice of its kind has come between."""
        if kind not in self._last or self._last[kind][1] != text:
            self.warn(kind, text)

"""What a server has done since it started, and how it reports a fault of its own."""

import logging
from collections import Counter
from contextlib import suppress

log = logging.getLogger("minepot.server")


class Counts:
    def __init__(self) -> None:
        self.picks = 0
        self.faults = 0
        self.refusals: Counter[str] = Counter()
        self.byes: Counter[str] = Counter()

    def count_pick(self) -> None:
        self.picks += 1

    def count_fault(self) -> None:
        self.faults += 1

    def count_refusal(self, code: str) -> None:
        self.refusals[code] += 1

    def count_bye(self, code: str) -> None:
        self.byes[code] += 1


def log_fault(message: str) -> None:
    """Log the exception that is being handled. The fault may lie in logging itself."""
    with suppress(Exception):
        log.exception("%s", message, extra={"fields": {"event": "fault"}})

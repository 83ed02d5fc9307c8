"""What a server has done since it started, and how it reports a fault of its own."""

import logging
from collections import Counter
from contextlib import suppress

from attrs import Factory, define

log = logging.getLogger("minepot.server")


@define
class Counts:
    picks: int = 0
    faults: int = 0
    refusals: Counter[str] = Factory(Counter)  # by code
    byes: Counter[str] = Factory(Counter)


def log_fault(message: str) -> None:
    """Log the exception that is being handled. The fault may lie in logging itself."""
    with suppress(Exception):
        log.exception("%s", message, extra={"fields": {"event": "fault"}})

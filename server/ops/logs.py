"""Sends the server's log, and Twisted's warnings, to standard error as text or JSON."""

import json
import logging
from datetime import UTC, datetime
from typing import Literal

from twisted.logger import LogEvent, LogLevel, eventAsText, globalLogBeginner

LogFormat = Literal["text", "json"]

_TWISTED_LEVELS = {
    LogLevel.warn: logging.WARNING,
    LogLevel.error: logging.ERROR,
    LogLevel.critical: logging.ERROR,
}


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            entry["traceback"] = self.formatException(record.exc_info)
        return json.dumps(entry)


def start_logging(log_format: LogFormat) -> None:
    handler = logging.StreamHandler()
    text = logging.Formatter("%(asctime)s %(levelname)-7s %(message)s", "%Y-%m-%d %H:%M:%S")
    handler.setFormatter(_JsonFormatter() if log_format == "json" else text)
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    globalLogBeginner.beginLoggingTo([_pass_on], redirectStandardIO=False)  # type: ignore[list-item]


def _pass_on(event: LogEvent) -> None:
    if level := _TWISTED_LEVELS.get(event["log_level"]):
        logging.getLogger("twisted").log(
            level, eventAsText(event, includeTimestamp=False, includeSystem=False)
        )

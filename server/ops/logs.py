"""The server's log and Twisted's warnings go to standard error as text or JSON, without ever waiting."""

import json
import logging
import os
import stat
import sys
import threading
from contextlib import suppress
from datetime import UTC, datetime
from io import RawIOBase
from queue import Full, Queue
from typing import Literal

from twisted.logger import LogEvent, LogLevel, eventAsText, globalLogBeginner

LogFormat = Literal["text", "json"]

WAITING_LINES = 2_000
LAST_LINES_WAIT_S = 1  # at exit

_TWISTED_LEVELS = {
    LogLevel.warn: logging.WARNING,
    LogLevel.error: logging.ERROR,
    LogLevel.critical: logging.ERROR,
}


def as_event(event: str, **fields: object) -> dict[str, object]:
    """Return the `extra` of a log call, for a line that has these fields in a JSON log."""
    return {"fields": {"event": event, **fields}}


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            "event": "other",
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            entry["traceback"] = self.formatException(record.exc_info)
        return json.dumps(entry)


class LogWriter(logging.Handler):
    """The writer drops and counts the lines that `stream` does not take.

    A pipe or a terminal can block for ever, so a thread writes to it. A file is written at once, so that a
    crash loses none of its lines. The stream is unbuffered, since a buffer's lock would hold up the exit.
    """

    def __init__(self, stream: RawIOBase) -> None:
        super().__init__()
        self._stream = stream
        self._overflowed = 0
        self._refused = 0  # apart, as the thread counts these
        self._reported = 0
        self._waiting: Queue[str | threading.Event] | None = None
        if not stat.S_ISREG(os.fstat(stream.fileno()).st_mode):
            self._waiting = Queue(WAITING_LINES)
            threading.Thread(target=self._write_for_ever, args=(self._waiting,), daemon=True).start()

    @property
    def dropped(self) -> int:
        return self._overflowed + self._refused

    def emit(self, record: logging.LogRecord) -> None:
        line = self.format(record)
        if self._waiting is None:
            self._write([line])
            return
        try:
            self._waiting.put_nowait(line)
        except Full:
            self._overflowed += 1

    def flush(self) -> None:
        """`logging` calls this at exit."""
        if self._waiting:
            written = threading.Event()
            with suppress(Full):
                self._waiting.put(written, timeout=LAST_LINES_WAIT_S)
                written.wait(LAST_LINES_WAIT_S)

    def _write_for_ever(self, waiting: Queue[str | threading.Event]) -> None:
        while True:
            # All at once, since each write may then wait for the busy reactor to give up the interpreter.
            batch = [waiting.get()]
            batch += [waiting.get() for _ in range(waiting.qsize())]
            self._write([item for item in batch if isinstance(item, str)])
            for item in batch:
                if isinstance(item, threading.Event):
                    item.set()

    def _write(self, lines: list[str]) -> None:
        if not self._took(lines):
            self._refused += len(lines)
        elif (missed := self.dropped - self._reported) and self._took([self._gap_line(missed)]):
            self._reported += missed

    def _took(self, lines: list[str]) -> bool:
        unwritten = "".join([line + os.linesep for line in lines]).encode(errors="backslashreplace")
        with suppress(OSError):
            while unwritten and (written := self._stream.write(unwritten)):
                unwritten = unwritten[written:]
        return not unwritten

    def _gap_line(self, missed: int) -> str:
        message = f"{missed} log lines were dropped, because standard error did not take them"
        entry = {"msg": message, "levelname": "WARNING", **as_event("log_lines_dropped", count=missed)}
        return self.format(logging.makeLogRecord(entry))


def start_logging(log_format: LogFormat) -> LogWriter:
    target = sys.stderr.fileno() if sys.stderr else os.open(os.devnull, os.O_WRONLY)
    writer = LogWriter(open(target, "wb", buffering=0, closefd=False))  # noqa: SIM115
    text = logging.Formatter("%(asctime)s %(levelname)-7s %(message)s", "%Y-%m-%d %H:%M:%S")
    writer.setFormatter(_JsonFormatter() if log_format == "json" else text)
    logging.basicConfig(level=logging.INFO, handlers=[writer])
    globalLogBeginner.beginLoggingTo([_pass_on], redirectStandardIO=False)  # type: ignore[list-item]
    return writer


def _pass_on(event: LogEvent) -> None:
    if level := _TWISTED_LEVELS.get(event["log_level"]):
        logging.getLogger("twisted").log(
            level, eventAsText(event, includeTimestamp=False, includeSystem=False)
        )

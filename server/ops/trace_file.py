"""The file of `serve --trace`. A thread writes it, and what a slow disk cannot take in time is dropped."""

import logging
import os
import stat
import threading
from pathlib import Path
from queue import SimpleQueue

import orjson

from minepot.runtime.output_files import check_output

from ..net.trace import now
from .config_file import OptionsError
from .logs import LAST_LINES_WAIT_S, as_event

WAITING_BYTES = 16 * 1024 * 1024
MOST_BYTES = 1024**3  # of the file, so that a forgotten trace cannot fill the disk

log = logging.getLogger(__name__)


class TraceFile:
    """It adds to the file, so that a restart does not erase what led to it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            check_output(path)
            # For reading too, or opening a named pipe would wait for its reader.
            descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600)
            self._file = os.fdopen(descriptor, "wb")
            found = os.fstat(descriptor)
            if stat.S_ISREG(found.st_mode):
                path.chmod(0o600)
        except OSError as error:
            raise OptionsError(f"Cannot write the trace to {path}: {error.strerror}.") from None
        self._queued = self._written = found.st_size  # each has one thread that changes it
        self._dropped = 0
        self._ended = False
        self._lines: SimpleQueue[bytes | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._write_all, daemon=True)
        self._thread.start()

    def write(self, line: bytes) -> None:
        if self._ended:
            return
        if self._queued + len(line) > MOST_BYTES:
            self._end(f"it has reached {MOST_BYTES:,} bytes")
        elif self._queued + len(line) > self._written + WAITING_BYTES:
            self._dropped += 1
        else:
            self._note_the_gap()
            self._put(line)

    def close(self) -> None:
        self._note_the_gap()
        self._lines.put(None)
        self._thread.join(LAST_LINES_WAIT_S)

    def _note_the_gap(self) -> None:
        if self._dropped:
            self._put(orjson.dumps({"time": now(), "dropped": self._dropped}) + b"\n")
            self._dropped = 0

    def _put(self, line: bytes) -> None:
        self._queued += len(line)
        self._lines.put(line)

    def _write_all(self) -> None:
        try:
            with self._file:
                while (line := self._lines.get()) is not None:
                    self._written += self._file.write(line)
                    if self._lines.empty():
                        self._file.flush()
        except OSError as error:
            self._end(str(error.strerror))

    def _end(self, why: str) -> None:
        self._ended = True
        log.warning("the trace in %s has ended: %s", self._path, why, extra=as_event("trace_ended"))

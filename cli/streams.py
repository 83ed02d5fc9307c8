"""Makes the standard streams behave alike on every system."""

import errno
import io
import os
import sys
from typing import Any


class _WindowsPipe(io.FileIO):
    """There, a write that nobody will read fails as an invalid argument."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
            raise


def prepare_streams() -> None:
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())  # a closed one reads as empty
    if sys.platform == "win32":
        # A pipe or a file would get the ANSI code page, which cannot hold every name.
        original = sys.__stdout__
        if original and original is sys.stdout and not original.isatty():
            pipe = _WindowsPipe(original.fileno(), "w", closefd=False)
            sys.stdout = io.TextIOWrapper(io.BufferedWriter(pipe), "utf-8", line_buffering=True)
        if isinstance(sys.stderr, io.TextIOWrapper):
            sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Chinese nickname must not crash a legacy terminal

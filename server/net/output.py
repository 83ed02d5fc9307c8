"""A connection's unsent lines."""

import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from twisted.internet.interfaces import IPushProducer
from zope.interface import implementer

# Twisted copies what it is handed, and takes any amount. So lines wait here, where a broadcast is one
# object shared by the whole room, and are handed over a slice at a time while the transport asks for more.
_SLICE_BYTES = 16 * 1024


@implementer(IPushProducer)
class Output:
    """While anything is left over, `on_backlog` is told after each flush how much has outlasted two."""

    __slots__ = ("_closing", "_left_over", "_on_backlog", "_parts", "_paused", "_transport", "size")

    def __init__(self, transport: Any, on_backlog: Callable[[int], None]) -> None:
        self.size = 0
        self._transport = transport
        self._on_backlog = on_backlog
        self._parts: list[bytes | memoryview] = []
        self._left_over = 0  # by the last flush
        self._paused = False
        self._closing = False
        transport.registerProducer(self, True)
        self._bottom_transport().bufferSize = _SLICE_BYTES  # past this it pauses us, so it holds two slices

    def limit_kernel_buffer(self, size: int) -> None:
        asked = size // 2 if sys.platform == "linux" else size  # Linux doubles it
        with suppress(AttributeError, OSError):  # a transport in memory has no socket
            self._bottom_transport().getHandle().setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, asked)

    def _bottom_transport(self) -> Any:
        """The socket lies under the wrappers for TLS and proxies."""
        transport = self._transport
        while hasattr(transport, "transport"):
            transport = transport.transport
        return transport

    def add(self, data: bytes, tail: bytes = b"") -> None:
        self._parts.append(data)
        self.size += len(data)
        if tail:
            self.add(tail)

    def flush(self) -> None:
        while self.size and not self._paused:
            self._transport.write(self._take_slice())
        if self.size or self._left_over:
            stuck, self._left_over = min(self._left_over, self.size), self.size
            self._on_backlog(stuck)

    def flush_and_close(self) -> None:
        self._closing = True
        self._drain()

    def pauseProducing(self) -> None:
        self._paused = True

    def resumeProducing(self) -> None:
        self._paused = False
        self._drain()

    def stopProducing(self) -> None:
        self._paused, self._closing, self.size = True, False, 0
        self._parts.clear()
        self._on_backlog = lambda stuck_bytes: None  # or a cycle would keep us and our connection in memory

    def _drain(self) -> None:
        while self.size and not self._paused:
            self._transport.write(self._take_slice())
        if self.size:
            return
        self.flush()  # to report that the backlog is gone
        if self._closing:
            self._closing = False
            self._transport.unregisterProducer()
            self._transport.loseConnection()

    def _take_slice(self) -> bytes:
        parts = self._parts
        if self.size <= _SLICE_BYTES:
            self._parts, self.size = [], 0
            return b"".join(parts)
        whole, space = 0, _SLICE_BYTES
        while len(parts[whole]) <= space:
            space -= len(parts[whole])
            whole += 1
        cut = memoryview(parts[whole])
        data = b"".join([*parts[:whole], cut[:space]])
        parts[: whole + 1] = [cut[space:]]
        self.size -= _SLICE_BYTES
        return data

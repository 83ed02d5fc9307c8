"""A connection's unsent lines."""

from collections import deque
from typing import Any

from twisted.internet.interfaces import IPushProducer
from zope.interface import implementer

# Twisted copies what it is handed, and takes any amount. So lines wait here, where a broadcast is one
# object shared by the whole room, and are handed over a slice at a time while the transport asks for more.
_SLICE_BYTES = 16 * 1024


@implementer(IPushProducer)
class Output:
    __slots__ = ("_closing", "_parts", "_paused", "_transport", "size", "stuck")

    def __init__(self, transport: Any) -> None:
        self.size = 0
        self.stuck = 0  # what the last flush had to leave
        self._transport = transport
        self._parts: deque[bytes | memoryview] = deque()
        self._paused = False
        self._closing = False
        transport.registerProducer(self, True)
        while hasattr(transport, "transport"):  # the socket lies under the wrappers for TLS and proxies
            transport = transport.transport
        transport.bufferSize = _SLICE_BYTES  # past this it pauses us, so it holds two slices at most

    def add(self, data: bytes) -> None:
        self._parts.append(data)
        self.size += len(data)

    def flush(self) -> None:
        while self.size and not self._paused:
            self._transport.write(self._take_slice())
        self.stuck = self.size
        if self._closing and not self.size:
            self._closing = False
            self._transport.unregisterProducer()
            self._transport.loseConnection()

    def flush_and_close(self) -> None:
        self._closing = True
        self.flush()

    def pauseProducing(self) -> None:
        self._paused = True

    def resumeProducing(self) -> None:
        self._paused = False
        self.flush()

    def stopProducing(self) -> None:
        self._paused, self._closing, self.size = True, False, 0
        self._parts.clear()

    def _take_slice(self) -> bytes:
        parts = self._parts
        if self.size <= _SLICE_BYTES:
            data = b"".join(parts)
            parts.clear()
        else:
            taken, space = [], _SLICE_BYTES
            while space:
                part = memoryview(parts.popleft())
                if len(part) > space:
                    parts.appendleft(part[space:])
                taken.append(part[:space])
                space -= len(taken[-1])
            data = b"".join(taken)
        self.size -= len(data)
        return data

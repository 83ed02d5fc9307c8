"""Just enough of a WebSocket client for the driver, which must cost less than the server does."""

from collections.abc import Callable

TEXT, BINARY, CLOSE, PING, PONG = 0x81, 0x82, 0x88, 0x89, 0x8A  # a final frame's first byte


def upgrade_request(path: str) -> bytes:
    return (
        f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
        "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: bWluZXBvdCBiZW5jaG1hcg==\r\n\r\n"
    ).encode()


def frame(kind: int, payload: bytes) -> bytes:
    """Return a frame that is masked with zeros."""
    size = len(payload)
    head = bytes([kind, 0x80 | size]) if size < 126 else bytes([kind, 0x80 | 126]) + size.to_bytes(2)
    return head + b"\0\0\0\0" + payload


class FrameReader:
    """This skips the answer to the upgrade, and then hands on each frame's first byte and payload."""

    def __init__(self, on_frame: Callable[[int, bytes], None]) -> None:
        self._on_frame = on_frame
        self._unfinished = b""
        self._upgraded = False

    def feed(self, data: bytes) -> None:
        data, start = self._unfinished + data, 0
        if not self._upgraded and b"\r\n\r\n" in data:
            self._upgraded, start = True, data.index(b"\r\n\r\n") + 4
        end = len(data)
        while self._upgraded and start + 2 <= end:
            size, body = data[start + 1], start + 2
            if size > 125:
                body += 2 if size == 126 else 8
                size = int.from_bytes(data[start + 2 : body])
            if body + size > end:
                break
            self._on_frame(data[start], data[body : body + size])
            start = body + size
        self._unfinished = data[start:]

"""A school arrives at once: each browser loads the page over TLS, from one address, and takes a seat."""

import gzip
import re
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Generator
from contextlib import ExitStack
from pathlib import Path

from OpenSSL import SSL

from benchmarks.server import frames, servers
from benchmarks.server.busy import request
from benchmarks.server.loop import Loop, connect
from benchmarks.server.measure import Options, say
from benchmarks.server.probes import QUIET_ADDRESS
from benchmarks.server.results import Figure, Finding
from minepot.runtime.reactors import raise_open_file_limit

PUPILS = 250

_FILES = re.compile(r'(?:src|href)="(assets/[^"]+)"')
_LENGTH = re.compile(rb"HTTP/1.1 200 .*?Content-Length: (\d+).*?\r\n\r\n", re.DOTALL)
_JOIN = frames.upgrade_request("/class") + frames.frame(frames.TEXT, request("join", version=1))

# A browser yields the requests that it makes together, and is sent their answers.
Browser = Generator[list[bytes], list[bytes], None]


def arrival(options: Options) -> list[Finding]:
    return arrive(PUPILS)


def arrive(pupils: int) -> list[Finding]:
    raise_open_file_limit()
    with (
        tempfile.TemporaryDirectory() as folder,
        servers.running(servers.public_minepot(Path(folder), tls=True)) as server,
        ExitStack() as sockets,
    ):
        school, server_s, driver_s = _School(server.port, sockets), server.cpu_s(), time.process_time()
        for _ in range(pupils):
            school.loop.later(0, school.open_a_browser)
        school.loop.run_until(lambda: school.finished + len(school.failures) >= pupils, "the school")
        server_s, driver_s = server.cpu_s() - server_s, time.process_time() - driver_s
        say(f"    CPU: server {server_s:.1f} s, driver {driver_s:.1f} s")
        say(f"    failures: {dict(Counter(school.failures.values()))}")
        return [
            Figure("until the last is seated", "s", school.last_seated_s, limit=10),
            Figure("browsers that lost a file or a seat", "", len(school.failures), limit=0),
            Figure("CPU per browser", "ms", server_s / pupils * 1000),
        ]


class _School:
    def __init__(self, port: int, sockets: ExitStack) -> None:
        self.loop = Loop()
        self.finished = 0
        self.failures: dict[Browser, str] = {}
        self.last_seated_s = 0.0
        self._port = port
        self._sockets = sockets
        self._tls = SSL.Context(SSL.TLS_CLIENT_METHOD)  # with the `ssl` module the driver was the bottleneck
        self._tls.set_alpn_protos([b"h2", b"http/1.1"])
        self._began = time.monotonic()

    def open_a_browser(self) -> None:
        browser = self._browse()
        self._ask(browser, next(browser))
        self._send(b"", lambda answer: None, lambda error: None)  # a spare socket, which is never used

    def _browse(self) -> Browser:
        (html,) = yield [_get("class")]
        yield [_get(name) for name in _FILES.findall(gzip.decompress(html).decode())]
        yield [_get("assets/rooms.json")]
        yield [_JOIN]
        self.last_seated_s = time.monotonic() - self._began
        yield [_get("assets/invite.json"), _get(f"assets/qr.svg?link=https://127.0.0.1:{self._port}/class")]
        self.finished += 1

    def _ask(self, browser: Browser, requests: list[bytes]) -> None:
        answers: list[bytes] = []

        def answered(answer: bytes) -> None:
            answers.append(answer)
            if len(answers) == len(requests) and (more := _resume(browser, answers)):
                self._ask(browser, more)

        def failed(error: str) -> None:
            self.failures[browser] = error

        for data in requests:
            self._send(data, answered, failed)

    def _send(self, data: bytes, answered: Callable[[bytes], None], failed: Callable[[str], None]) -> None:
        """Make one request on a new connection. A seat's stays open, and goes on being read."""
        connection = self._sockets.enter_context(connect(self._port, QUIET_ADDRESS))
        tls = SSL.Connection(self._tls, connection)
        tls.set_connect_state()
        unsent, received, seated = data, b"", False

        def read() -> None:
            nonlocal unsent, received, seated
            try:
                tls.do_handshake()
                if unsent:
                    unsent = unsent[tls.send(unsent) :]
                piece = tls.recv(16_384)
            except SSL.WantReadError:
                return
            except SSL.Error as error:
                self.loop.close(connection)
                failed(f"{error!r} after {received[-80:]!r}")
                return
            received = piece if seated else received + piece
            if data is _JOIN and not seated and (seated := b'{"type":"welcome"' in received):
                answered(received)
            elif (head := _LENGTH.match(received)) and len(received) == head.end() + int(head[1]):
                self.loop.close(connection)
                answered(received[head.end() :])

        self.loop.watch(connection, read)
        read()


def _resume(browser: Browser, answers: list[bytes]) -> list[bytes] | None:
    try:
        return browser.send(answers)
    except StopIteration:
        return None


def _get(path: str) -> bytes:
    return f"GET /{path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAccept-Encoding: gzip\r\n\r\n".encode()

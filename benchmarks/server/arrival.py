"""A school arrives at once: each browser loads the page over TLS, from one address, and takes a seat."""

import asyncio
import gzip
import re
import tempfile
import time
from collections import Counter
from pathlib import Path

import orjson
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.server import servers
from benchmarks.server.busy import request
from benchmarks.server.loop import tls_context
from benchmarks.server.measure import Options, say
from benchmarks.server.probes import QUIET_ADDRESS
from benchmarks.server.results import Figure, Finding
from minepot.runtime.reactors import raise_open_file_limit

PUPILS = 250
PATIENCE_S = 60

_FILES = re.compile(r'(?:src|href)="(assets/[^"]+)"')


def arrival(options: Options) -> list[Finding]:
    return arrive(PUPILS)


def arrive(pupils: int) -> list[Finding]:
    raise_open_file_limit()
    with (
        tempfile.TemporaryDirectory() as folder,
        servers.running(servers.public_minepot(Path(folder), tls=True)) as server,
    ):
        school, cpu_before_s = _School(server.port), server.cpu_s()
        seated_s = asyncio.run(school.arrive(pupils))
        cpu_s = server.cpu_s() - cpu_before_s
        say(f"    {school.requests / pupils:g} requests each; failures {dict(school.failures)}")
        return [
            Figure("until the last is seated", "s", max(seated_s, default=PATIENCE_S), limit=10),
            Figure("browsers that lost a file or a seat", "", school.failures.total(), limit=0),
            Figure("CPU per browser", "ms", cpu_s / pupils * 1000),
        ]


class _School:
    def __init__(self, port: int) -> None:
        self.failures: Counter[str] = Counter()
        self.requests = 0
        self._port = port
        self._tls = tls_context()

    async def arrive(self, pupils: int) -> list[float]:
        """Return how long each took to be seated. All stay until the last is."""
        began, seated_s, everyone = time.monotonic(), [], asyncio.Barrier(pupils)

        async def pupil() -> None:
            seat = spare = None
            try:
                async with asyncio.timeout(PATIENCE_S):
                    html, (_, spare) = await asyncio.gather(self._get("class"), self._open())
                    await asyncio.gather(*map(self._get, _FILES.findall(html.decode())))
                    await self._get("assets/rooms.json")
                    seat = await self._join()
                    seated_s.append(time.monotonic() - began)
                    await self._get("assets/invite.json")
                    await self._get(f"assets/qr.svg?link=https://127.0.0.1:{self._port}/class")
            except Exception as error:
                self.failures[repr(error)[:80]] += 1
            await everyone.wait()
            for connection in filter(None, (seat, spare)):
                connection.transport.abort()

        await asyncio.gather(*[pupil() for _ in range(pupils)])
        return seated_s

    async def _open(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        return await asyncio.open_connection(
            "127.0.0.1", self._port, ssl=self._tls, local_addr=(QUIET_ADDRESS, 0)
        )

    async def _get(self, path: str) -> bytes:
        self.requests += 1
        reader, writer = await self._open()
        try:
            writer.write(f"GET /{path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAccept-Encoding: gzip\r\n\r\n".encode())
            head = await reader.readuntil(b"\r\n\r\n")
            if not head.startswith(b"HTTP/1.1 200 "):
                raise ConnectionError(head[:12])
            body = await reader.readexactly(int(re.findall(rb"Content-Length: (\d+)", head)[0]))
        finally:
            writer.close()
        return gzip.decompress(body) if b"Content-Encoding: gzip" in head else body

    async def _join(self) -> ClientConnection:
        seat = await connect(
            f"wss://127.0.0.1:{self._port}/class",
            ssl=self._tls,
            local_addr=(QUIET_ADDRESS, 0),
            proxy=None,
            open_timeout=None,
            max_queue=None,
        )
        await seat.send(request("join", version=1).decode())
        if (answer := orjson.loads(await seat.recv()))["type"] != "welcome":
            raise ConnectionError(answer["code"])
        return seat

"""Starts the servers under test, and reads what they have used from the operating system."""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
import trustme
from attrs import evolve, frozen

from benchmarks.server.colyseus_seat import ColyseusSeat
from benchmarks.server.driver import Seat
from benchmarks.server.line_seats import FloorSeat, MinepotSeat, WebSocketSeat
from benchmarks.server.loop import BenchmarkFailed
from minepot.harness.children import minepot_command

_HERE = Path(__file__).parent
_COLYSEUS = _HERE / "colyseus"


@frozen
class Contender:
    name: str
    command: list[str]
    seat_kind: type[Seat]
    stores: bool = False  # it is given a fresh data folder


def minepot(*options: object, stores: bool = True) -> Contender:
    """It stores, as `minepot serve` does when it is typed alone."""
    command = minepot_command("serve", "--host", "127.0.0.1", "--port", 0, *options)
    return Contender("Minepot", command, MinepotSeat, stores)


def public_minepot(folder: Path, *options: object, limits: str = "", tls: bool = False) -> Contender:
    """This one limits loopback as it would any address. Its key is RSA, the dearer kind for a server."""
    config, key = folder / "minepot.toml", folder / "key.pem"
    proxy = 'trusted_proxy = "192.0.2.1"'  # so that loopback is none
    config.write_text(f"{proxy}\n[limits]\nexempt_loopback = false\n{limits}\n", encoding="utf-8")
    if tls:
        issued = trustme.CA().issue_cert("127.0.0.1", key_type=trustme.KeyType.RSA)
        issued.private_key_and_cert_chain_pem.write_to_path(key)
        options += ("--tls-cert", key, "--tls-key", key)
    return minepot("--config", config, *options)


def minepot_over_websocket() -> Contender:
    return evolve(minepot(), seat_kind=WebSocketSeat)


def colyseus(players_per_room: int, patch_ms: int = 0, name: str = "Colyseus") -> Contender:
    """It runs on Bun, where it is faster than on Node. `patch_ms` 0 leaves it at its default of 50."""
    if not shutil.which("npm"):
        raise BenchmarkFailed("Installing Colyseus and Bun needs npm. Install it, or give --minepot-only.")
    bun = _COLYSEUS / "node_modules" / ".bin" / "bun"
    if not bun.exists():
        install = ["npm", "install", "--no-package-lock", "--no-audit", "--no-fund", "--loglevel=error"]
        if subprocess.run(install, cwd=_COLYSEUS, stdout=sys.stderr).returncode:
            raise BenchmarkFailed("npm install failed")
    command = [str(bun), str(_COLYSEUS / "server.js"), str(players_per_room), str(patch_ms)]
    return Contender(name, ["env", "NODE_ENV=production", *command], ColyseusSeat)


def floor() -> Contender:
    return Contender("Twisted floor", [sys.executable, "-P", str(_HERE / "floor.py")], FloorSeat)


@frozen
class RunningServer:
    process: psutil.Process
    port: int
    data: Path

    def cpu_s(self) -> float:
        """Return the user and system time of every thread and child."""
        return sum(sum(process.cpu_times()[:4]) for process in self._family())

    def memory_bytes(self) -> int:
        return sum(process.memory_info().rss for process in self._family())

    def peak_memory_bytes(self) -> int:
        """Return the kernel's high-water mark, which sampling could miss."""
        statuses = [Path(f"/proc/{process.pid}/status").read_text() for process in self._family()]
        return sum(int(kib) * 1024 for status in statuses for kib in re.findall(r"VmHWM:\s*(\d+)", status))

    def _family(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]


@contextmanager
def running(contender: Contender) -> Iterator[RunningServer]:
    with (
        tempfile.TemporaryFile("a+") as log,
        tempfile.TemporaryDirectory() as data,
        subprocess.Popen(
            contender.command + ["--data", data] * contender.stores,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
        ) as process,
    ):
        try:
            assert process.stdout
            if not (port := process.stdout.readline().rpartition(":")[2].strip()).isdigit():
                raise BenchmarkFailed("it did not start")
            yield RunningServer(psutil.Process(process.pid), int(port), Path(data))
            log.seek(0)
            if trouble := re.search(r"(Traceback|Error|overflow).{0,2000}", log.read(), re.DOTALL):
                raise BenchmarkFailed(f"it logged: {trouble[0]}")
        except (BenchmarkFailed, OSError, psutil.Error) as error:
            log.seek(0)
            last_words = "".join(log.readlines()[-5:])
            raise BenchmarkFailed(f"{contender.name}: {error}\n{last_words}".strip()) from None
        finally:
            process.kill()

"""Seats are kept on disk, so that a window that was killed can have its seat back.

A window holds a lock for as long as it sits in a seat. The system frees the lock however the window ends,
so a saved seat whose lock is free belongs to nobody.
"""

import secrets
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import asdict, field, frozen
from filelock import FileLock, Timeout

from minepot.protocol import Address
from minepot.protocol.settings import RANGES
from minepot.runtime.home import data_folder

from .user_files import JsonFile

KEPT_S = RANGES["match_ms"][1] / 1000  # a seat outlives its window by one match at most


@frozen
class SavedSeat:
    address: Address
    name: str
    spectator: bool
    token: str = field(repr=False)
    locked: bool = False  # whether the room had a password
    key: str | None = field(default=None, repr=False)  # of its member


class SeatClaim:
    """A claim is one window's hold on one seat file. Its methods raise `OSError` if the disk fails."""

    def __init__(self, key: str | None = None) -> None:
        self._path = _folder() / f"{key or secrets.token_hex(8)}.json"
        self._file = JsonFile(self._path, 1, _parse, _unparse, on_damaged=lambda damaged: None)
        self._lock = FileLock(self._path.with_suffix(".held"), blocking=False)

    def take(self) -> SavedSeat | None:
        """Hold the saved seat and return it. Return None if it is gone, or another window has it."""
        try:
            self._lock.acquire()
        except Timeout:
            return None
        seat = self._file.load()
        if seat and time.time() - self._path.stat().st_mtime < KEPT_S:
            return seat
        self.forget()
        return None

    def save(self, seat: SavedSeat) -> None:
        _folder().mkdir(0o700, parents=True, exist_ok=True)  # a token is a secret
        self._lock.acquire()
        self._file.update(lambda _: seat)

    def release(self) -> None:
        """Leave the seat for a later window."""
        self._lock.release(force=True)

    def forget(self) -> None:
        self._path.unlink(missing_ok=True)
        self.release()
        for leftover in _folder().glob(f"{self._path.stem}.*"):
            leftover.unlink(missing_ok=True)


def take_abandoned_seat(address: Address | None = None) -> tuple[SeatClaim, SavedSeat] | None:
    """Take the latest seat that no window holds, in any room or in the one at `address`."""
    with suppress(OSError):  # then there is just nothing to offer
        for path in sorted(_folder().glob("*.json"), key=lambda path: -path.stat().st_mtime):
            claim = SeatClaim(path.stem)
            if (seat := claim.take()) and address in (None, seat.address):
                return claim, seat
            claim.release()
    return None


def _folder() -> Path:
    return data_folder() / "seats"


def _parse(fields: dict[str, Any]) -> SavedSeat | None:
    if not fields:
        return None
    address = Address.parse(fields["address"])
    locked, key = bool(fields.get("locked")), str(fields.get("key") or "") or None
    return SavedSeat(
        address, str(fields["name"]), bool(fields["spectator"]), str(fields["token"]), locked, key
    )


def _unparse(seat: SavedSeat | None) -> dict[str, Any]:
    assert seat
    return asdict(seat) | {"address": str(seat.address)}

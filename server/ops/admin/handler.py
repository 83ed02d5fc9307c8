"""The handler carries out the operator's instructions, and logs each of them."""

import logging
import math
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from ipaddress import ip_network
from typing import Any

from attrs import asdict

from minepot.protocol.codes import Refusal
from minepot.protocol.events import Bye, Notice
from minepot.protocol.names import name_key, printable

from ...addresses import Network, is_within
from ...counts import log_fault
from ...live.live_room import LiveRoom
from ...room.seats import Seat
from ...service import Service
from ...sessions.bans import explain_ban
from ..draining import Drain
from ..logs import as_event
from ..values import parse_ban_target, short_range
from . import lists
from .messages import Command, Instruction, Reply, Row

log = logging.getLogger("minepot.admin")


class _Absent(Exception):
    pass


class AdminHandler:
    """`reload` returns what it did, or raises ValueError with the reason why it did nothing."""

    def __init__(self, service: Service, drain: Drain, reload: Callable[[], str]) -> None:
        self._service = service
        self._rooms = service.rooms
        self._bans = service.bans
        self._drain = drain
        self._handlers: dict[Command, Callable[[Instruction], str | list[Row]]] = {
            "rooms": lambda instruction: [lists.room_row(live) for live in self._rooms.values()],
            "who": self._who,
            "bans": lambda instruction: [lists.ban_row(ban) for ban in self._bans.all()],
            "kick": self._kick,
            "host": self._appoint,
            "close": self._close,
            "ban": self._ban,
            "unban": self._unban,
            "say": self._say,
            "drain": self._start_draining,
            "cancel_drain": self._cancel_drain,
            "reload": lambda instruction: reload(),
            "backup": self._allow_backup,
        }

    def carry_out(self, instruction: Instruction) -> Reply:
        try:
            result = self._handlers[instruction.command](instruction)
            reply = Reply("done", result) if isinstance(result, str) else Reply("done", rows=tuple(result))
        except _Absent as absent:
            reply = Reply("absent", str(absent))
        except Refusal as refusal:
            reply = Reply("failed", refusal.message)
        except ValueError as error:
            reply = Reply("failed", str(error))
        except Exception:
            log_fault(f"admin: a fault in {instruction.command}")
            reply = Reply("failed", "A fault in the server stopped that. Its log has the traceback.")
        _log_instruction(instruction, reply)
        return reply

    def _who(self, instruction: Instruction) -> list[Row]:
        rooms = self._rooms_meant(instruction)
        return [lists.seat_row(live, seat) for live in rooms for seat in lists.present_seats(live)]

    def _kick(self, instruction: Instruction) -> str:
        live, seat = self._find_seat(instruction)
        _unseat(live, seat, Bye("kicked", "The operator removed you from the room."))
        return f"Kicked {_named(seat)} from {instruction.room}."

    def _appoint(self, instruction: Instruction) -> str:
        live, seat = self._find_seat(instruction)
        live.run(lambda room, now_ms: room.appoint(seat.id, now_ms))
        if not seat.connected:
            return f"{_named(seat)} is offline, and will be the host of {instruction.room} on coming back."
        return f"{_named(seat)} is now the host of {instruction.room}."

    def _close(self, instruction: Instruction) -> str:
        live = self._find_room(instruction)
        live.run(lambda room, now_ms: room.close("The operator has closed this room.", now_ms))
        if instruction.room in self._rooms:
            return f"Closed {instruction.room}. It is a standing room, so it has opened again, empty."
        return f"Closed {instruction.room}."

    def _ban(self, instruction: Instruction) -> str:
        network = _ranges_meant(instruction)[0]
        until = math.ceil(time.time() + instruction.duration_ms / 1000) if instruction.duration_ms else None
        ban = self._bans.add(network, until, instruction.text)
        unseated = 0
        for live in list(self._rooms.values()):
            for seat in lists.present_seats(live):
                if seat.address and is_within(seat.address, (network,)):
                    with suppress(Refusal):  # its time ran out meanwhile
                        _unseat(live, seat, Bye("banned", explain_ban(ban), ban.until))
                        unseated += 1
        term = f"until {lists.iso_time(until)}" if until else "for good"
        done = f"Banned {short_range(ban.network)} {term}, and removed {_counted(unseated, 'seat', 'seats')}."
        return done + self._storage_warning()

    def _unban(self, instruction: Instruction) -> str:
        meant = _ranges_meant(instruction)
        lifted = [short_range(str(network)) for network in meant if self._bans.remove(network)]
        shown = " and ".join(lifted) or instruction.address
        banned = (ip_network(ban.network) for ban in self._bans.all())
        wider = (each for each in banned if each.prefixlen < meant[0].prefixlen)
        if other := next((each for each in wider if meant[0].network_address in each), None):
            if not lifted:
                raise ValueError(f"{shown} is banned only as part of {other}. Unban that range.")
            return f"Unbanned {shown}, but the ban of {other} still covers it."
        if not lifted:
            raise _Absent(f"{shown} is not banned. See the list with: bans")
        return f"Unbanned {shown}.{self._storage_warning()}"

    def _say(self, instruction: Instruction) -> str:
        notice, told = Notice(instruction.text or ""), 0
        for live in self._rooms_meant(instruction):
            live.run(lambda room, now_ms: room.say(notice))
            told += sum(not seat.in_server for seat in live.state.seats.online if live.occupant_of(seat))
        if not told:
            return "Nobody is connected, so nobody saw the notice. It is not kept: send it again later."
        return f"Sent the notice to {_counted(told, 'player or spectator', 'players and spectators')}."

    def _start_draining(self, instruction: Instruction) -> str:
        self._drain.start(None if instruction.duration_ms is None else instruction.duration_ms / 1000)
        if not (left := self._drain.matches_left):
            return "No match is running, so the server exits now."
        latest = "" if self._drain.seconds_left == math.inf else f", or in {self._drain.seconds_left:,.0f} s"
        return (
            f"No new match can start. The server exits after {_counted(left, 'match ends', 'matches end')}"
            f"{latest}. To call this off: drain --cancel"
        )

    def _cancel_drain(self, instruction: Instruction) -> str:
        if not self._drain.cancel():
            raise _Absent("The server is not draining, so there is nothing to call off.")
        return "The drain is called off, and matches can start again."

    def _allow_backup(self, instruction: Instruction) -> str:
        """The operator's process makes the copy, so that the game does not wait for it."""
        return self._storage_warning().strip()

    def _storage_warning(self) -> str:
        store = self._service.store
        return (
            " Storage is failing, so the latest changes are not on disk." if store and store.failing else ""
        )

    def _rooms_meant(self, instruction: Instruction) -> Iterable[LiveRoom]:
        return list(self._rooms.values()) if instruction.room is None else [self._find_room(instruction)]

    def _find_room(self, instruction: Instruction) -> LiveRoom:
        if instruction.room is None or instruction.room not in self._rooms:
            raise _Absent(f"No room is called {instruction.room}. See the list with: rooms")
        return self._rooms[instruction.room]

    def _find_seat(self, instruction: Instruction) -> tuple[LiveRoom, Seat]:
        """`#7` is always an id. A bare `7` may be a name too."""
        live, written = self._find_room(instruction), (instruction.player or "").strip()
        seats = lists.present_seats(live)
        found = [seat for seat in seats if written == f"#{seat.id}"]
        if not found:
            key = name_key(written)
            found = [seat for seat in seats if written == str(seat.id) or key == name_key(seat.name)]
        if not found:
            raise _Absent(
                f"Nobody in {instruction.room} has the name or id {written!r}. See: who {instruction.room}"
            )
        if len(found) > 1:
            choices = " or ".join(f"'#{seat.id}' for {seat.name}" for seat in found)
            raise ValueError(f"{written!r} could mean more than one player. Write {choices}.")
        return live, found[0]


def _unseat(live: LiveRoom, seat: Seat, bye: Bye) -> None:
    live.run(lambda room, now_ms: room.kick(seat.id, bye, now_ms))


def _ranges_meant(instruction: Instruction) -> list[Network]:
    """Return the range to ban, and any other that `unban` lifts too. One home can use a whole IPv6 /64."""
    target = parse_ban_target(instruction.address or "")
    network = ip_network(target)
    if network.version == 4 or "/" in target or network.is_loopback:
        return [network]
    return [network.supernet(new_prefix=64), network]


def _counted(number: int, one: str, several: str) -> str:
    return f"{number:,} {one if number == 1 else several}"


def _named(seat: Seat) -> str:
    return f"{seat.name} (#{seat.id})"


def _log_instruction(instruction: Instruction, reply: Reply) -> None:
    given: dict[str, Any] = {name: value for name, value in asdict(instruction).items() if value is not None}
    words = " ".join(f"{name}={value!r}" for name, value in given.items() if name != "command")
    line = f"admin: {instruction.command} {words}".rstrip() + f": {reply.message or reply.outcome}"
    log.info("%s", printable(line), extra=as_event("admin", outcome=reply.outcome, **given))

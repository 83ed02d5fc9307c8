"""Carries out the operator's orders, and logs each of them."""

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
from ..values import parse_ip_range, short_range
from . import lists
from .messages import Command, Order, Reply, Row

log = logging.getLogger("minepot.admin")


class _Absent(Exception):
    pass


class Orders:
    """`reload` returns what it did, or raises ValueError with the reason why it did nothing."""

    def __init__(self, service: Service, drain: Drain, reload: Callable[[], str]) -> None:
        self._service = service
        self._rooms = service.rooms
        self._bans = service.bans
        self._drain = drain
        self._handlers: dict[Command, Callable[[Order], str | list[Row]]] = {
            "rooms": lambda order: [lists.room_row(live) for live in self._rooms.values()],
            "who": self._who,
            "bans": lambda order: [lists.ban_row(ban) for ban in self._bans.all()],
            "kick": self._kick,
            "host": self._appoint,
            "close": self._close,
            "ban": self._ban,
            "unban": self._unban,
            "say": self._say,
            "drain": self._start_draining,
            "reload": lambda order: reload(),
            "backup": self._allow_backup,
        }

    def carry_out(self, order: Order) -> Reply:
        try:
            result = self._handlers[order.command](order)
            reply = Reply("done", result) if isinstance(result, str) else Reply("done", rows=tuple(result))
        except _Absent as absent:
            reply = Reply("absent", str(absent))
        except Refusal as refusal:
            reply = Reply("failed", refusal.message)
        except ValueError as error:
            reply = Reply("failed", str(error))
        except Exception:
            log_fault(f"admin: a fault in {order.command}")
            reply = Reply("failed", "A fault in the server stopped that. Its log has the traceback.")
        _log_order(order, reply)
        return reply

    def _who(self, order: Order) -> list[Row]:
        rooms = self._rooms_meant(order)
        return [lists.seat_row(live, seat) for live in rooms for seat in lists.present_seats(live)]

    def _kick(self, order: Order) -> str:
        live, seat = self._find_seat(order)
        _unseat(live, seat, Bye("kicked", "The operator removed you from the room."))
        return f"Kicked {_named(seat)} from {order.room}."

    def _appoint(self, order: Order) -> str:
        live, seat = self._find_seat(order)
        live.run(lambda room, now_ms: room.appoint(seat.id, now_ms))
        if not seat.connected:
            return f"{_named(seat)} is offline, and will be the host of {order.room} on coming back."
        return f"{_named(seat)} is now the host of {order.room}."

    def _close(self, order: Order) -> str:
        live = self._find_room(order)
        live.run(lambda room, now_ms: room.close("The operator has closed this room.", now_ms))
        if order.room in self._rooms:
            return f"Closed {order.room}. It is a standing room, so it has opened again, empty."
        return f"Closed {order.room}."

    def _ban(self, order: Order) -> str:
        network = _network(order)
        until = math.ceil(time.time() + order.duration_ms / 1000) if order.duration_ms else None
        ban = self._bans.add(network, until, order.text)
        unseated = 0
        for live in list(self._rooms.values()):
            for seat in lists.present_seats(live):
                if seat.address and is_within(seat.address, (network,)):
                    with suppress(Refusal):  # its time ran out meanwhile
                        _unseat(live, seat, Bye("banned", explain_ban(ban)))
                        unseated += 1
        term = f"until {lists.iso_time(until)}" if until else "for good"
        return f"Banned {short_range(ban.network)} {term}. Unseated: {unseated}.{self._storage_warning()}"

    def _unban(self, order: Order) -> str:
        network = _network(order)
        shown, lifted = short_range(str(network)), self._bans.remove(network)
        other = self._bans.against(str(network.network_address))
        if other and ip_network(other.network).prefixlen < network.prefixlen:
            if not lifted:
                raise ValueError(f"{shown} is banned only as part of {other.network}. Unban that range.")
            return f"Unbanned {shown}, but the ban of {other.network} still covers it."
        if not lifted:
            raise _Absent(f"{shown} is not banned. See the list with: bans")
        return f"Unbanned {shown}.{self._storage_warning()}"

    def _say(self, order: Order) -> str:
        notice, told = Notice(order.text or ""), 0
        for live in self._rooms_meant(order):
            live.run(lambda room, now_ms: room.say(notice))
            told += live.state.seats.remote_count
        return f"Told: {told}."

    def _start_draining(self, order: Order) -> str:
        self._drain.start(None if order.duration_ms is None else order.duration_ms / 1000)
        return f"Draining. Matches left: {self._drain.matches_left}."

    def _allow_backup(self, order: Order) -> str:
        """The asker makes the copy, so that the game does not wait for it."""
        return self._storage_warning().strip()

    def _storage_warning(self) -> str:
        store = self._service.store
        return (
            " Storage is failing, so the latest changes are not on disk." if store and store.failing else ""
        )

    def _rooms_meant(self, order: Order) -> Iterable[LiveRoom]:
        return list(self._rooms.values()) if order.room is None else [self._find_room(order)]

    def _find_room(self, order: Order) -> LiveRoom:
        if order.room is None or order.room not in self._rooms:
            raise _Absent(f"No room is called {order.room}. See the list with: rooms")
        return self._rooms[order.room]

    def _find_seat(self, order: Order) -> tuple[LiveRoom, Seat]:
        """`#7` is always an id. A bare `7` may be a name too."""
        live, written = self._find_room(order), (order.player or "").strip()
        seats = lists.present_seats(live)
        found = [seat for seat in seats if written == f"#{seat.id}"]
        if not found:
            key = name_key(written)
            found = [seat for seat in seats if written == str(seat.id) or key == name_key(seat.name)]
        if not found:
            raise _Absent(f"Nobody in {order.room} has the name or id {written!r}. See: who {order.room}")
        if len(found) > 1:
            choices = " or ".join(f"'#{seat.id}' for {seat.name}" for seat in found)
            raise ValueError(f"{written!r} could mean more than one player. Write {choices}.")
        return live, found[0]


def _unseat(live: LiveRoom, seat: Seat, bye: Bye) -> None:
    live.run(lambda room, now_ms: room.kick(seat.id, bye, now_ms))


def _network(order: Order) -> Network:
    return ip_network(parse_ip_range(order.address or ""))


def _named(seat: Seat) -> str:
    return f"{seat.name} (#{seat.id})"


def _log_order(order: Order, reply: Reply) -> None:
    given: dict[str, Any] = {name: value for name, value in asdict(order).items() if value is not None}
    words = " ".join(f"{name}={value!r}" for name, value in given.items() if name != "command")
    line = f"admin: {order.command} {words}".rstrip() + f": {reply.message or reply.outcome}"
    log.info("%s", printable(line), extra=as_event("admin", outcome=reply.outcome, **given))

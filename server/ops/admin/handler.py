"""The handler carries out the operator's instructions, and logs each of them."""

import logging
import math
from collections.abc import Awaitable, Callable, Iterable
from inspect import isawaitable
from typing import Any

from attrs import asdict, evolve
from twisted.internet.defer import Deferred

from minepot.protocol.codes import Refusal
from minepot.protocol.events import Bye, Notice
from minepot.protocol.names import MAIN_ROOM, name_key, printable
from minepot.runtime.plural import counted

from ...counts import log_fault
from ...live.live_room import LiveRoom
from ...room.seats import Seat
from ...service import Service
from ..draining import Drain
from ..host_links import HostLinks
from ..logs import as_event
from . import lists
from .bans import BanCommands
from .messages import Absent, Command, Instruction, Reply, Row

log = logging.getLogger("minepot.admin")


Result = str | list[Row]

_WAIT_FOR_THE_DISK = ("kick", "host", "close", "unlock", "ban", "unban", "backup")


class AdminHandler:
    """`reload` returns what it did, or raises ValueError with the reason why it did nothing."""

    def __init__(
        self,
        service: Service,
        drain: Drain,
        reload: Callable[[], str | Awaitable[str]],
        links: HostLinks | None = None,
    ) -> None:
        self._service = service
        self._rooms = service.rooms
        self._bans = BanCommands(service)
        self._links = links
        self._drain = drain
        self._handlers: dict[Command, Callable[[Instruction], Result | Awaitable[Result]]] = {
            "rooms": lambda instruction: [lists.room_row(live) for live in self._rooms.values()],
            "who": self._who,
            "bans": self._bans.rows,
            "kick": self._kick,
            "host": self._appoint,
            "close": self._close,
            "unlock": self._unlock,
            "link": self._link,
            "renew_key": self._renew_key,
            "ban": self._bans.ban,
            "unban": self._bans.unban,
            "say": self._say,
            "drain": self._start_draining,
            "cancel_drain": self._cancel_drain,
            "reload": lambda instruction: reload(),
            "backup": lambda instruction: "",  # the operator's process makes the copy, so that play goes on
        }

    def carry_out(self, instruction: Instruction) -> Reply:
        """This is for a server on a virtual clock, where no instruction has to wait."""
        replies: list[Reply] = []
        Deferred.fromCoroutine(self._reply_to(instruction)).addCallback(replies.append)
        return replies[0]

    async def answer(self, instruction: Instruction) -> Reply:
        """A change is reported only once it is on the disk, and a backup holds all that came before it."""
        reply, store = await self._reply_to(instruction), self._service.store
        if store and reply.outcome == "done" and instruction.command in _WAIT_FOR_THE_DISK:
            stored: Deferred[None] = Deferred()
            store.when_stored(lambda: stored.callback(None))
            await stored
            if store.failing:
                warning = "Storage is failing, so the latest changes are not on disk."
                return evolve(reply, message=f"{reply.message} {warning}".strip())
        return reply

    async def _reply_to(self, instruction: Instruction) -> Reply:
        try:
            result = self._handlers[instruction.command](instruction)
            result = await result if isawaitable(result) else result
            reply = Reply("done", result) if isinstance(result, str) else Reply("done", rows=tuple(result))
        except Absent as absent:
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
        bye = Bye("kicked", "The operator removed you from the room.")
        live.run(lambda room, now_ms: room.kick(seat.id, bye, now_ms))
        return f"Kicked {_named(seat)} from {instruction.room}."

    def _appoint(self, instruction: Instruction) -> str:
        live, seat = self._find_seat(instruction)
        live.run(lambda room, now_ms: room.appoint(seat.id, now_ms))
        if not seat.connected:
            return f"{_named(seat)} is offline, and will be the host of {instruction.room} on coming back."
        return f"{_named(seat)} is now the host of {instruction.room}."

    def _close(self, instruction: Instruction) -> str:
        live = self._find_or_reopen_room(instruction)
        live.run(lambda room, now_ms: room.close("The operator has closed this room.", now_ms))
        if instruction.room in self._rooms:
            return f"Closed {instruction.room}. It is a standing room, so it has opened again, empty."
        return f"Closed {instruction.room}."

    def _unlock(self, instruction: Instruction) -> str:
        live, config = self._find_or_reopen_room(instruction), self._service.config.now
        standing = config.rooms.get(live.state.name)
        if standing and standing.password:
            live.run(lambda room, now_ms: room.unlock(now_ms, keep_password=True))
            return f"Opened {instruction.room}. Its password is in the configuration: remove it there."
        live.run(lambda room, now_ms: room.unlock(now_ms))
        rest = " The server's own password still applies." if config.password else ""
        return f"Opened {instruction.room}, and it has no password.{rest}"

    def _link(self, instruction: Instruction) -> list[Row]:
        """The link goes in a row, because a reply's message is logged."""
        assert self._links
        link, stored = self._links.link(instruction.room or MAIN_ROOM), self._links.stored
        behind_haproxy = self._service.config.now.proxy_protocol
        return [{"link": link, "key": stored.key, "since": stored.since, "shared": behind_haproxy}]

    async def _renew_key(self, instruction: Instruction) -> list[Row]:
        assert self._links
        await self._links.replace(instruction.key)
        return self._link(instruction)

    def _say(self, instruction: Instruction) -> str:
        notice, told = Notice(instruction.text or ""), 0
        for live in self._rooms_meant(instruction):
            live.run(lambda room, now_ms: room.say(notice))
            told += sum(not seat.in_server for seat in live.state.seats.online if live.occupants.on(seat))
        if not told:
            return "Nobody is connected, so nobody saw the notice. It is not kept: send it again later."
        return f"Sent the notice to {counted(told, 'player or spectator', 'players and spectators')}."

    def _start_draining(self, instruction: Instruction) -> str:
        self._drain.start(None if instruction.duration_ms is None else instruction.duration_ms / 1000)
        if not (left := self._drain.matches_left):
            return "No match is running, so the server exits now."
        latest = "" if self._drain.seconds_left == math.inf else f", or in {self._drain.seconds_left:,.0f} s"
        ending = counted(left, "match ends", "matches end")
        return (
            f"No new match can start. The server exits after {ending}"
            f"{latest}. To call this off: drain --cancel"
        )

    def _cancel_drain(self, instruction: Instruction) -> str:
        if not self._drain.cancel():
            raise Absent("The server is not draining, so there is nothing to call off.")
        return "The drain is called off, and matches can start again."

    def _rooms_meant(self, instruction: Instruction) -> Iterable[LiveRoom]:
        return list(self._rooms.values()) if instruction.room is None else [self._find_room(instruction)]

    def _find_room(self, instruction: Instruction) -> LiveRoom:
        if instruction.room is None or instruction.room not in self._rooms:
            raise Absent(f"No room is called {instruction.room}. See the list with: rooms")
        return self._rooms[instruction.room]

    def _find_or_reopen_room(self, instruction: Instruction) -> LiveRoom:
        return self._rooms.reopen(instruction.room or "") or self._find_room(instruction)

    def _find_seat(self, instruction: Instruction) -> tuple[LiveRoom, Seat]:
        """`#7` is always an id. A bare `7` may be a name too."""
        live, written = self._find_room(instruction), (instruction.player or "").strip()
        seats = lists.present_seats(live)
        found = [seat for seat in seats if written == f"#{seat.id}"]
        if not found:
            key = name_key(written)
            found = [seat for seat in seats if written == str(seat.id) or key == name_key(seat.name)]
        if not found:
            raise Absent(
                f"Nobody in {instruction.room} has the name or id {written!r}. See: who {instruction.room}"
            )
        if len(found) > 1:
            choices = " or ".join(f"'#{seat.id}' for {seat.name}" for seat in found)
            raise ValueError(f"{written!r} could mean more than one player. Write {choices}.")
        return live, found[0]


def _named(seat: Seat) -> str:
    return f"{seat.name} (#{seat.id})"


def _log_instruction(instruction: Instruction, reply: Reply) -> None:
    given: dict[str, Any] = {name: value for name, value in asdict(instruction).items() if value is not None}
    given.pop("key", None)
    words = " ".join(f"{name}={value!r}" for name, value in given.items() if name != "command")
    line = f"admin: {instruction.command} {words}".rstrip() + f": {reply.message or reply.outcome}"
    log.info("%s", printable(line), extra=as_event("admin", outcome=reply.outcome, **given))

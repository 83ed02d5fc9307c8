"""`minepot admin ban`, `unban` and `bans`. The last two also reach the hosts' bans."""

import math
import time
from contextlib import suppress
from functools import partial
from ipaddress import ip_network

from twisted.internet.defer import Deferred

from minepot.protocol.codes import Refusal
from minepot.protocol.events import Bye
from minepot.runtime.plural import counted

from ...addresses import Network, is_within
from ...live.live_room import LiveRoom
from ...service import Service
from ...sessions.bans import explain_ban
from ..values import parse_ban_target, short_range
from . import lists
from .messages import Absent, Instruction, Row


class BanCommands:
    def __init__(self, service: Service) -> None:
        self._clock = service.clock
        self._rooms = service.rooms
        self._bans = service.bans
        self._takes_turns = not service.job_queue.workers.repeatable  # on a virtual clock, nothing is slow

    async def rows(self, instruction: Instruction) -> list[Row]:
        by_hosts = [lists.host_ban_row(room, group) for room, group in await self._hosts_bans()]
        return [*map(lists.ban_row, self._bans.all()), *by_hosts]

    def ban(self, instruction: Instruction) -> str:
        network = _ranges_meant(instruction)[0]
        until = math.ceil(time.time() + instruction.duration_ms / 1000) if instruction.duration_ms else None
        ban = self._bans.add(network, until, instruction.text)
        unseated = 0
        for live in list(self._rooms.values()):
            for seat in lists.present_seats(live):
                if seat.address and is_within(seat.address, (network,)):
                    with suppress(Refusal):  # its time ran out meanwhile
                        _unseat(live, seat.id, Bye("banned", explain_ban(ban), ban.until))
                        unseated += 1
        term = f"until {lists.iso_time(until)}" if until else "for good"
        seats = counted(unseated, "seat")
        return f"Banned {short_range(ban.network)} {term}, and removed {seats}."

    async def unban(self, instruction: Instruction) -> str:
        meant = _ranges_meant(instruction)
        lifted = [short_range(str(network)) for network in meant if self._bans.remove(network)]
        for room, group in await self._hosts_bans():
            if ip_network(group) in meant and self._lift_hosts_ban(room, group):
                lifted.append(f"{group} in {room}")
        shown = " and ".join(lifted) or instruction.address
        banned = (ip_network(ban.network) for ban in self._bans.all())
        wider = (each for each in banned if each.prefixlen < meant[0].prefixlen)
        if other := next((each for each in wider if meant[0].network_address in each), None):
            if not lifted:
                raise ValueError(f"{shown} is banned only as part of {other}. Unban that range.")
            return f"Unbanned {shown}, but the ban of {other} still covers it."
        if not lifted:
            raise Absent(f"{shown} is not banned. See the list with: bans")
        return f"Unbanned {shown}."

    def _lift_hosts_ban(self, name: str, group: str) -> bool:
        if live := self._rooms.reopen(name):
            live.advance()  # the evening may be over, and its bans with it
        if live is None or live.closed or group not in live.state.banned:
            return False
        live.run(lambda room, now_ms: room.lift_ban(group, now_ms))
        return True

    async def _hosts_bans(self) -> list[tuple[str, str]]:
        """Return each ban's room and address. One kept room is read a turn, so that play goes on."""
        found = []
        for name in sorted({*self._rooms, *self._rooms.shelf}):
            if name in self._rooms:
                found += [(name, group) for group in sorted(self._rooms[name].state.banned)]
            elif self._rooms.shelf.label(name):
                found += [(name, group) for group in sorted(self._rooms.shelf.peek(name).banned)]
                if self._takes_turns:
                    next_turn: Deferred[None] = Deferred()
                    self._clock.callLater(0, partial(next_turn.callback, None))
                    await next_turn
        return found


def _unseat(live: LiveRoom, seat_id: int, bye: Bye) -> None:
    live.run(lambda room, now_ms: room.kick(seat_id, bye, now_ms))


def _ranges_meant(instruction: Instruction) -> list[Network]:
    """Return the range to ban, and any other that `unban` lifts too. One home can use a whole IPv6 /64."""
    target = parse_ban_target(instruction.address or "")
    network = ip_network(target)
    if network.version == 4 or "/" in target or network.is_loopback:
        return [network]
    return [network.supernet(new_prefix=64), network]

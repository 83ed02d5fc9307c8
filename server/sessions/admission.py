"""Who is let into which room, and what they may add to the server: passwords, bans and quotas."""

import logging
from collections import OrderedDict

from attrs import Factory, define, evolve

from minepot.bots.builtin import STRATEGIES
from minepot.protocol import requests
from minepot.protocol.codes import Refusal
from minepot.protocol.names import clean_nickname
from minepot.runtime.clock import Clock

from .. import credentials
from ..addresses import address_group
from ..config import CurrentConfig, Limits
from ..counts import Counts
from ..fairness.quotas import QuotaCounter
from ..fairness.shares import Shares
from ..live.live_room import LiveRoom
from ..live.needs import Occupant
from ..live.rooms import Rooms
from ..room.authority import require_full_host, require_host
from ..room.seating import seat_is_gone
from ..room.seats import Seat
from .bans import Bans, explain_ban
from .host_key import HostKey
from .passwords import Passwords

Place = tuple[LiveRoom, Seat]

KEY_LENGTHS = range(22, 65)
REMEMBERED_GUESSERS = 100_000  # past it the oldest are forgotten

log = logging.getLogger(__name__)


class _Guesses:
    """Wrong passwords are counted for each address group, and remembered after its connections have gone."""

    def __init__(self) -> None:
        self._wrong: OrderedDict[str, tuple[float, int]] = OrderedDict()  # group: (forgotten at, how many)

    def may_guess(self, group: str, now: float, limits: Limits) -> bool:
        forgotten_at, guesses = self._wrong.get(group, (now, 0))
        return now >= forgotten_at or guesses < limits.wrong_passwords_per_address

    def count_wrong(self, group: str, now: float, limits: Limits) -> None:
        forgotten_at, guesses = self._wrong.pop(group, (now, 0))
        if now >= forgotten_at:
            forgotten_at, guesses = now + limits.wrong_password_window_ms / 1000, 0
        self._wrong[group] = (forgotten_at, guesses + 1)
        if len(self._wrong) > REMEMBERED_GUESSERS:
            self._wrong.popitem(last=False)


@define
class Admission:
    clock: Clock
    config: CurrentConfig
    counts: Counts
    shares: Shares
    _rooms: Rooms
    _quotas: QuotaCounter
    _bans: Bans
    _host_key: HostKey
    _passwords: Passwords
    _guesses: _Guesses = Factory(_Guesses)

    def may_guess(self, address: str | None) -> bool:
        """Past the limit even a right password fails, or guessing could go on."""
        if address is None or self.shares.of(address).exempt:
            return True
        return self._guesses.may_guess(address_group(address), self.clock.seconds(), self.config.now.limits)

    def list_rooms(self, request: requests.ListRooms, address: str | None) -> bytes:
        self._check_server_password(request.password, address)
        return self._rooms.listing()

    def admit(self, occupant: Occupant, name: str, join: requests.Join, address: str | None) -> Place | None:
        """Seat the occupant in the room of that name. None means that the room closed meanwhile."""
        if address and (ban := self._bans.against(address)):
            raise Refusal("banned", explain_ban(ban), "by_operator", ban.until)
        room, owns = (
            (self._find(name), False) if join.token is not None else self._let_in(name, join, address)
        )
        seat = room.join(occupant, join, address, owns=owns)
        return (room, seat) if seat else None

    def vet(
        self, place: Place, request: requests.AddBot | requests.SetAccess, address: str | None
    ) -> requests.AddBot | requests.SetAccess:
        """Refuse a host's request for reasons outside the room, or return it with its password hashed."""
        room, seat = place
        require_host(room.state, seat)
        if isinstance(request, requests.SetAccess):
            require_full_host(room.state, seat)
            self._vet_password(room.state.name, request.password)
            if request.password:
                return evolve(request, password=self._passwords.hash_of(request.password, address))
        elif request.strategy is None or request.strategy in STRATEGIES:  # the room refuses any other
            self._vet_bot(room, address)
        return request

    def _vet_password(self, name: str, password: str | None) -> None:
        config = self.config.now
        if password and config.password:
            raise Refusal("bad_settings", "This server has one password for all its rooms.")
        standing = config.rooms.get(name)
        if password is not None and standing and standing.password and not standing.host_owns_password:
            raise Refusal("bad_settings", "Only the operator can change this room's password.")

    def _vet_bot(self, room: LiveRoom, address: str | None) -> None:
        limits = self.config.now.limits
        if len(room.state.seats.house_bots) >= limits.bots_per_room:
            most = limits.bots_per_room
            raise Refusal("server_full", f"A room holds at most {most} of the server's bots. Kick one first.")
        if self._quotas.bot_count >= limits.bots:
            raise Refusal("server_full", f"This server runs at most {limits.bots} bots. Try again later.")
        if self.shares.of(address).at_bot_limit():
            most = limits.bots_per_address
            raise Refusal("server_full", f"Your address has added its limit of {most:,} bots. Kick some.")

    def _current(self, name: str) -> LiveRoom | None:
        if name in self._rooms:
            self._rooms[name].advance()  # its time may be up
        return self._rooms.get(name)

    def _find(self, name: str) -> LiveRoom:
        if (room := self._current(name)) is None:
            raise seat_is_gone(None if self._rooms.shelf.label(name) else "no_room")
        return room

    def _let_in(self, name: str, join: requests.Join, address: str | None) -> tuple[LiveRoom, bool]:
        """Return the room, and whether the joiner is to own it."""
        server_password = self.config.now.password
        self._check_server_password(join.password, address)
        self._check_keys(name, join, address)
        room = self._current(name) or self._reopen(name)
        owns = room is None or (join.host_key is not None and room.state.seats.hosted)
        key_hash = None if join.key is None else credentials.hash_token(join.key)
        if room and not (owns or room.state.waives_the_door(key_hash, spectator=bool(join.spectator))):
            room.state.require_welcome(address, key_hash)
            # A request has one password, even for a room that was locked before the server was.
            lock = None if server_password else room.state.password_hash
            if lock and not self._passwords.matches(join.password, lock, address):
                raise self._bad_password(join.password, address, name)
        if join.name is not None:
            clean_nickname(join.name)  # a join that will be refused must change nothing
        new_lock = None
        if room is None:
            self._check_new_room(address)
            if join.password and not server_password:
                new_lock = self._passwords.hash_of(join.password, address)
        member = room.state.members.with_key_hash(key_hash) if room else None
        if join.spectator or not (member and member.playing_seat):
            self._make_space_for_a_seat(address)
        if member is None:
            self._rooms.trim_members([address], newcomers=1)
        return room or self._rooms.create(name, new_lock, address), owns

    def _reopen(self, name: str) -> LiveRoom | None:
        """A kept room counts against its creator's share again once it is open."""
        if label := self._rooms.shelf.label(name):
            self._check_new_room(label.creator)
        return self._rooms.reopen(name)

    def _check_keys(self, name: str, join: requests.Join, address: str | None) -> None:
        if join.key is not None and len(join.key) not in KEY_LENGTHS:
            raise Refusal("bad_key", f"A key has {KEY_LENGTHS[0]} to {KEY_LENGTHS[-1]} characters.")
        if join.host_key is None:
            return
        if join.key is None:
            raise Refusal("bad_key", "Only a member can own a room, so give a key beside the host key.")
        if not self._host_key.matches(join.host_key):
            self._count_wrong_guess("host key", address, name)
            raise Refusal(
                "bad_host_key", "That is not this server's host key. Ask for the current host link."
            )

    def _check_new_room(self, address: str | None) -> None:
        config = self.config.now
        if not config.other_rooms:
            raise Refusal(
                "bad_room", "This server has no room of that name, and opens no new ones.", "no_new_rooms"
            )
        if len(self._rooms) >= config.limits.rooms:
            raise Refusal(
                "server_full",
                f"This server has its limit of {config.limits.rooms:,} rooms. Join one of them.",
            )
        if self.shares.of(address).at_room_limit():
            most = config.limits.rooms_per_address
            raise Refusal("server_full", f"Your address has opened its limit of {most:,} rooms. Join one.")

    def _make_space_for_a_seat(self, address: str | None) -> None:
        """An address that has all its seats gives up the oldest of those that it has left offline."""
        share = self.shares.of(address)
        if not share.at_seat_limit():
            return
        for name, seat_id in share.seats:
            live = self._rooms[name]
            seat = live.state.seats.with_id(seat_id)
            if seat and live.can_expire(seat):
                live.expire(seat)
                return
        raise Refusal(
            "server_full",
            f"Your address has its limit of {share.seat_limit:,} seats. Leave one, or try again later.",
        )

    def _check_server_password(self, given: str | None, address: str | None) -> None:
        expected = self.config.now.password
        if expected and not credentials.same_password(given or "", expected):
            raise self._bad_password(given, address, None)

    def _bad_password(self, given: str | None, address: str | None, room: str | None) -> Refusal:
        what = "room" if room else "server"
        if not given:
            return Refusal("bad_password", f"This {what} needs a password. Ask whoever runs it.")
        self._count_wrong_guess("password", address, room)
        return Refusal("bad_password", f"Wrong password for this {what}. Ask whoever runs it.")

    def _count_wrong_guess(self, secret: str, address: str | None, room: str | None) -> None:
        if address:
            self._guesses.count_wrong(address_group(address), self.clock.seconds(), self.config.now.limits)
        fields = {"event": "wrong_password", "address": address, "room": room}
        log.info("wrong %s for %s from %s", secret, room or "the server", address, extra={"fields": fields})

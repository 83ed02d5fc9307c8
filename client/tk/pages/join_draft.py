"""The draft has what the Join Room page holds and does, apart from its widgets."""

from collections.abc import Callable

from attrs import evolve

from minepot.protocol import Address, Closed, fetch_rooms
from minepot.protocol.address import split_host_key
from minepot.protocol.codes import Refusal
from minepot.protocol.events import Rooms
from minepot.protocol.names import clean_room_name

from ...files.saved_seats import SavedSeat, SeatClaim, take_abandoned_seat
from ...room.session import Ticket
from ..room.page import enter_room
from ..room.visit import Visit
from ..shell import Shell


class JoinDraft:
    def __init__(
        self,
        shell: Shell,
        address: str,
        on_first_failure: Callable[[Closed], None] | None = None,
        host_key: str | None = None,
    ) -> None:
        name = shell.preferences.current.name
        self.typed = {"address": address, "name": name, "password": shell.options.password, "room": ""}
        self.spectator = False
        self.listing = False
        self.joining = False
        self.failure: Closed | None = None
        self.tried: Address | None = None
        self._on_first_failure = on_first_failure
        self._visit: Visit | None = None
        self._shell = shell
        self._rooms: tuple[Address, Rooms] | None = None
        self._wants_seat_back = False
        self._attempt = object()  # an answer to any earlier one is ignored
        self._host_keys = {self._where: host_key}  # each goes only to the server whose link it came in

    @property
    def server(self) -> Address | None:
        """This is the address as it is typed now, or None if it is not one."""
        try:
            return Address.parse(split_host_key(self.typed["address"])[0])
        except ValueError:
            return None

    @property
    def _where(self) -> Address | None:
        return self.server and evolve(self.server, room="")

    @property
    def room(self) -> str:
        """This is the room that is typed, or else the one in the address."""
        return self.typed["room"].strip() or (self.server or Address()).room

    @property
    def rooms(self) -> Rooms | None:
        return self._rooms[1] if self._rooms and self._rooms[0] == self.server else None

    def only_watch(self, on: bool) -> None:
        self.spectator = on

    def abandon(self) -> None:
        if self._visit:
            self._visit.cancel_joining()

    def take_back(self, seat: SavedSeat, claim: SeatClaim) -> None:
        self.spectator = seat.spectator
        self.typed["name"] = self.typed["name"] or seat.name
        self.join(seat, claim)

    def list_rooms(self) -> None:
        if not (server := self._begin()):
            return
        self.listing, attempt = True, self._attempt
        network, tls_ca = self._shell.network, self._shell.options.tls_ca
        password = self.typed["password"] or None

        def answered(answer: Rooms | Closed) -> None:
            if attempt is not self._attempt:
                return
            if isinstance(answer, Closed):
                self._failed(answer)
            else:
                self.listing, self._rooms = False, (server, answer)

        network.attempt(
            lambda: fetch_rooms(network.reactor, server, password=password, tls_ca=tls_ca), answered, answered
        )

    def join(self, seat: SavedSeat | None = None, claim: SeatClaim | None = None) -> None:
        if not (server := self._begin()):
            return
        try:
            address = evolve(server, room=clean_room_name(self.room))
        except Refusal as mistake:
            self._failed(Closed(mistake.code, mistake.message))
            return
        if seat:
            self._wants_seat_back = True
        elif self._wants_seat_back and (found := take_abandoned_seat(address)):  # the first try failed
            claim, seat = found
        self.joining, name = True, self._shell.preferences.take_name(self.typed["name"])
        password, host_key = self.typed["password"] or None, self._host_keys.get(self._where)
        ticket = Ticket(address, name, password, self.spectator, host_key=host_key)
        if seat and not host_key:
            ticket = evolve(ticket, token=seat.token, was_locked=seat.locked, key=seat.key)
        self._visit = enter_room(self._shell, ticket, self._failed, claim=claim)

    def _begin(self) -> Address | None:
        if self.joining:
            return None
        self.typed["address"], host_key = split_host_key(self.typed["address"])
        if host_key:
            self._host_keys[self._where] = host_key
        self.tried, self.listing, self._attempt = self.server, False, object()
        self.failure = None if self.tried else Closed("bad_address", "")
        return self.tried

    def _failed(self, failure: Closed) -> None:
        if failure.code == "bad_password" and not self.typed["password"]:
            failure = evolve(failure, code="needs_password")
        if failure.code == "bad_host_key":
            self._host_keys.clear()
        self.failure, self.listing, self.joining = failure, False, False
        listener, self._on_first_failure = self._on_first_failure, None
        if listener:
            listener(failure)

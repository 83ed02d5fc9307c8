"""A later window needs two things to come back as this one: the seat's token, and the member's key."""

from minepot.protocol import Address

from ...files.member_keys import keep_key
from ...files.saved_seats import SavedSeat, SeatClaim
from ...files.user_files import Trouble, reporting
from ...room.session import RoomSession
from ..shell import Shell


class SeatKeeper:
    """With no `server` it saves nothing, as a room of Create Room dies with its window."""

    def __init__(self, shell: Shell, server: Address | None, claim: SeatClaim | None) -> None:
        self._shell, self._server, self._claim = shell, server, claim or SeatClaim()
        self._trouble: Trouble | None = None

    def keep_key(self, nickname: str | None, key: str) -> str:
        """Give a nickname this key, unless it has one. Return the one that it has."""
        if self._server and nickname:
            with reporting(self._note):
                return keep_key(self._server, nickname, key, self._note)
        return key

    def save(self, session: RoomSession) -> None:
        ticket, you = session.ticket, session.view.you
        if self._server and you:
            if ticket.key and not ticket.spectator:  # whoever types this name next week is the same member
                self.keep_key(you.name, ticket.key)
            seat = SavedSeat(
                self._server, you.name, ticket.spectator, session.token, session.locked, ticket.key
            )
            with reporting(self._note):
                self._claim.save(seat)
        self._report()

    def let_go(self, *, keep_seat: bool) -> None:
        with reporting(self._note):
            if keep_seat:
                self._claim.release()
            else:
                self._claim.forget()
        self._report()

    def _note(self, trouble: Trouble) -> None:
        """The toast waits, since it would be lost on the way from the Join page into the room."""
        self._trouble = trouble

    def _report(self) -> None:
        if self._trouble:
            self._shell.report_file(self._trouble)
            self._trouble = None

"""Answers `get_odds`. A round's odds are worked out and encoded once, however many ask."""

from minepot.bots.odds import RoomOdds
from minepot.bots.strategy import Odds
from minepot.engine.review import whole_percent
from minepot.protocol import events
from minepot.protocol.codec import encode

from ..room import visibility
from ..room.seats import Seat
from ..room.state import RoomState
from .occupants import Occupants

_REVEALED = -1


class OddsRequests:
    def __init__(self, state: RoomState, odds: RoomOdds, occupants: Occupants) -> None:
        self._state = state
        self._odds = odds
        self._occupants = occupants
        self._asked_in: tuple[int, int] | None = None  # the match and the round
        self._askers: dict[Seat, None] = {}
        self._answer: tuple[events.Odds, bytes] | None = None

    def ask(self, seat: Seat) -> None:
        if self._asked_in != self._round():
            self._asked_in, self._askers, self._answer = self._round(), {seat: None}, None
            public = visibility.board(self._state.require_match())
            self._odds.request(public.board, public.mines, self._receive)
        else:
            self._askers[seat] = None
            self._send()

    def _round(self) -> tuple[int, int] | None:
        match = self._state.match
        return (match.number, match.round.number) if match else None

    def _receive(self, odds: Odds | None) -> None:
        if self._asked_in and self._asked_in == self._round():
            percents = tuple([tuple([_percent(chance) for chance in row]) for row in odds]) if odds else None
            event = events.Odds(*self._asked_in, percents)
            self._answer = event, encode(event)
            self._send()

    def _send(self) -> None:
        if self._answer:
            event, line = self._answer
            self._occupants.send(event, self._askers, line)
            self._askers = {}
            self._occupants.flush()


def _percent(chance: float | None) -> int:
    return _REVEALED if chance is None else whole_percent(chance)

"""What a room does for itself where no host does it: start a match, and end a deserted one.

`Automatic.update` looks at the room after each change to its seats, settings or phase. Each rule depends only
on how things stand, so no change has to remember to set it off or to call it off.
"""

from attrs import evolve

from minepot.protocol import events

from .absences import Absences
from .outbox import Outbox
from .state import Lobby, RoomState

DESERTED_MS = 10_000  # for the last player to resume, before a match is ended for a newcomer's sake


class Automatic:
    def __init__(self, state: RoomState, outbox: Outbox, absences: Absences) -> None:
        self.stop_ms: int | None = None  # when a deserted match ends
        self._state = state
        self._outbox = outbox
        self._absences = absences

    def update(self, now_ms: int) -> None:
        phase = self._state.phase
        self.stop_ms = self._find_stop_ms(now_ms)
        if isinstance(phase, Lobby):
            self._count_down(phase, now_ms)

    def _count_down(self, lobby: Lobby, now_ms: int) -> None:
        since_ms = start_ms = None
        if self._has_enough_players():
            since_ms = now_ms if lobby.gathering_since_ms is None else lobby.gathering_since_ms
            start_ms = max(since_ms + self._state.setup.settings.gather_ms, lobby.auto_start_from_ms)
        if start_ms == lobby.start_ms:
            return
        self._state.phase = evolve(lobby, gathering_since_ms=since_ms, start_ms=start_ms)
        if start_ms is None:
            self._outbox.to_all(events.Countdown(None))
        elif start_ms > now_ms:
            self._outbox.to_all(events.Countdown(start_ms - now_ms))

    def _has_enough_players(self) -> bool:
        state, seats = self._state, self._state.seats
        if state.standing and state.standing.bots and seats.remote_count == seats.idle_count:
            return False  # a standing room's bots would play each other for ever
        wanted = state.setup.settings.auto_start
        return not state.draining and 0 < wanted <= seats.ready_count - seats.idle_count

    def _find_stop_ms(self, now_ms: int) -> int | None:
        """A match is deserted if only the server's bots are left in it, and no host could stop it."""
        match, seats = self._state.match, self._state.seats
        if match is None or seats.host or any(s.role == "player" and not s.in_server for s in seats.online):
            return None
        bots_delay_a_drain = self._state.draining and any(s.role == "player" for s in seats.online)
        if not (bots_delay_a_drain or any(s.role == "waiting" and not s.in_server for s in seats.online)):
            return None
        last_ms = self._absences.last_disconnection_ms(match.players)
        return now_ms if last_ms is None else last_ms + DESERTED_MS

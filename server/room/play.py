"""Every transition between a room's phases: lobby, picking, holding."""

from collections.abc import Callable
from random import Random
from typing import assert_never

from minepot.protocol import events
from minepot.protocol.codes import Refusal
from minepot.protocol.requests import Pick
from minepot.protocol.settings import MIN_PLAYERS

from . import visibility
from .facts import Fact, MatchEnded, MatchStarted, RoundScored
from .match import Choice, Match, Result, Round
from .outbox import Outbox
from .seats import Seat
from .state import Holding, Lobby, Picking, RoomState

AUTO_START_PAUSE_MS = 10_000


class Play:
    def __init__(
        self,
        state: RoomState,
        outbox: Outbox,
        facts: list[Fact],
        board_rng: Random,
        on_end: Callable[[list[Seat], int], None],
    ) -> None:
        self._state = state
        self._outbox = outbox
        self._facts = facts
        self._board_rng = board_rng
        self._paused_at_ms: int | None = None
        self._on_end = on_end  # given the match's players and the time

    @property
    def deadline_ms(self) -> int | None:
        """When the phase will end, unless something ends it sooner."""
        if self._paused_at_ms is not None:
            return None
        match phase := self._state.phase:
            case Picking():
                return phase.match.round.ends_ms
            case Holding():
                return phase.reveal_ms
            case Lobby():
                enough = 0 < self._state.setup.settings.auto_start <= self._state.seats.connected_players
                return phase.auto_start_from_ms if enough else None
            case _:
                assert_never(phase)

    def pause(self, now_ms: int) -> None:
        """Stop the clocks until a seat comes online."""
        self._paused_at_ms = now_ms

    def meet_deadline(self, now_ms: int) -> None:
        if match := self._state.match:
            self._reveal(match, now_ms)
        else:
            self.start(now_ms)

    def require_lobby(self) -> None:
        if self._state.match:
            raise Refusal("match_running", "Wait until the match has ended.")

    def start(self, now_ms: int) -> None:
        state = self._state
        self.require_lobby()
        if state.seats.connected_players < MIN_PLAYERS:
            raise Refusal("too_few_players", "A match needs two players. Add a bot, or wait for someone.")
        for seat in state.seats:
            seat.score = 0
            if not seat.is_spectator:
                seat.role = "player" if seat.connected else "waiting"
        players = [seat for seat in state.seats if seat.role == "player"]
        board, opening = state.setup.deal(self._board_rng)
        board.reveal([opening])
        state.last_match_number += 1
        ends_ms = now_ms + state.setup.settings.match_ms
        first_round = self._new_round(1, ends_ms, now_ms)
        match = Match(state.last_match_number, board, opening, players, ends_ms, first_round, len(players))
        state.phase = Picking(match)
        self._facts.append(MatchStarted(match))

        self._announce_roles(list(state.seats.connected), now_ms)
        self._outbox.to_all(visibility.board(match))
        self._outbox.to_all(visibility.open_round(match, now_ms))

    def stop(self, now_ms: int) -> None:
        self._end(self._running_match(), "stopped", now_ms)

    def pick(self, seat: Seat, pick: Pick, now_ms: int) -> None:
        match = self._running_match()
        board = match.board
        if seat.role != "player":
            raise Refusal("not_playing", "You are watching this match, so you cannot pick.")
        if (pick.match, pick.round) != (match.number, match.round.number):
            raise Refusal("stale_round", f"This is round {match.round.number} of match {match.number}.")
        if seat in match.round.picks:
            raise Refusal("already_picked", "You have picked this round, and a pick is final.")
        choice = Choice(pick.row * board.cols + pick.col, pick.mine)
        if not (0 <= pick.row < board.rows and 0 <= pick.col < board.cols and board.is_hidden(choice.cell)):
            raise Refusal("bad_cell", "Pick a hidden cell on the board.")
        match.round.add(seat, choice)
        self._outbox.to_seat(seat, visibility.own_pick(match, choice))
        self._outbox.pick_changed(seat, choice.cell, now_ms)
        self._outbox.show_picks_to(seat)
        self._hold_if_everyone_picked(now_ms)

    def seat_went_offline(self, seat: Seat, now_ms: int) -> None:
        match = self._state.match
        if match and seat.role == "player":
            match.connected_players -= 1
            if choice := match.round.suspend(seat):
                self._outbox.pick_changed(seat, choice.cell, now_ms)
            self._hold_if_everyone_picked(now_ms)

    def seat_came_online(self, seat: Seat, now_ms: int) -> None:
        """Follow this with `after_arrival`, once the seat has been brought up to date."""
        match = self._state.match
        if match and self._paused_at_ms is not None:
            match.ends_ms += now_ms - self._paused_at_ms
            match.round.ends_ms += now_ms - self._paused_at_ms
        self._paused_at_ms = None
        if match and seat.role == "player":
            match.connected_players += 1
            if choice := match.round.reinstate(seat):
                self._outbox.pick_changed(seat, choice.cell, now_ms)

    def after_arrival(self, now_ms: int) -> None:
        self._hold_if_everyone_picked(now_ms)

    def _running_match(self) -> Match:
        if (match := self._state.match) is None:
            raise Refusal("no_match", "No match is running.")
        return match

    def _new_round(self, number: int, match_ends_ms: int, now_ms: int) -> Round:
        return Round(number, min(now_ms + self._state.setup.settings.round_ms, match_ends_ms))

    def _hold_if_everyone_picked(self, now_ms: int) -> None:
        state, phase = self._state, self._state.phase
        if isinstance(phase, Picking) and phase.match.everyone_picked:
            reveal_ms = min(now_ms + state.setup.settings.hold_ms, phase.match.round.ends_ms)
            state.phase = Holding(phase.match, reveal_ms)
            if reveal_ms > now_ms:
                self._outbox.flush()  # the hold is for looking at the picks
            self._outbox.to_all(visibility.hold(state.phase, now_ms))

    def _reveal(self, match: Match, now_ms: int) -> None:
        self._outbox.drop_picks()  # the reveal has them all
        self._outbox.flush()
        scored = match.score_round()
        opened = match.board.reveal(match.round.tallies)
        self._facts.append(RoundScored(match, match.round.number, scored, max(match.ends_ms - now_ms, 0)))
        self._outbox.to_all(visibility.reveal(self._state, match, opened, scored))
        for pick in scored:
            self._outbox.to_seat(pick.seat, visibility.outcome(match, pick))

        if match.board.hidden_count == 0:
            self._end(match, "cleared", now_ms)
        elif now_ms >= match.ends_ms:
            self._end(match, "time", now_ms)
        else:
            match.round = self._new_round(match.round.number + 1, match.ends_ms, now_ms)
            self._state.phase = Picking(match)
            self._outbox.to_all(visibility.open_round(match, now_ms))

    def _end(self, match: Match, reason: events.EndReason, now_ms: int) -> None:
        state = self._state
        self._outbox.drop_picks()
        self._outbox.flush()
        result = Result(match.number, reason, tuple(match.board.solution_rows()), match.ranks)
        state.phase = Lobby(result, auto_start_from_ms=now_ms + AUTO_START_PAUSE_MS)
        self._facts.append(MatchEnded(match, result))
        self._outbox.standings_to_all(result)

        waiting = [seat for seat in state.seats if seat.role == "waiting"]
        departed = [seat for seat in match.players if seat.departed]
        for seat in waiting:
            seat.role = "player"
        for seat in departed:
            state.seats.remove(seat)
        if waiting or departed:
            self._announce_roles([seat for seat in waiting if seat.connected], now_ms)
        self._on_end(match.players, now_ms)

    def _announce_roles(self, seats: list[Seat], now_ms: int) -> None:
        for seat in seats:
            self._outbox.to_seat(seat, events.You(visibility.player(seat)))
        self._outbox.seat_changed(None, now_ms)
        self._outbox.flush()

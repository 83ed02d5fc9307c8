"""Every change between a room's phases. Each returns its facts.

In the lobby nothing happens until a match starts. A match then goes round by round: it is picking until every
player that it waits for has picked, holds those picks on show, and reveals them. If the round's time runs out
first, it reveals at once. A round waits for the players who are connected and not idle.

Latecomers enter only between a reveal and the next round, so that nobody picks after seeing part of a round.

The host can pause a match. Picks are still taken, but no deadline comes, and when the pause ends every
deadline is put off by its length.

After a restart the match sleeps until somebody is back, and the first round then lasts long enough for
the others to resume too.
"""

from random import Random

from minepot.protocol import events
from minepot.protocol.codes import Refusal, StopCause
from minepot.protocol.requests import Pick
from minepot.protocol.settings import MIN_PLAYERS

from . import visibility
from .facts import Fact, MatchEnded, MatchStarted, PauseChanged, RoundScored, SeatChanged, SeatRemoved, Who
from .match import Choice, Match, Pause, Result, Round
from .outbox import Outbox
from .seats import Seat
from .state import Holding, Lobby, Picking, RoomState

AUTO_START_PAUSE_MS = 10_000
RETURN_GRACE_MS = 5_000  # after a restart: clients retry up to 4 s apart
LONGEST_PAUSE_MS = 30 * 60_000

_AT_ONCE_MS = 0


class Play:
    def __init__(self, state: RoomState, outbox: Outbox, board_rng: Random) -> None:
        self._state = state
        self._outbox = outbox
        self._board_rng = board_rng
        self._asleep_since_ms: int | None = None
        self._awaited: set[Seat] = set()  # players who are not back from a restart
        self._awaited_until_ms = 0

    @property
    def deadline_ms(self) -> int | None:
        """Return when the phase will end, unless something ends it sooner."""
        phase = self._state.phase
        if self._asleep_since_ms is not None:
            return None
        if isinstance(phase, Lobby):
            return phase.start_ms
        if phase.match.pause:
            return phase.match.pause.until_ms
        if isinstance(phase, Picking):
            if not phase.match.everyone_picked:
                return phase.match.round.ends_ms
            return self._awaited_until_ms if self._awaited else _AT_ONCE_MS
        return phase.reveal_ms

    def meet_deadline(self, now_ms: int) -> list[Fact]:
        phase = self._state.phase
        if isinstance(phase, Lobby):
            return self.start(now_ms)
        if phase.match.pause:
            return self.end_pause(None, now_ms)
        if isinstance(phase, Picking) and now_ms < phase.match.round.ends_ms:
            self._hold(phase.match, now_ms)
            return []
        return self._reveal(phase.match, now_ms)

    def sleep(self, now_ms: int) -> None:
        """Stop the clocks until a seat comes online."""
        self._asleep_since_ms = now_ms

    def start(self, now_ms: int, *, by_host: bool = False) -> list[Fact]:
        state = self._state
        state.require_lobby()
        if state.draining:
            raise Refusal("draining", "The server is about to stop, so it starts no new match.")
        if state.seats.ready_count < MIN_PLAYERS:
            raise Refusal("too_few_players", "A match needs two players. Add a bot, or wait for someone.")
        facts = self.forget_idleness(now_ms) if by_host else []
        for seat in state.seats:
            seat.score, seat.first_round = 0, 1
            seat.time_ms = 0 if state.setup.settings.tiebreak else None
            if not seat.is_spectator:
                seat.role = "player" if seat.connected else "waiting"
        players = [seat for seat in state.seats if seat.role == "player"]
        board, opening = state.setup.deal(self._board_rng)
        board.reveal([opening])
        state.last_match_number += 1
        ends_ms = now_ms + state.setup.settings.match_ms
        first_round = self._new_round(1, ends_ms, now_ms)
        match = Match(state.last_match_number, board, opening, players, ends_ms, first_round, len(players))
        match.idle_count, match.last_seat_id = state.seats.idle_count, state.last_seat_id
        state.phase = Picking(match)

        self._announce_roles(list(state.seats.online), now_ms)
        self._outbox.to_all(visibility.board(match))
        self._outbox.to_all(visibility.open_round(match, now_ms))
        return [*facts, MatchStarted(match.number, state.setup.settings, len(players))]

    def stop(self, by: Who | None, now_ms: int, cause: StopCause | None = None) -> list[Fact]:
        return self._end(self._state.require_match(), "stopped", now_ms, by, cause)

    def begin_pause(self, by: Who, now_ms: int) -> list[Fact]:
        match = self._state.require_match()
        if self._state.draining:
            raise Refusal("draining", "The server is about to stop, so the match cannot be paused.")
        if match.pause:
            return []
        match.pause = Pause(now_ms, now_ms + LONGEST_PAUSE_MS, by.name)
        self._outbox.to_all(visibility.paused(self._state, match, by.name, now_ms))
        return [PauseChanged(True, by)]

    def end_pause(self, by: Who | None, now_ms: int) -> list[Fact]:
        match, phase = self._state.require_match(), self._state.phase
        if not match.pause:
            return []
        paused_ms, match.pause = now_ms - match.pause.since_ms, None
        match.delay(paused_ms)
        self._allow_for_returns(match)
        if isinstance(phase, Holding):
            self._state.phase = Holding(match, phase.reveal_ms + paused_ms)
        if self._asleep_since_ms is not None:
            self._asleep_since_ms = now_ms  # the pause has made up for the sleep so far
        self._outbox.to_all(visibility.paused(self._state, match, by.name if by else None, now_ms))
        return [PauseChanged(False, by)]

    def pick(self, seat: Seat, pick: Pick, now_ms: int) -> list[Fact]:
        match = self._state.require_match()
        board = match.board
        if seat.role != "player":
            raise Refusal("not_playing", "You are watching this match, so you cannot pick.")
        if pick.match != match.number or pick.round != match.round.number:
            raise Refusal("stale_round", f"This is round {match.round.number} of match {match.number}.")
        if seat in match.round.picks:
            raise Refusal("already_picked", "You have picked this round, and a pick is final.")
        choice = Choice(pick.row * board.cols + pick.col, pick.mine)
        if not (0 <= pick.row < board.rows and 0 <= pick.col < board.cols and board.is_hidden(choice.cell)):
            raise Refusal("bad_cell", "Pick a hidden cell on the board.")
        seat.missed_rounds = 0
        facts = self.set_idle(seat, False, now_ms) if seat.idle else []
        match.round.add(seat, choice)
        match.round.took_ms[seat] = match.round.used_ms(match.clock_ms(now_ms))
        self._outbox.to_seat(seat, visibility.own_pick(match, choice))
        self._outbox.pick_changed(seat, choice.cell, now_ms)
        self._outbox.show_picks_to(seat)
        return facts

    def set_idle(self, seat: Seat, idle: bool, now_ms: int) -> list[Fact]:
        match, was_idle = self._state.match, seat.idle
        if match and seat.role == "player" and seat.connected:
            match.idle_count += idle - was_idle
        self._state.seats.set_idle(seat, idle)
        self._outbox.show_self_to(seat)
        if idle == was_idle:
            return []
        self._outbox.seat_changed(seat, now_ms)
        return [SeatChanged(Who.of(seat), "idled" if idle else "returned")]

    def forget_idleness(self, now_ms: int) -> list[Fact]:
        facts: list[Fact] = []
        for seat in self._state.seats:
            seat.missed_rounds = 0
            if seat.idle:
                facts += self.set_idle(seat, False, now_ms)
        return facts

    def seat_went_offline(self, seat: Seat, now_ms: int) -> None:
        match = self._state.match
        if match and seat.role == "player":
            match.count_present(seat, -1)
            if choice := match.round.suspend(seat):
                self._outbox.pick_changed(seat, choice.cell, now_ms)

    def seat_came_online(self, seat: Seat, now_ms: int) -> None:
        match = self._state.match
        if match and self._asleep_since_ms is not None:
            self._wake(match, now_ms - self._asleep_since_ms, now_ms)
        self._asleep_since_ms = None
        self._awaited.discard(seat)
        if match and seat.role == "player":
            match.count_present(seat, 1)
            if choice := match.round.reinstate(seat):
                self._outbox.pick_changed(seat, choice.cell, now_ms)

    def _wake(self, match: Match, slept_ms: int, now_ms: int) -> None:
        self._awaited = {s for s in match.players if not (s.connected or s.departed or s.in_server)}
        self._awaited_until_ms = now_ms + RETURN_GRACE_MS
        if not match.pause:  # whose end does both
            match.delay(slept_ms)
            self._allow_for_returns(match)

    def _allow_for_returns(self, match: Match) -> None:
        """The round lasts until the others have had time to return. That costs the match nothing."""
        extra_ms = self._awaited_until_ms - match.round.ends_ms
        if self._awaited and extra_ms > 0:
            match.delay(extra_ms)
            match.round.extra_ms += extra_ms

    def _new_round(self, number: int, match_ends_ms: int, now_ms: int) -> Round:
        self._awaited.clear()
        length_ms = min(self._state.setup.settings.round_ms, match_ends_ms - now_ms)
        return Round(number, now_ms + length_ms, length_ms)

    def _hold(self, match: Match, now_ms: int) -> None:
        reveal_ms = min(now_ms + self._state.setup.settings.hold_ms, match.round.ends_ms)
        self._state.phase = holding = Holding(match, reveal_ms)
        if reveal_ms > now_ms:
            self._outbox.flush()  # the hold is for looking at the picks
        self._outbox.to_all(visibility.hold(holding, now_ms))

    def _reveal(self, match: Match, now_ms: int) -> list[Fact]:
        self._outbox.end_round()
        scored = match.score_round()
        if tiebreak := self._state.setup.settings.tiebreak:
            match.count_time()
        opened = match.board.reveal(match.round.tallies)
        self._outbox.to_all(visibility.reveal(self._state, match, opened, scored))
        for pick in scored:
            self._outbox.to_seat(pick.seat, visibility.outcome(match, pick))
        fact = RoundScored.of(match, scored, now_ms, tiebreak=tiebreak)

        facts = [fact, *self._count_missed_round(match, now_ms)]
        if match.board.hidden_count == 0:
            return facts + self._end(match, "cleared", now_ms)
        if now_ms >= match.ends_ms:
            return facts + self._end(match, "time", now_ms)
        match.round = self._new_round(match.round.number + 1, match.ends_ms, now_ms)
        self._state.phase = Picking(match)
        facts += self._let_latecomers_in(match, now_ms)
        self._outbox.to_all(visibility.open_round(match, now_ms))
        return facts

    def _count_missed_round(self, match: Match, now_ms: int) -> list[Fact]:
        """Only a round that ran out counts. One that was held had every pick that it waited for."""
        limit, facts = self._state.setup.settings.idle_rounds, list[Fact]()
        if limit and isinstance(self._state.phase, Picking):
            for seat in match.players:
                if seat.connected and not (seat.idle or seat.in_server or seat in match.round.picks):
                    seat.missed_rounds += 1
                    if seat.missed_rounds >= limit:
                        facts += self.set_idle(seat, True, now_ms)
        if facts:  # the batches have just seen the old round's picks, which must not count in the next
            self._outbox.end_round()
        return facts

    def _let_latecomers_in(self, match: Match, now_ms: int) -> list[Fact]:
        if self._state.seats.ready_count == match.present_count:
            return []
        entering = [seat for seat in self._state.seats.online if seat.role == "waiting" and seat.drops_in]
        for seat in entering:
            seat.role, seat.first_round = "player", match.round.number
            seat.time_ms = match.offered_ms if self._state.setup.settings.tiebreak else None
            match.add_player(seat)
        if entering:
            self._announce_roles(entering, now_ms)
        return [SeatChanged(Who.of(seat), "entered") for seat in entering]

    def _end(
        self,
        match: Match,
        reason: events.EndReason,
        now_ms: int,
        by: Who | None = None,
        cause: StopCause | None = None,
    ) -> list[Fact]:
        state = self._state
        self._outbox.end_round()
        solution = tuple(match.board.solution_rows())
        scored = match.scored_picks > 0
        result = Result(match.number, reason, solution, match.ranks, by.name if by else None, cause, scored)
        state.totals.count_match(result.ranks, was_scored=scored)
        state.phase = Lobby(result, auto_start_from_ms=now_ms + AUTO_START_PAUSE_MS)
        self._outbox.standings_to_all(result)
        ended = MatchEnded.of(match, result, state.setup.settings, by)

        waiting = [seat for seat in state.seats if seat.role == "waiting"]
        departed = [seat for seat in match.players if seat.departed and not seat.erased]
        for seat in waiting:
            seat.role = "player"
        for seat in departed:
            state.seats.remove(seat)
            state.members.detach(seat)
        if waiting or departed:
            self._announce_roles([seat for seat in waiting if seat.connected], now_ms)
        return [ended, *[SeatRemoved(Who.of(seat)) for seat in departed]]

    def _announce_roles(self, seats: list[Seat], now_ms: int) -> None:
        for seat in seats:
            self._outbox.show_self_to(seat)
        self._outbox.seat_changed(None, now_ms)
        self._outbox.flush()

"""Plays a strategy: one pick a round. It does not know whether a network lies between it and its room."""

import operator
import traceback
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

from minepot.engine.cells import cell_name
from minepot.protocol import events
from minepot.protocol.requests import Pick
from minepot.protocol.view import RoomView
from minepot.runtime.clock import Clock
from minepot.runtime.timer import Timer

from .odds import RoomOdds
from .strategy import Move, Odds, Strategy, WithOdds

THINK_MS = 2_000
ODDS_PATIENCE_MS = 2_000  # on top of the thinking time

# Shares of the round, so that a pick arrives in time however short the round is.
_LATEST_THOUGHT = 0.5
_LATEST_PICK = 0.75


class BadMove(Exception):
    """A strategy returned something that cannot be picked."""


class Bot:
    """Show it each event after `view` has it. It thinks for a random time of up to `think_ms`, then picks."""

    def __init__(
        self,
        strategy: Strategy,
        view: RoomView,
        *,
        clock: Clock,
        rng: Random,
        odds: RoomOdds,
        send: Callable[[Pick], object],
        on_failure: Callable[[BaseException], object],
        think_ms: int = THINK_MS,
    ) -> None:
        self._wants_odds = isinstance(strategy, WithOdds)
        self._choose: Any = strategy.choose if isinstance(strategy, WithOdds) else strategy
        self._view = view
        self._clock = clock
        self._rng = rng
        self._room_odds = odds
        self._send = send
        self._on_failure = on_failure
        self._think_ms = think_ms
        self._timer = Timer(clock)
        self._think_until = 0.0
        self._odds: Odds | None = None

    def see(self, event: events.Event) -> None:
        if isinstance(event, events.Round) and self._view.can_pick:
            self._begin_round(event.round_ms)
        elif isinstance(event, events.Reveal | events.Standings | events.Welcome | events.Bye):
            self.stop()

    def stop(self) -> None:
        self._timer.cancel()

    def _begin_round(self, round_ms: int) -> None:
        think_ms = self._rng.random() * min(self._think_ms, round_ms * _LATEST_THOUGHT)
        if not self._wants_odds:
            self._timer.set(think_ms / 1000, self._pick)
            return
        self._odds, self._think_until = None, self._clock.seconds() + think_ms / 1000
        self._timer.set(min(think_ms + ODDS_PATIENCE_MS, round_ms * _LATEST_PICK) / 1000, self._pick)
        self._room_odds.request(self._view.board, self._view.mines, self._receive_odds)

    def _receive_odds(self, odds: Odds | None) -> None:
        if self._timer.active:
            self._odds = odds
            self._timer.set(self._think_until - self._clock.seconds(), self._pick)

    def _pick(self) -> None:
        if not self._view.can_pick:  # after a resume, an earlier pick may stand
            return
        try:
            if isinstance(self._choose, type):
                self._choose = self._choose()
            extra = (self._odds,) if self._wants_odds else ()
            move = self._checked(self._choose(self._view, self._rng, *extra))
        except (Exception, SystemExit) as error:
            self._on_failure(error)
        else:
            self._send(self._view.pick_request(*move))

    def _checked(self, answer: Any) -> Move:
        try:
            row, col, mine = answer
            move = Move(operator.index(row), operator.index(col), {True: True, False: False}[mine])
        except (TypeError, ValueError, KeyError):
            raise BadMove(f"it returned {answer!r:.60}, not (row, col, True or False)") from None
        if not self._view.is_hidden(move.row, move.col):
            on_board = 0 <= move.row < len(self._view.board) and 0 <= move.col < len(self._view.board[0])
            what = (
                f"{cell_name(move.row, move.col)}, which is revealed" if on_board else "a cell off the board"
            )
            raise BadMove(f"it picked {what}")
        return move


def describe_failure(error: BaseException) -> str:
    """One line on what a strategy did wrong, and where."""
    if isinstance(error, BadMove):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    message = " ".join(str(error).split())
    return f"{type(error).__name__}: {message} (at {Path(frame.filename).name}:{frame.lineno})"

"""A bot plays a strategy, one pick a round. It does not know if a network lies between it and its room."""

from collections.abc import Callable
from contextlib import nullcontext
from random import Random

from minepot.protocol import events
from minepot.protocol.requests import Pick
from minepot.protocol.view import RoomView
from minepot.runtime.clock import Clock
from minepot.runtime.timer import Timer

from .chooser import Chooser
from .odds import RoomOdds
from .strategy import Move, Odds, Strategy
from .watchdog import Interrupted, watchdog

THINK_MS = 2_000
ODDS_PATIENCE_MS = 2_000  # on top of the thinking time

# Shares of the round, so that a pick arrives in time however short the round is.
_LATEST_THOUGHT = 0.5
_LATEST_PICK = 0.75


class Bot:
    """A bot waits for a random time of up to `think_ms`, then picks. Show it each event after `view` has it.

    With `watched_as`, a strategy that does not return is reported under that name.
    """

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
        watched_as: str | None = None,
    ) -> None:
        self._chooser = Chooser(strategy)
        self._watched_as = watched_as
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
        if not self._chooser.wants_odds:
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
        odds, self._odds = self._odds, None  # a waiting bot must not keep an old board's odds alive
        self._choose(odds)

    def _choose(self, odds: Odds | None) -> None:
        self._send_move(lambda: self._chooser.choose(self._view, self._rng, odds))

    def _send_move(self, get_move: Callable[[], Move]) -> None:
        try:
            with watchdog.watching(self._watched_as) if self._watched_as else nullcontext():
                move = get_move()
        except Interrupted:
            return
        except (Exception, SystemExit) as error:
            self._on_failure(error)
        else:
            self._send(self._view.pick_request(*move))

"""A load bot is one connection. It picks at random, hosts when it must, and times and checks the server.

A bot can be owed its welcome, a reveal, and the answer to a pick or a start. For each it keeps the time
when that was *due*, and measures from there. Measuring from when a request was sent would hide every delay
that also held up the sending. For the same reason no wait is ever dropped: a refused pick is timed, and if
the connection or the test ends first, the wait so far is recorded as the answer's time.
"""

from collections.abc import Callable
from random import Random

from attrs import frozen
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IStreamClientEndpoint

from minepot.bots.failures import describe_failure
from minepot.bots.simple import random_strategy
from minepot.protocol import events
from minepot.protocol.client.client import Client
from minepot.protocol.client.starter import MatchStarter
from minepot.protocol.client.status import Closed, ConnectionFailed, Online, Resuming, Status
from minepot.protocol.names import printable
from minepot.runtime.clock import Reactor
from minepot.runtime.timer import Timer

from .checks import Checker
from .meter import Meter
from .plan import Plan

# Refusals that a correct client meets when its request crosses an event on the wire.
RACES = {"stale_round", "no_match", "already_picked", "match_running", "not_host", "too_few_players"}


@frozen
class BotContext:
    """The bots of one worker share this. `endpoint` replaces the network, for tests."""

    clock: Reactor
    plan: Plan
    meter: Meter
    rng: Random
    endpoint: IStreamClientEndpoint | None = None


class LoadBot:
    def __init__(self, context: BotContext, seat: int, join_due: float) -> None:
        self.seat = seat
        self.is_first_in_room = seat % context.plan.players == 0
        self._context = context
        self._meter = context.meter
        self._now = context.clock.seconds
        self._pick_timer = Timer(context.clock)
        self._join_due: float | None = join_due
        self._picks_due: list[float] = []  # sent and unanswered; answers come in order
        self._reveal_due: float | None = None
        self._start_due: float | None = None  # has no latency of its own, but can be part of a stall
        self._turn = (0, 0)  # match, round
        self._thinks_until = 0.0
        self._last_match = 0
        self._dropped = False  # by us
        self._stopped = False
        self._leaving = False
        self._bye_code = "lost"
        self._client = Client(
            context.clock,
            context.plan.address_of(seat),
            name=f"Load {seat + 1}",
            password=context.plan.password,
            bot=True,
            tls_ca=context.plan.tls_ca,
            on_event=lambda event: self._guarded(self._see, event),
            on_status=self._status_changed,
            endpoint=context.endpoint,
        )
        self._view = self._client.view
        self._checker = Checker(self._view)
        # Whichever bot is host starts each match once the room is full, so workers need not talk.
        self._starter = MatchStarter(
            self._client,
            wanted=lambda: not self._stopped,
            seats=context.plan.players,
            settings=context.plan.settings,
        )
        self._client.connect().addErrback(lambda failure: failure.trap(ConnectionFailed))  # see the status

    @property
    def online(self) -> bool:
        return isinstance(self._client.status, Online)

    @property
    def awaits_answer(self) -> bool:
        reveal_is_late = self._reveal_due is not None and self._reveal_due < self._now()
        has_asked = self._join_due is not None or self._start_due is not None or bool(self._picks_due)
        return has_asked or self._dropped or reveal_is_late

    @property
    def answers_due(self) -> list[float]:
        dues = self._join_due, self._start_due, self._reveal_due, *self._picks_due
        return [due for due in dues if due is not None]

    def drop(self) -> None:
        self._dropped = True
        self._client.drop()

    def stop_asking(self) -> None:
        self._stopped = True
        self._pick_timer.cancel()

    def give_up_waiting(self) -> None:
        if self.awaits_answer:
            self._meter.fail(
                "every request is answered", "A bot was still waiting for the server when the test ended."
            )
            self._time_what_is_overdue()

    def leave(self) -> Deferred[None]:
        self.stop_asking()
        self._leaving = True
        return self._client.leave()

    def _guarded(self, action: Callable[..., None], *arguments: object) -> None:
        try:
            action(*arguments)
        except Exception as error:
            self._meter.fail("no bot or process fails", f"A bot raised {describe_failure(error)}")

    def _see(self, event: events.Event) -> None:
        if fault := self._checker.fault_in(event):
            secrecy = isinstance(event, events.Picks)
            self._meter.fail("picks stay secret" if secrecy else "picks are scored correctly", fault)
        self._starter.see(event)
        if not self._starter.asked:
            self._start_answered()
        elif self._start_due is None:
            self._start_due = self._now()
        match event:
            case events.Picked():
                if self._pick_answered():
                    self._meter.counts["picks"] += 1
            case events.Round():
                self._reveal_due = self._view.reveal_at
                self._plan_pick()
            case events.Hold() | events.Paused():
                self._reveal_due = None if self._view.pause else self._view.reveal_at
            case events.Reveal():
                self._revealed()
            case events.Standings():
                self._match_ended(event)
            case events.Error():
                self._refused(event)
            case events.Bye():
                self._bye_code = event.code

    def _plan_pick(self) -> None:
        if not self._view.can_pick or self._stopped:
            return
        now, turn = self._now(), (self._view.match, self._view.round)
        if turn != self._turn:  # thinking anew after a resume would stretch the round, and ease the load
            self._turn = turn
            self._thinks_until = now + self._context.rng.random() * self._context.plan.think_ms / 1000
        due = max(self._thinks_until, now)
        self._pick_timer.set(due - now, lambda: self._guarded(self._pick, due))

    def _pick(self, due: float) -> None:
        if not self._view.can_pick:  # after a resume, an earlier pick may stand
            return
        pick = self._view.pick_request(*random_strategy(self._view, self._context.rng))
        if self._client.send(pick):
            self._checker.sent = pick
            self._picks_due.append(due)
            self._meter.time("lag", self._now() - due)

    def _pick_answered(self) -> bool:
        if not self._picks_due:  # a bot that resumes is told its pick again
            return False
        self._meter.answered("pick", self._picks_due.pop(0), self._now())
        return True

    def _start_answered(self) -> None:
        if self._start_due is not None:
            self._meter.waited(self._start_due, self._now())
            self._start_due = None

    def _revealed(self) -> None:
        self._pick_timer.cancel()
        if self.is_first_in_room:
            self._meter.counts["rounds"] += 1
        if self._reveal_due is not None:
            self._meter.answered("reveal", self._reveal_due, self._now())
            self._reveal_due = None

    def _match_ended(self, standings: events.Standings) -> None:
        self._pick_timer.cancel()
        self._reveal_due = None
        if self.is_first_in_room and standings.match != self._last_match:  # told again on resuming
            self._meter.counts["matches"] += 1
        self._last_match = standings.match

    def _refused(self, error: events.Error) -> None:
        self._meter.error(printable(error.code))
        if error.request == "pick":
            self._pick_answered()  # or a server that stalls past the round's end would go untimed
        if error.code not in RACES:
            self._meter.fail(
                "no request is refused", printable(f"The server refused a {error.request}: {error.message}")
            )

    def _status_changed(self, status: Status) -> None:
        if isinstance(status, Online):
            self._seated(status)
            return
        self._pick_timer.cancel()
        if self._leaving or (self._dropped and isinstance(status, Resuming)):
            self._reveal_due = None
            return
        code = printable(status.code if isinstance(status, Closed) else self._bye_code)
        self._meter.error(code)
        if self._join_due is not None:
            assert isinstance(status, Closed)
            self._meter.fail("every bot joins", f"A bot could not join: {status.message}")
        else:
            self._meter.counts["lost"] += 1
            self._meter.fail("no connection is lost", f"A connection ended unplanned ({code}).")
        self._time_what_is_overdue()

    def _seated(self, status: Online) -> None:
        self._bye_code = "lost"
        if self._join_due is not None:
            self._meter.answered("join", self._join_due, self._now())
        elif status.afresh:
            self._meter.fail("no connection is lost", "A bot could not get its seat back, and joined afresh.")
        else:
            self._meter.counts["resumes"] += 1
        self._join_due, self._dropped = None, False

    def _time_what_is_overdue(self) -> None:
        """An answer that never comes took at least this long. Leaving it out would flatter a stall."""
        now = self._now()
        if self._join_due is not None:
            self._meter.answered("join", self._join_due, now)
        if self._reveal_due is not None and self._reveal_due < now:
            self._meter.answered("reveal", self._reveal_due, now)
        self._start_answered()
        while self._pick_answered():
            pass
        self._join_due, self._reveal_due, self._dropped = None, None, False

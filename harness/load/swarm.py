"""A swarm is one worker's bots. It has them join over the ramp, come and go, and finish."""

from collections.abc import Callable
from itertools import cycle

from twisted.internet.defer import Deferred, gatherResults

from minepot.runtime.timer import Timer

from .bot import BotContext, LoadBot

LAST_ANSWERS_S = 5  # how long the end of a test waits for answers still owed
JOINS_PER_TURN = 50  # then those already connected are read

_CHURN_DRAWS = 10  # tries at finding a bot that is free to go


class Swarm:
    def __init__(self, context: BotContext, seats: range) -> None:
        self._context = context
        self._clock = context.clock
        self._seats = seats
        self._bots: list[LoadBot] = []
        self._timer = Timer(context.clock)  # the next join of the ramp, and after the ramp the next churn
        self._began = 0.0
        self._churns = cycle((self._drop_one, self._replace_one))

    @property
    def connections(self) -> int:
        return sum(1 for bot in self._bots if bot.online)

    def begin(self) -> None:
        self._began = self._context.meter.began = self._clock.seconds()
        self._ramp()

    def note_longest_wait(self) -> None:
        """A stall must show while it lasts, since the test may be interrupted before any answer comes."""
        now = self._clock.seconds()
        oldest = min((due for bot in self._bots for due in bot.answers_due), default=now)
        self._context.meter.waited(oldest, now)

    async def finish(self) -> None:
        """Stop asking, and wait a while for the answers still owed."""
        self._timer.cancel()
        for bot in self._bots:
            bot.stop_asking()
        give_up_at = self._clock.seconds() + LAST_ANSWERS_S
        while any(bot.awaits_answer for bot in self._bots):
            if self._clock.seconds() >= give_up_at:
                for bot in self._bots:
                    bot.give_up_waiting()
                break
            await self._pause(0.05)
        if absent := len(self._seats) - len(self._bots):
            self._context.meter.fail("every bot joins", "A bot had yet to join when the test ended.", absent)

    def leave(self) -> Deferred[list[None]]:
        self._timer.cancel()
        return gatherResults([bot.leave() for bot in self._bots])

    def _pause(self, seconds: float) -> Deferred[None]:
        over: Deferred[None] = Deferred()
        self._timer.set(seconds, lambda: over.callback(None))
        return over

    def _at(self, due: float, action: Callable[[], None]) -> None:
        self._timer.set(due - self._clock.seconds(), action)

    def _ramp(self) -> None:
        ramp_s = self._context.plan.ramp_ms / 1000
        for _ in range(JOINS_PER_TURN):
            joined = len(self._bots)
            if joined == len(self._seats):
                self._plan_churn(self._began + ramp_s, after_intervals=0.5)
                return
            due = self._began + ramp_s * joined / len(self._seats)
            if due > self._clock.seconds() + 1e-6:
                self._at(due, self._ramp)
                return
            self._bots.append(LoadBot(self._context, self._seats[joined], due))
        self._timer.set(0, self._ramp)

    def _plan_churn(self, since: float, after_intervals: float = 1) -> None:
        plan = self._context.plan
        if plan.churn_per_s:
            due = since + after_intervals * plan.bots / len(self._seats) / plan.churn_per_s
            self._at(due, lambda: self._churn(due))

    def _churn(self, due: float) -> None:
        self._plan_churn(due)
        churn = next(self._churns)
        for _ in range(_CHURN_DRAWS):
            bot = self._context.rng.choice(self._bots)
            # Not one that is owed an answer: its wait would go untimed.
            if bot.online and not bot.awaits_answer and churn(bot, due):
                return

    def _drop_one(self, bot: LoadBot, due: float) -> bool:
        self._context.meter.counts["drops"] += 1
        bot.drop()
        return True

    def _replace_one(self, bot: LoadBot, due: float) -> bool:
        if bot.is_first_in_room:  # one player always stays, or a match could be left with nobody to play it
            return False
        self._context.meter.counts["late_joins"] += 1
        bot.leave()
        self._bots[bot.seat - self._seats.start] = LoadBot(self._context, bot.seat, due)
        return True

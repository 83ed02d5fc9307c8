import sys
from random import Random

import pytest

from minepot.bots import Move, uses_odds
from minepot.bots.bot import Bot
from minepot.bots.failures import describe_failure
from minepot.bots.odds import RoomOdds
from minepot.harness.virtual_clock import VirtualClock
from minepot.protocol import RoomView, events, requests

BOARD = ("1.", "..")


class SlowRunner:
    def __init__(self):
        self.jobs = []

    repeatable = True

    def run(self, make_job, receiver):
        self.jobs.append((make_job().args[0], receiver))


class Seated:
    def __init__(self, strategy, round_ms=20_000, clock=None, odds=None):
        self.clock, self.view, self.sent, self.failures = clock or VirtualClock(), RoomView(), [], []
        odds = odds or RoomOdds(SlowRunner())
        self.bot = Bot(
            strategy,
            self.view,
            clock=self.clock,
            rng=Random(1),
            odds=odds,
            send=self.sent.append,
            on_failure=self.failures.append,
        )
        self.see(
            events.Welcome(1, "main", "", events.Player(1, "Bot", None, True, True, "player", 0, 0, None))
        )
        self.see(events.Match(1, 1, BOARD))
        self.see(events.Round(1, 1, 5, round_ms, 99_000))

    def see(self, event):
        self.view.apply(event, self.clock.seconds())
        self.bot.see(event)


@pytest.mark.parametrize(("round_ms", "within_s"), [(20_000, 2), (50, 0.025)])
def test_it_picks_once_and_in_time_however_short_the_round(round_ms, within_s):
    seated = Seated(lambda view, rng: (0, 1, True), round_ms)
    seated.clock.advance(within_s)
    assert seated.sent == [requests.Pick(1, 1, 0, 1, True)]
    assert not seated.clock.pending()


def test_it_does_not_pick_again_after_resuming():
    seated = Seated(lambda view, rng: (0, 1, True))
    seated.see(events.Picked(1, 1, 1, 1, False))
    seated.clock.advance(20)
    assert seated.sent == []


def test_a_class_is_made_once_for_each_bot():
    class Counting:
        calls = 0

        def __call__(self, view, rng):
            self.calls += 1
            return Move(1, self.calls - 1, False)

    first, second = Seated(Counting), Seated(Counting)
    first.clock.advance(2)
    second.clock.advance(2)
    first.see(events.Round(1, 2, 5, 20_000, 99_000))
    first.clock.advance(2)
    assert [pick.col for pick in first.sent + second.sent] == [0, 1, 0]


@pytest.mark.parametrize(
    ("strategy", "report"),
    [
        (lambda view, rng: 1 / 0, "ZeroDivisionError: division by zero (at test_bot.py:"),
        (lambda view, rng: sys.exit(3), "SystemExit: 3"),
        (lambda view, rng: None, "it returned None, not (row, col, True or False)"),
        (lambda view, rng: (0, 1.0, True), "it returned"),
        (lambda view, rng: (0, 1, "mine"), "it returned"),
        (lambda view, rng: (0, 0, True), "it picked A1, which is revealed"),
        (lambda view, rng: (-1, 0, True), "it picked a cell off the board"),
    ],
)
def test_a_failing_strategy_is_reported_and_sends_nothing(strategy, report):
    seated = Seated(strategy)
    seated.clock.advance(20)
    assert seated.sent == []
    assert describe_failure(seated.failures[0]).startswith(report)


def test_a_rooms_bots_share_one_job_and_pick_without_it_if_it_is_late():
    given, runner, clock = [], SlowRunner(), VirtualClock()

    @uses_odds
    def strategy(view, rng, odds):
        given.append(odds)
        return 0, 1, True

    odds = RoomOdds(runner)
    hasty, patient = Seated(strategy, 400, clock, odds), Seated(strategy, 20_000, clock, odds)
    clock.advance(0.3)
    ((_, receiver),) = runner.jobs
    receiver("the odds")
    clock.advance(2)
    assert (given, len(hasty.sent), len(patient.sent)) == ([None, "the odds"], 1, 1)


def test_a_room_has_one_job_at_a_time_and_stale_odds_reach_nobody():
    runner, got = SlowRunner(), []
    odds = RoomOdds(runner)
    for board in "abc":
        odds.request((board,), 1, got.append)
    runner.jobs[0][1]("for a")
    runner.jobs[1][1]("for c")
    odds.request(("c",), 1, got.append)
    assert ([board for board, _ in runner.jobs], got) == ([("a",), ("c",)], ["for c", "for c"])

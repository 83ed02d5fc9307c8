"""Scores and deadlines worked out a second time, from the rules and with none of the server's arithmetic."""

from collections import Counter, defaultdict
from fractions import Fraction
from math import ceil

from minepot.server.room.facts import MatchEnded, MatchStarted, RoomClosed, RoundScored


def points(pot, right, same_calls):
    share = Fraction(pot, same_calls)
    return max(1, ceil(share)) if right else -max(1, ceil(share / 3))


def points_in(reveal, row, col, mine):
    """What a call was worth, from the `reveal` alone."""
    is_mine = (row, col, "*") in reveal.cells
    same_calls = next(tally[2 + mine] for tally in reveal.tallies if tally[:2] == (row, col))
    return points(reveal.pot, mine == is_mine, same_calls)


class Account:
    def __init__(self):
        self.scores, self.totals = Counter(), Counter()
        self.match = self.last_pot = None
        self.match_ends_ms = self.round_ends_ms = 0


class Ledger:
    """A server's observer, with an account for each room."""

    def __init__(self, now_ms):
        self.accounts = defaultdict(Account)
        self.seen = Counter()
        self._now_ms = now_ms

    def __call__(self, state, facts):
        account, settings = self.accounts[state.name], state.setup.settings
        for fact in facts:
            self.seen[_label(fact)] += 1
            if isinstance(fact, MatchStarted):
                account.match = state.match
                account.scores.clear()
                account.match_ends_ms = self._now_ms() + settings.match_ms
            elif isinstance(fact, RoundScored):
                _score(account, fact)
                self.seen["round with a pot over 5"] += account.last_pot > 5
            elif isinstance(fact, RoomClosed):
                del self.accounts[state.name]
            if isinstance(fact, MatchStarted | RoundScored):
                account.round_ends_ms = min(self._now_ms() + settings.round_ms, account.match_ends_ms)


def _score(account, fact):
    online = [seat.id for seat in account.match.players if seat.connected]
    account.last_pot = max(5, ceil(Fraction(len(online), 2)))
    same_calls = Counter((call.cell, call.mine) for call in fact.calls)
    for call in fact.calls:
        assert call.player in online, f"scores: the pick of seat {call.player}, who is offline, was scored"
        right = call.mine == (account.match.board.solution[call.cell] == "*")
        delta = points(account.last_pot, right, same_calls[call.cell, call.mine])
        account.scores[call.player] += delta
        account.totals[call.player] += delta


def _label(fact):
    if isinstance(fact, MatchEnded):
        return f"match {fact.reason}"
    return f"seat {fact.change}" if hasattr(fact, "change") else type(fact).__name__

"""Scores, deadlines and who is kept out, worked out again from the rules, with none of the server's code."""

from collections import Counter, defaultdict
from fractions import Fraction
from math import ceil, inf

from minepot.server.room.facts import (
    AccessChanged,
    HostAppointed,
    MatchEnded,
    MatchStarted,
    MembersChanged,
    OwnerArrived,
    PauseChanged,
    RoomClosed,
    RoundScored,
    SeatChanged,
    StandingConfigChanged,
)
from tests.simulation.addresses import GROUP_OF
from tests.simulation.books import Book

RETURN_GRACE_MS = 5_000  # after a restart, a round waits this long for its players


def points(pot, right, same_calls):
    share = Fraction(pot, same_calls)
    return max(1, ceil(share)) if right else -max(1, ceil(share / 3))


def points_in(reveal, row, col, mine):
    """What a call was worth, from the `reveal` alone."""
    is_mine = (row, col, "*") in reveal.cells
    same_calls = next(tally[3 if mine else 2] for tally in reveal.tallies if tally[:2] == (row, col))
    return points(reveal.pot, mine == is_mine, same_calls)


class Account:
    def __init__(self):
        self.scores = Counter()
        self.match = self.last_pot = self.appointed = None
        self.match_ends_ms = self.round_ends_ms = 0
        self.paused_with_ms = None  # left of a match that waits for its first player after a restart
        self.left_ms = None  # of the match and the round, while the host has paused them
        self.steady = True  # no seat has changed in this round
        self.closed = False
        self.banned = set()


class Ledger:
    """A server's observer, with an account for each room."""

    def __init__(self, now_ms, members_are_scarce):
        self.accounts = defaultdict(Account)
        self._books = defaultdict(Book)
        self._members_are_scarce = members_are_scarce
        self.banned = set()  # the addresses that the operator keeps out
        self.ended = []  # the room and number of each match that has ended
        self.seen = Counter()
        self._now_ms = now_ms

    def book(self, state):
        return self._books[state.name, state.opened_ms]

    def reopen(self, states, banned):
        """Go on from what a restart has brought back."""
        self.accounts.clear()
        self._books.clear()
        self.banned = set(banned)
        for state in states:
            account = self.accounts[state.name]
            account.scores.update({seat.id: seat.score for seat in state.seats})
            account.scores.update(
                {seat.id: seat.score for seat in (state.match.erased.values() if state.match else ())}
            )
            self._books[state.name, state.opened_ms] = Book.after_a_restart(state)
            account.closed, account.banned = state.closed, set(state.banned)
            account.appointed = state.seats.appointed and state.seats.appointed.id
            if match := state.match:
                account.match, account.paused_with_ms = match, match.ends_ms - self._now_ms()
                account.match_ends_ms = account.round_ends_ms = inf

    def __call__(self, state, facts):
        if state.name not in self.accounts:  # it is new, or was kept
            self.accounts[state.name].banned = set(state.banned)
        account, settings = self.accounts[state.name], state.setup.settings
        if self._members_are_scarce and isinstance(facts[0], MembersChanged):  # to keep within a share
            self.book(state).forget_the_forgotten(state)
        for position, fact in enumerate(facts):
            self.seen[_label(fact)] += 1
            self.book(state).note(state, fact, account.scores)
            match fact:
                case PauseChanged():
                    self._note_pause(account, fact)
                case SeatChanged():
                    self._note_seat(state, account, fact)
                case MatchStarted():
                    account.match = state.match
                    account.scores.clear()
                    account.match_ends_ms = self._now_ms() + settings.match_ms
                    self._open_round(account, settings)
                case RoundScored():
                    _score(account, fact, facts[position:])
                    if account.last_pot > 5:
                        self.seen["round with a pot over 5"] += 1
                    self._open_round(account, settings)
                case MatchEnded():
                    account.paused_with_ms = account.left_ms = None
                    self.ended.append((state.name, fact.number))
                case RoomClosed():
                    self._close(state, fact)
                case _:
                    _note_access(account, fact)

    def _close(self, state, fact):
        self.accounts.pop(state.name)
        if not fact.kept:
            self._books.pop((state.name, state.opened_ms))

    def _note_pause(self, account, fact):
        now_ms = self._now_ms()
        if fact.paused:
            account.left_ms = account.match_ends_ms - now_ms, account.round_ends_ms - now_ms
            account.match_ends_ms = account.round_ends_ms = inf
        elif account.left_ms:
            account.match_ends_ms, account.round_ends_ms = (now_ms + each for each in account.left_ms)

    def _open_round(self, account, settings):
        account.round_ends_ms = min(self._now_ms() + settings.round_ms, account.match_ends_ms)
        account.steady = True

    def _note_seat(self, state, account, fact):
        seat, settings = fact.seat, state.setup.settings
        member = state.members.with_seat_id(seat.id)
        if fact.change in ("left", "kicked") and account.appointed == seat.id:
            account.appointed = None
        account.steady = account.steady and fact.change == "idled"  # which comes between two rounds
        if fact.change == "kicked" and fact.banned and fact.by:
            account.banned.add(GROUP_OF[seat.address])
        if fact.change == "joined" and not (seat.in_server or (member and member.owner)):
            is_newcomer = member is None or member.id == seat.id
            assert not (account.closed and is_newcomer), (
                f"access: {seat} joined a room that is closed to newcomers"
            )
            assert GROUP_OF[seat.address] not in account.banned, f"access: {seat} is banned from the room"
        if fact.change in ("joined", "resumed"):
            assert seat.address not in self.banned, f"access: {seat} is banned from the server"
            if account.paused_with_ms is not None and not (state.match and state.match.pause):
                account.match_ends_ms = self._now_ms() + account.paused_with_ms + RETURN_GRACE_MS
                account.round_ends_ms = self._now_ms() + max(settings.round_ms, RETURN_GRACE_MS)
                account.paused_with_ms = None


def _note_access(account, fact):
    match fact:
        case AccessChanged():
            account.closed = fact.closed
            if fact.lifted_bans:
                account.banned.clear()
        case StandingConfigChanged(hosted=False):
            account.banned.clear()
        case HostAppointed():
            account.appointed = fact.seat.id
        case OwnerArrived():
            account.appointed = None


def _score(account, fact, later_facts):
    # A standing room's old bots leave in the same instant as its match ends.
    leaving = {each.seat.id for each in later_facts if getattr(each, "change", None) == "left"}
    players = [seat for seat in account.match.players if seat.first_round <= fact.round]
    online = [seat.id for seat in players if seat.connected or seat.id in leaving]
    account.last_pot = max(5, ceil(Fraction(len(online), 2)))
    same_calls = Counter((call.cell, call.mine) for call in fact.calls)
    for call in fact.calls:
        assert call.player in online, f"scores: the pick of seat {call.player}, who is offline, was scored"
        right = call.mine == (account.match.board.solution[call.cell] == "*")
        delta = points(account.last_pot, right, same_calls[call.cell, call.mine])
        account.scores[call.player] += delta


def _label(fact):
    if isinstance(fact, MatchEnded):
        return f"match {fact.reason}"
    return f"seat {fact.change}" if hasattr(fact, "change") else type(fact).__name__

"""Who is who in a room, and their totals, added up again from the matches that the ledger has scored."""

from collections import Counter

from minepot.server.credentials import hash_token
from minepot.server.room.facts import MatchEnded, MembersMerged, OwnerArrived, PlayerErased, TotalsReset
from tests.simulation.keys import HOST_KEY


class Person:
    def __init__(self):
        self.totals = {"evening": Counter(), "season": Counter()}
        self.key_hashes = set()
        self.has_played = False


class Book:
    """It lasts as long as its room is open or kept."""

    def __init__(self):
        self._by_seat, self._by_key_hash = {}, {}
        self._may_own = set()  # seat ids

    @classmethod
    def after_a_restart(cls, state):
        """The disk's check has compared these members with those before the restart."""
        book = cls()
        for member in state.members:
            person = Person()
            person.key_hashes, person.has_played = set(member.key_hashes), member.has_played
            for span, total in person.totals.items():
                total.update(points=getattr(member, span).points, matches=getattr(member, span).matches)
            book._by_seat.update(dict.fromkeys(member.seat_ids, person))
            book._by_key_hash.update(dict.fromkeys(member.key_hashes, person))
        return book

    def person(self, seat_id):
        return self._by_seat.setdefault(seat_id, Person())

    def note_join(self, state, join, seat):
        if join.key is None:
            return
        key_hash = hash_token(join.key)
        person = self._by_key_hash.setdefault(key_hash, Person())
        person.key_hashes.add(key_hash)
        assert self._by_seat.setdefault(seat.id, person) is person, (
            f"access: a key took the seat of {seat.name}"
        )
        playing = [s for s in state.seats if not (s.is_spectator or s.departed)]
        assert len([s for s in playing if self._by_seat.get(s.id) is person]) <= 1, (
            "access: two playing seats"
        )
        if join.host_key == HOST_KEY or (seat.id == 1 and state.standing is None):
            self._may_own.add(seat.id)

    def note(self, state, fact, scores):
        match fact:
            case MatchEnded():
                for placing in fact.placings:
                    person = self.person(placing.seat.id)
                    person.has_played = True
                    for total in person.totals.values():
                        total.update(points=scores[placing.seat.id], matches=int(fact.scored_picks > 0))
            case TotalsReset():
                self._reset(state, fact)
            case PlayerErased():
                self._forget({self.person(seat_id) for seat_id in fact.seat_ids})
            case MembersMerged():
                self._merge(state.members.with_seat_id(fact.seat.id), self.person(fact.seat.id))
            case OwnerArrived():
                assert fact.seat.id in self._may_own, (
                    f"access: {fact.seat} owns the room without the host key"
                )

    def _reset(self, state, fact):
        for person in self._people():
            for span in {"evening", fact.span}:
                person.totals[span].clear()
        if fact.by is None:
            self.forget_the_forgotten(state, but_not_regulars=fact.span == "evening")

    def forget_the_forgotten(self, state, but_not_regulars=False):
        gone = self._people() - set(map(self._person_of, state.members))
        if but_not_regulars:
            assert not any(each.key_hashes and each.has_played for each in gone), (
                "totals: a regular is forgotten"
            )
        self._forget(gone)

    def _merge(self, member, new):
        olds = {self._by_seat[seat_id] for seat_id in member.seat_ids if seat_id in self._by_seat} - {new}
        for old in olds:
            for span, total in new.totals.items():
                total.update(old.totals[span])
            new.key_hashes |= old.key_hashes
            new.has_played |= old.has_played
            for index in (self._by_seat, self._by_key_hash):
                index.update({name: new for name, person in index.items() if person is old})

    def _forget(self, people):
        self._by_seat = {name: each for name, each in self._by_seat.items() if each not in people}
        self._by_key_hash = {name: each for name, each in self._by_key_hash.items() if each not in people}

    def _people(self):
        return {*self._by_seat.values(), *self._by_key_hash.values()}

    def _person_of(self, member):
        return self._by_key_hash.get(member.key_hashes[0]) if member.key_hashes else self.person(member.id)

    def total_of(self, state, seat, scores):
        if seat.is_spectator:
            return 0
        person = self.person(seat.id)
        running = [s for s in state.match.players if self._by_seat.get(s.id) is person] if state.match else []
        return person.totals["evening"]["points"] + sum(scores[each.id] for each in running)

    def check(self, state):
        for span in ("evening", "season"):
            sums = [(each.totals[span]["points"], each.totals[span]["matches"]) for each in self._people()]
            due = sorted([each for each in sums if any(each)], reverse=True)
            shown = [(row.points, row.matches) for row in state.totals.rows(span)]
            assert sorted(shown, reverse=True) == due, f"totals: {state.name}'s {span} is {shown}, not {due}"
            assert [each[0] for each in shown] == [each[0] for each in due], (
                f"totals: {shown} is out of order"
            )

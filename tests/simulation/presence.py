"""The rules for people who drift in and out, as bounds on what the server may do and how late.

It follows the real server's facts and the requests that its rooms accept, and uses none of their counts.
A bound includes its own millisecond, since a step can end in it, just ahead of the timer.
"""

from collections import Counter, defaultdict

from minepot.protocol import requests
from minepot.server.room.facts import (
    Configured,
    MatchEnded,
    MatchStarted,
    RoomClosed,
    RoundScored,
    SeatChanged,
)
from minepot.server.room.state import Lobby, Picking

BLINK_MS = 5_000
PAUSE_MS = DESERTED_MS = 10_000
KEPT_MS = {False: 60_000, True: 300_000}  # by grace


class Notes:
    def __init__(self):
        self.attached_ms = {}  # by seat id: when it was last seen with a connection
        self.detached_ms = {}  # when it was first seen without one
        self.offline_ms = {}
        self.grace = {}
        self.rounds_since_pick = Counter()
        self.whole_rounds_missed = Counter()
        self.changed_this_round = set()
        self.seated_at_start = None  # unknown after a restart
        self.too_few_ms = None  # when it was last seen without enough players for an auto-start
        self.asked_to_start = False


class Presence:
    def __init__(self, now_ms, seats_are_scarce):
        self._rooms = defaultdict(Notes)
        self._now_ms = now_ms
        self._seats_are_scarce = seats_are_scarce  # so that a newcomer may take an offline seat's place
        self._started_ms = 0

    def reopen(self):
        self._rooms.clear()
        self._started_ms = self._now_ms()

    def note_request(self, state, seat, request):
        notes = self._rooms[state.name]
        if isinstance(request, requests.Pick | requests.Back):
            notes.rounds_since_pick[seat.id] = notes.whole_rounds_missed[seat.id] = 0
            notes.changed_this_round.add(seat.id)
        elif isinstance(request, requests.Start):
            notes.asked_to_start = True
        elif isinstance(request, requests.Configure):
            notes.whole_rounds_missed.clear()

    def __call__(self, state, facts):
        notes = self._rooms[state.name]
        for fact in facts:
            match fact:
                case SeatChanged():
                    self._note_seat(state, notes, fact, facts)
                case MatchStarted():
                    if notes.asked_to_start:
                        notes.whole_rounds_missed.clear()
                    self._check_gathered(notes, fact)
                    notes.seated_at_start = {seat.id for seat in state.seats}
                    notes.changed_this_round.clear()
                case RoundScored():
                    self._note_round(state, notes, fact)
                case Configured():
                    notes.whole_rounds_missed.clear()
                case RoomClosed():
                    del self._rooms[state.name]

    def _note_seat(self, state, notes, fact, facts):
        who, now_ms = fact.seat, self._now_ms()
        # A standing room takes the operator's new settings in the step that ends its match.
        settings = next((each for each in facts if isinstance(each, MatchEnded)), state.setup).settings
        if seat := state.seats.with_id(who.id):
            notes.grace[who.id] = seat.grace
        grace = notes.grace.get(who.id, False)
        notes.changed_this_round.add(who.id)
        if fact.change in ("joined", "resumed"):
            notes.attached_ms[who.id] = now_ms
            notes.detached_ms.pop(who.id, None)
        elif fact.change == "disconnected":
            notes.offline_ms[who.id] = now_ms
            away_ms = now_ms - notes.attached_ms[who.id]
            assert not grace or away_ms >= BLINK_MS, f"presence: {who} went offline after {away_ms} ms"
        elif fact.change == "expired" and not self._seats_are_scarce:
            kept_ms = now_ms - notes.offline_ms.get(who.id, self._started_ms)
            assert kept_ms >= KEPT_MS[grace], f"presence: the seat of {who} was kept for {kept_ms} ms"
        elif fact.change == "idled":
            missed = notes.rounds_since_pick[who.id]
            assert 0 < settings.idle_rounds <= missed, f"presence: {who} is idle after {missed} rounds"
        elif fact.change == "entered":
            was_away = grace and (notes.seated_at_start is None or who.id in notes.seated_at_start)
            assert settings.drop_in or was_away, f"presence: {who} joined late, and plays"
            assert any(isinstance(each, RoundScored) for each in facts), f"presence: {who} came in mid-round"

    def _note_round(self, state, notes, fact):
        for seat in state.seats:
            notes.rounds_since_pick[seat.id] += 1
            was_there = seat.connected and seat.role == "player" and seat.first_round <= fact.round
            if was_there and state.match and not seat.in_server and seat.id not in notes.changed_this_round:
                notes.whole_rounds_missed[seat.id] += 1
        notes.changed_this_round.clear()

    def _check_gathered(self, notes, started):
        if not notes.asked_to_start and notes.too_few_ms is not None:
            waited_ms = self._now_ms() - notes.too_few_ms
            assert waited_ms >= started.settings.gather_ms, f"presence: it gathered for only {waited_ms} ms"
        notes.asked_to_start = False

    def check(self, room, host, hosted):
        state, notes, now_ms = room.state, self._rooms[room.state.name], self._now_ms()
        guests = [seat for seat in state.seats if not (seat.in_server or seat.departed)]
        for seat in guests:
            self._check_seat(room, notes, seat)
        if state.closed and not state.members.owners:
            able = [s for s in guests if s.presenter or s.role != "spectator"]
            assert any(hosted or s is state.seats.appointed for s in able), (
                "presence: nobody can open the room"
            )
        if isinstance(state.phase, Lobby):
            self._check_countdown(state, notes)
            return
        notes.too_few_ms = now_ms
        players = [seat for seat in state.seats if seat.role == "player"]
        if isinstance(state.phase, Picking) and not (room._room._play._awaited or state.match.pause):
            awaited = [seat for seat in players if seat.connected and not seat.idle]
            missing = [seat for seat in awaited if seat not in state.match.round.picks]
            assert missing or not awaited, f"presence: {state.name} waits for an idle player"
        there = {seat.role for seat in guests if seat.connected}
        only_bots_drain = state.draining and any(seat.in_server and seat.connected for seat in players)
        if host is None and "player" not in there and (only_bots_drain or "waiting" in there):
            gone_ms = [notes.offline_ms.get(s.id, self._started_ms) for s in guests if s.role == "player"]
            assert gone_ms, f"presence: only bots are left in {state.name}, and they play on"
            assert now_ms <= max(gone_ms) + DESERTED_MS, f"presence: {state.name} is deserted, and plays on"

    def _check_seat(self, room, notes, seat):
        settings, now_ms = room.state.setup.settings, self._now_ms()
        notes.grace[seat.id] = seat.grace
        if room.occupants.on(seat):
            notes.attached_ms[seat.id] = now_ms
        elif seat.connected:
            away_ms = now_ms - notes.detached_ms.setdefault(seat.id, now_ms)
            assert seat.grace, f"presence: seat {seat.id} is online without a connection"
            assert away_ms <= BLINK_MS, f"presence: seat {seat.id} is still online after {away_ms} ms"
        missed = notes.whole_rounds_missed[seat.id]
        if not settings.idle_rounds:
            notes.whole_rounds_missed[seat.id] = 0
        assert seat.idle or not 0 < settings.idle_rounds <= missed, f"presence: seat {seat.id} is not idle"
        assert not seat.idle or notes.rounds_since_pick.get(seat.id) != 0, f"presence: {seat.id} stays idle"
        if seat.role == "waiting" and seat.connected and seat.id not in notes.changed_this_round:
            was_away = seat.grace and seat.id in (notes.seated_at_start or ())
            member = room.state.members.with_seat_id(seat.id)
            may_enter = (settings.drop_in or was_away) and not (member and len(member.seats) > 1)
            assert not may_enter, f"presence: seat {seat.id} is still kept waiting"

    def _check_countdown(self, state, notes):
        settings, start_ms = state.setup.settings, state.phase.start_ms
        active = [seat for seat in state.seats if seat.connected and not seat.idle]
        only_bots = state.standing and state.standing.bots and all(seat.in_server for seat in active)
        enough = 0 < settings.auto_start <= len([seat for seat in active if seat.role != "spectator"])
        if only_bots or state.draining or not enough:
            assert start_ms is None, f"presence: {state.name} counts down without enough players"
            notes.too_few_ms = self._now_ms()
        else:
            assert start_ms is not None, f"presence: {state.name} has enough players, and does not start"
            assert start_ms <= self._now_ms() + max(settings.gather_ms, PAUSE_MS), "presence: it starts late"

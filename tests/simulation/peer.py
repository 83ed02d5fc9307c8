"""A simulated client. It has a connection to each twin, and checks each message as it arrives."""

from itertools import zip_longest

import orjson
from twisted.internet.endpoints import connectProtocol
from twisted.internet.protocol import Protocol

from minepot.harness.link import Link
from minepot.harness.memory_network import BUFFER_BYTES, MemoryEndpoint
from minepot.protocol import RoomView, decode_event, events
from tests.simulation.keys import check_holds_no_key
from tests.simulation.ledger import points_in

ANSWERS = {
    "join": "welcome",
    "list_rooms": "rooms",
    "list_players": "players",
    "list_totals": "totals",
    "rename": "you",
    "appoint": "you",
    "merge": "totals_changed",
    "reset_totals": "totals_changed",
    "pause": "paused",
    "back": "you",
    "configure": "settings",
    "start": "match",
    "stop": "standings",
    "add_bot": "roster",
    "kick": "kicked",
    "check_ban": "ban_reach",
    "set_access": "access",
    "get_odds": "odds",
    "get_review": "review",
    "pick": "picked",
    "leave": "bye",
    "ping": "pong",
}
PICK_FIELDS = {"picked": ("row", "col", "mine"), "picks": ("tallies", "calls"), "players": ("calls",)}


class Wire(Protocol):
    """Collects lines, each with the time of its arrival."""

    def __init__(self, world, host):
        self.lines = []
        self.closed = False
        self._clock = world.clock
        self._partial = b""
        self.link = Link(world.clock, self)
        connectProtocol(MemoryEndpoint(world.clock, world.server, host), self.link)
        self.socket = self.link.transport

    def dataReceived(self, data):
        *lines, self._partial = (self._partial + data).split(b"\n")
        self.lines += [(self._clock.seconds(), line) for line in lines]

    def connectionLost(self, reason):
        self.closed = True

    def take(self):
        lines, self.lines = self.lines, []
        return lines


class Peer:
    def __init__(self, number, twins, host):
        self.number = number
        self.host = host
        self.wires = Wire(twins.real, host), Wire(twins.decoy, host)
        self.connection = self.wires[0].socket.peer.protocol  # the real server's end
        self.view = RoomView()
        self.token = None
        self.bye = None
        self.reach = self.odds = None  # as sent in this step
        self.hung_up = False
        self.timely = True  # its view's clocks were not set by messages that came late
        self.flooding = False  # it is being cut off, at a byte that may differ between the twins
        self.unanswered = {}  # request id: the type of its answer
        self.checked_against = None
        self.sent_picks = set()  # passed on with the token, since a seat's pick outlives its connection
        self._refusable = set()
        self._reviews_allowed = 0  # one may answer several requests, but each may also get its own
        self._last_id = 0
        self._clock = twins.real.clock
        self._caught_up_at = None
        self._outcome_due = None

    def __str__(self):
        you = self.view.you
        return f"client {self.number}" + (f" (seat {you.id} of {self.view.room})" if you else "")

    @property
    def ended(self):
        return self.hung_up or self.wires[0].closed

    @property
    def reading(self):
        return not self.wires[0].link.to_client.held

    @property
    def up_to_date(self):
        return self.reading and not (self.wires[0].link.to_server.held or self.ended)

    def expect(self, type):
        self._last_id += 1
        self.unanswered[self._last_id] = type

    def request(self, type, **fields):
        self.expect("totals_changed" if type == "rename" and "player" in fields else ANSWERS[type])
        if type == "pause":  # which has no answer if it changes nothing
            del self.unanswered[self._last_id]
        self._refusable.add(self._last_id)
        if type == "pick":
            self.sent_picks.add(tuple(fields.values()))
        elif type == "get_review":
            self._reviews_allowed += 1
        self.write(orjson.dumps({"type": type, "id": self._last_id, **fields}) + b"\n")

    def send_garbage(self, line):
        self.expect("error")
        self.write(line + b"\n")

    def write(self, data):
        for wire in self.wires:
            wire.link.write(data)

    def hold_writes(self):
        for wire in self.wires:
            wire.link.to_server.hold()
        self.write(b"\r\n")  # a blank line, which a server ignores

    def release_writes(self, size=None):
        for wire in self.wires:
            if size:
                wire.link.to_server.release_only(size)
            else:
                wire.link.to_server.release()

    def set_reading(self, reading):
        if self.connection.closed and len(self.wires[0].socket._unread) > BUFFER_BYTES:
            self.flooding = True  # it left so much unread that its bye may not reach it
        self._caught_up_at = self._clock.seconds()
        for wire in self.wires:
            wire.link.set_reading(reading)

    def hang_up(self):
        self.hung_up = True
        for wire in self.wires:
            wire.socket.abortConnection()

    def read(self, seen):
        """Take in what has arrived, and return it."""
        real, decoy = self.wires
        self.reach = self.odds = None
        if not (real.lines or decoy.lines):
            return []
        lines, decoy_lines = real.take(), decoy.take()
        had_pick = self.view.pick is not None
        for at, line in lines:
            event = decode_event(line)
            check_holds_no_key(line, event)
            seen[f"{event.type} {event.code}" if getattr(event, "code", None) else event.type] += 1
            self._check_answer(event)
            self._check_points(event)
            self.view.apply(event, at)
            if isinstance(event, events.Round | events.Countdown | events.Paused):
                self.timely = at != self._caught_up_at
            elif isinstance(event, events.Hold):
                self.timely = self.timely and at != self._caught_up_at
        self.checked_against = None
        assert self._outcome_due is None or self.flooding or self.hung_up, f"scores: {self} got no outcome"
        if lines != decoy_lines and not self.flooding:
            ours, theirs = _secrets_removed(lines, had_pick), _secrets_removed(decoy_lines, had_pick)
            for sent, otherwise in zip_longest(ours, theirs):
                assert sent == otherwise, f"secrecy: {self} got {sent}, but with other secrets {otherwise}"
        return lines

    def _check_answer(self, event):
        if isinstance(event, events.Error) and event.id is not None:
            assert event.id in self._refusable, f"answers: {self} got a second or stray {event}"
            self._refusable.remove(event.id)
            self.unanswered.pop(event.id, None)
            return
        # Odds that are not ready when their round ends are never sent.
        kind = "odds" if isinstance(event, events.Reveal) else event.type
        answered = [key for key, answer in self.unanswered.items() if answer == kind]
        for key in (
            answered if kind in ("roster", "odds", "review") else answered[:1]
        ):  # one of these answers many
            del self.unanswered[key]
        match event:
            case events.Welcome():
                self.token = event.token
            case events.Bye():
                self.bye = event
            case events.Standings():
                self.unanswered = {key: due for key, due in self.unanswered.items() if due != "odds"}
            case events.BanReach():
                assert answered, f"secrecy: {self} did not ask for {event}"
                self.reach = event
            case events.Odds():
                self._check_odds(event)
                self.odds = event
            case events.Review():
                assert self._reviews_allowed, f"secrecy: {self} did not ask for {event}"
                self._reviews_allowed -= 1
                self._check_review(event)
            case events.Picked():
                pick = (event.match, event.round, event.row, event.col, event.mine)
                assert pick in self.sent_picks, f"secrecy: {self} was sent another's pick: {event}"
            case events.Error() | events.Pong() | events.Players() | events.Rooms() | events.Totals():
                assert answered, f"answers: {self} did not ask for {event}"

    def _check_odds(self, odds):
        view = self.view
        assert view.settings.odds, f"secrecy: {self} was sent odds that the host does not allow"
        assert (odds.match, odds.round) == (view.match, view.round), f"views: {self} got stale {odds}"
        rated = [(r, c) for r, row in enumerate(odds.percents) for c, each in enumerate(row) if each >= 0]
        assert tuple(rated) == view.hidden_cells, f"views: {self} got {odds} for the board {view.board}"

    def _check_review(self, review):
        standings = self.view.standings
        assert self.view.phase == "lobby", f"secrecy: {self} was sent a review during a match"
        if standings:
            assert (review.match, review.board) == (standings.match, standings.board), (
                f"views: {self} got {review} after {standings}"
            )
        for player in review.players:
            paid = sum(call[3] for call in player.calls)
            assert paid == player.score, f"scores: the calls of {player} add up to {paid}"

    def _check_points(self, event):
        if isinstance(event, events.Reveal):
            due = {player: points_in(event, *call) for player, *call in event.calls}
            paid = {player: delta for player, delta, _, _ in event.scores}
            assert paid == due, f"scores: {event} should pay {due}"
            if pick := self.view.pick:
                delta, you = points_in(event, pick.row, pick.col, pick.mine), self.view.you
                self._outcome_due = events.Outcome(
                    event.round, delta > 0, delta, you.score + delta, you.total + delta
                )
        elif isinstance(event, events.Outcome):
            assert event == self._outcome_due, f"scores: {self} was sent {event}, not {self._outcome_due}"
            self._outcome_due = None


def _secrets_removed(lines, has_pick):
    """Without what this client may know: picks, while its own stands."""
    public = []
    for at, line in lines:
        message = orjson.loads(line)
        kind = message["type"]
        has_pick = kind == "picked" or (has_pick and kind not in ("round", "standings", "welcome"))
        if kind == "reveal":
            message["tallies"].sort()
        elif has_pick:
            for field in PICK_FIELDS.get(kind, ()):
                message.pop(field, None)
        public.append((at, message))
    return public

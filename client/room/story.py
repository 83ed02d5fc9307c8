"""A story is what one player has seen of a match so far: their rounds, others' calls, and their notes."""

from collections import Counter, deque
from math import inf
from typing import Literal

from attrs import frozen

from minepot.engine.solo import Cell
from minepot.protocol import RoomView, events
from minepot.protocol.events import Event, Player

FRESH_S = 2.5  # how long a reveal stays on show by itself
KEPT_ROUNDS = 10_000  # as many as the largest board has cells

Note = Literal["mine", "safe"]


@frozen
class OwnRound:
    number: int
    pick: events.Picked | None = None
    points: int = 0
    pot: int = 0
    shared_with: int = 0  # others who made the same call on that cell

    @property
    def right(self) -> bool:
        return self.points > 0


@frozen
class Record:
    right: int
    wrong: int


class Story:
    """A story takes each event after the view has had it. Unlike a view, it outlasts a lost connection."""

    def __init__(self) -> None:
        self._begin(None)

    def _begin(self, subject: tuple[str, int] | None) -> None:
        self.rounds: deque[OwnRound] = deque(maxlen=KEPT_ROUNDS)
        self.notes: dict[Cell, Note] = {}
        self.reveal: events.Reveal | None = None
        self.deltas: dict[int, int] = {}  # what that reveal gave each player
        self._subject = subject  # a seat's token, and the match
        self._revealed_at = -inf
        self._right: Counter[int] = Counter()
        self._wrong: Counter[int] = Counter()
        self._points: Counter[int] = Counter()

    @property
    def own_last_round(self) -> OwnRound | None:
        """Return your part in `reveal`, if you played that round."""
        own = self.rounds[-1] if self.rounds else None
        return own if own and self.reveal and own.number == self.reveal.round else None

    @property
    def tallies(self) -> dict[Cell, tuple[int, int]]:
        """Return how many called each cell of `reveal` not a mine, and how many a mine."""
        tallies = self.reveal.tallies if self.reveal else ()
        return {(row, col): (not_a_mine, mine) for row, col, not_a_mine, mine in tallies}

    def unseen_points(self, you: Player) -> int:
        """Return the part of your score that came from rounds revealed while you were away."""
        return you.score - self._points[you.id]

    def is_fresh(self, now_s: float) -> bool:
        return now_s - self._revealed_at < FRESH_S

    def record_of(self, player: Player) -> Record | None:
        """Return the player's record, or None if the calls that we saw do not explain their score."""
        if player.id not in self._points or self._points[player.id] != player.score:
            return None
        return Record(self._right[player.id], self._wrong[player.id])

    def turn_note(self, cell: Cell) -> None:
        """Change the cell's note from none to a mine, to safe, and to none again."""
        if cell not in self.notes:
            self.notes[cell] = "mine"
        elif self.notes[cell] == "mine":
            self.notes[cell] = "safe"
        else:
            del self.notes[cell]

    def apply(self, event: Event, view: RoomView, token: str, now_s: float) -> None:
        match event:
            case events.Match() | events.Standings() if self._subject != (token, event.match):
                self._begin((token, event.match))
            case events.Round():
                self.notes = {cell: note for cell, note in self.notes.items() if view.is_hidden(*cell)}
                if self.reveal and self.reveal.round != event.round - 1:  # we were away for the last one
                    self.reveal, self.deltas = None, {}
            case events.Reveal() if view.you:
                self._count_reveal(event, view, view.you)
                self._revealed_at = now_s
            case events.Outcome() if view.you and view.pick and self.reveal:
                self._count(view.you.id, event.delta)
                self.deltas[view.you.id] = event.delta
                not_a_mine, mine = self.tallies.get((view.pick.row, view.pick.col), (0, 0))
                shared_with = max((mine if view.pick.mine else not_a_mine) - 1, 0)
                self.rounds.append(
                    OwnRound(event.round, view.pick, event.delta, self.reveal.pot, shared_with)
                )

    def _count_reveal(self, reveal: events.Reveal, view: RoomView, you: Player) -> None:
        self.reveal = reveal
        # Your own points come in `outcome`, even where you are not listed.
        self.deltas = {player: delta for player, delta, _score, _total in reveal.scores if player != you.id}
        for player in view.players:
            self._points.setdefault(player.id, 0)
        for player_id, delta in self.deltas.items():
            self._count(player_id, delta)
        if you.role == "player" and view.pick is None:
            self.rounds.append(OwnRound(reveal.round))

    def _count(self, player_id: int, delta: int) -> None:
        self._points[player_id] += delta
        if delta > 0:
            self._right[player_id] += 1
        else:
            self._wrong[player_id] += 1

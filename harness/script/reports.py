"""What people read: the report of a failure, and the transcript."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from textwrap import indent

from attrs import define, evolve

from minepot.engine.cells import labelled_rows
from minepot.protocol import events
from minepot.protocol.codec import encode
from minepot.protocol.events import Event, Rows
from minepot.runtime.clock import Clock

from .actor import Actor
from .cast import Mismatch
from .steps import Crowd, Step, Turn
from .words import quoted, shortened

_LINE_LENGTH = 200
_NAMES_SHOWN = 4
_TURNS_SHOWN = 20
_RACES_SHOWN = 12  # no script can have more that each have two orders
_LABEL_WIDTH = len("  expected: ")


@define
class _Heard:
    at: float
    message: str
    board: Rows
    names: list[str]


class Reporter:
    """Gives `say` the transcript line by line, if there is a `say`."""

    def __init__(self, clock: Clock, say: Callable[[str], object] | None) -> None:
        self._clock = clock
        self._say = say
        self._began_at = clock.seconds()
        self._heard: dict[Actor, list[_Heard]] = {}
        self._races: deque[list[str]] = deque(maxlen=_RACES_SHOWN)  # how each went, for a failure's report
        self._order = ""

    def begin(self, order: str) -> None:
        """`order` says which order the coming steps take, and is empty if they have only one."""
        self._order = order
        self._races.clear()

    def race(self, step: Step, turns: Sequence[Turn]) -> None:
        lines = [f"line {turn.step.line}: {shortened(_spelled(turn), _LINE_LENGTH)}" for turn in turns]
        if len(lines) > _TURNS_SHOWN:
            lines[_TURNS_SHOWN:] = [f"and {len(lines) - _TURNS_SHOWN:,} more"]
        heading = f"  the race of line {step.line} went in this order:"
        self._races.append([heading, *(f"    {line}" for line in lines)])
        if self._say:
            for line in lines:
                self._say(f"{self._time(self._clock.seconds())}   {line}")

    def step(self, step: Step) -> None:
        self.flush()
        if self._say:
            time = self._time(self._clock.seconds())
            self._say(f"{time} line {step.line}: {shortened(step.text, _LINE_LENGTH)}")

    def event(self, actor: Actor, event: Event) -> None:
        if self._say:
            shows_board = isinstance(event, events.Match | events.Reveal | events.Standings)
            board = actor.view.board if shows_board else ()
            heard = _Heard(self._clock.seconds(), _message(event), board, [actor.name])
            self._heard.setdefault(actor, []).append(heard)

    def flush(self) -> None:
        by_actor, self._heard = self._heard, {}
        for heard in _merged(by_actor.values()):
            assert self._say
            message = shortened(heard.message, _LINE_LENGTH)
            self._say(f"{self._time(heard.at)}     to {_audience(heard.names)}: {message}")
            for line in labelled_rows(heard.board) if heard.board else ():
                self._say(" " * 17 + line)

    def say_to(self, say: Callable[[str], object] | None) -> None:
        self.flush()
        self._say = say

    def failure(self, mismatch: Mismatch) -> str:
        step = mismatch.step
        assert step
        lines = [f"{step.where}: {shortened(step.text, _LINE_LENGTH)}"]
        if mismatch.expected:
            lines.append(_labelled("expected", mismatch.expected))
        lines.append(_labelled("found", mismatch.found))
        if mismatch.waited_s is not None:
            lines.append(_labelled("waited", f"{mismatch.waited_s:,.12g}s"))
        if self._order:
            lines.append(_labelled("order", self._order))
        lines += [line for race in self._races for line in race]
        if (actor := mismatch.actor) and actor.recent:
            view, name = actor.view, _audience([actor.name])
            if view.board:
                now = self._time(self._clock.seconds()).strip()
                lines.append(f"  the board as {name} has it at {now} (round {view.round}, {view.phase}):")
                lines += [f"    {line}" for line in labelled_rows(view.board)]
            lines.append(f"  the last messages to {name}:")
            lines += [f"  {self._time(at)} {shortened(_message(e), _LINE_LENGTH)}" for at, e in actor.recent]
        return "\n".join(lines)

    def _time(self, at: float) -> str:
        return f"{at - self._began_at:9.3f}s"


def _spelled(turn: Turn) -> str:
    """Name the one of a crowd whose turn it is."""
    step = turn.step
    return f"{turn.name} {step.text.split(maxsplit=1)[1]}" if isinstance(step.names, Crowd) else step.text


def _merged(streams: Iterable[list[_Heard]]) -> list[_Heard]:
    """Give each broadcast once, with every client's messages still in the order that it got them."""
    groups: list[list[_Heard]] = []  # a message, after those that came just before it to later clients
    places: dict[str, list[int]] = {}
    for stream in streams:
        reached, own = -1, list[_Heard]()
        for heard in stream:
            place = next((place for place in places.get(heard.message, ()) if place > reached), None)
            if place is None:
                own.append(heard)
                continue
            shared = groups[place][-1]
            shared.names += heard.names
            groups[place][-1:-1] = [evolve(each, at=min(each.at, shared.at)) for each in own]
            reached, own = place, []
        for heard in own:
            places.setdefault(heard.message, []).append(len(groups))
            groups.append([heard])
    return sorted((heard for group in groups for heard in group), key=lambda heard: heard.at)


def _labelled(label: str, text: str) -> str:
    lines = "\n".join(shortened(line, 10 * _LINE_LENGTH) for line in text.split("\n"))
    return f"  {label}:".ljust(_LABEL_WIDTH) + indent(lines, " " * _LABEL_WIDTH).lstrip()


def _message(event: Event) -> str:
    """A report may be published, so it holds no token. Players are cut down to what tells them apart."""
    if isinstance(event, events.Roster) and event.players is not None:
        return f"roster host={event.host} total={event.total}: {_players(event.players)}"
    if isinstance(event, events.Standings):
        return f"standings match={event.match} reason={event.reason}: {_players(event.players)}"
    if isinstance(event, events.Welcome):
        event = evolve(event, token="(hidden)")
    fields = encode(event).decode().strip().partition(",")[2]
    return f"{event.type} {{{fields}" if fields else event.type


def _players(players: tuple[events.Player, ...]) -> str:
    def entry(player: events.Player) -> str:
        standing = f"rank {player.rank}" if player.rank else player.role
        away = "" if player.connected else ", offline"
        return f"#{player.id} {quoted(player.name)} ({standing}, score {player.score}{away})"

    return ", ".join(map(entry, players))


def _audience(names: list[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(shortened(quoted(name), 60) for name in names[:_NAMES_SHOWN]) + more

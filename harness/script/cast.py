"""A script's clients, and what can be seen of the room through them."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from minepot.protocol import events
from minepot.protocol.events import Event, Player, TotalsRow
from minepot.protocol.requests import Order

from ..memory_server import NotDone
from .actor import Actor
from .limits import MAX_CLIENTS
from .stages import Stage
from .steps import Step
from .words import did_you_mean, quoted

MAX_NEWS = 1_000


class Mismatch(Exception):
    """What was found in place of what a step says, and the client that found it."""

    def __init__(self, found: str, actor: Actor | None = None, expected: str | None = None) -> None:
        self.found = found
        self.actor = actor
        self.expected = expected
        self.step: Step | None = None
        self.waited_s: float | None = None  # for it to be otherwise

    @staticmethod
    @contextmanager
    def blamed_on(step: Step | None) -> Iterator[None]:
        """The innermost step is to blame, as when a frozen client's step is answered during `thaws`."""
        try:
            try:
                yield
            except NotDone as not_done:
                raise Mismatch(str(not_done)) from None
        except Mismatch as mismatch:
            mismatch.step = mismatch.step or step
            raise


class Cast:
    """What it has looked up is kept until `forget`, so that checking a whole crowd costs one listing."""

    def __init__(self, stage: Stage, on_event: Callable[[Actor, Event], None]) -> None:
        self.actors: dict[str, Actor] = {}
        self.by_seat: dict[int, Actor] = {}  # in join order
        self.news: defaultdict[Actor, deque[Event]] = defaultdict(lambda: deque(maxlen=MAX_NEWS))
        self.news_since = 1  # the line at which it was last cleared
        self.kicks: dict[int, events.Kicked] = {}  # by seat
        self.odds: events.Odds | None = None  # the latest
        self.own_match: int | None = None  # the running one, if it began under a host of ours
        self.first_access: events.Access | None = None  # as the first client found it
        self.changed_access = False  # under a host of ours
        self._nicknames: set[str] = set()  # all that any client has been shown
        self._stage = stage
        self._on_event = on_event
        self._synced: set[Actor] = set()
        self._witness: Actor | None = None
        self._listings: dict[Order, dict[int | str, Player]] = {}  # by id, and by name
        self._totals: dict[str, list[TotalsRow]] = {}

    def add(self, name: str) -> Actor:
        """Return the client of that name, made if there is none."""
        if name not in self.actors:
            if len(self.actors) >= MAX_CLIENTS:
                raise Mismatch(f"a script has at most {MAX_CLIENTS:,} clients")
            self.actors[name] = Actor(name, self._stage, self._saw)
        return self.actors[name]

    def find(self, name: str) -> Actor | None:
        """Find a client by the name that it joined under, or else by the nickname that it has now."""
        renamed = (actor for actor in self.actors.values() if actor.view.you and actor.view.you.name == name)
        return self.actors.get(name) or next(renamed, None)

    def names(self) -> Iterator[str]:
        yield from self.actors
        yield from (actor.view.you.name for actor in self.actors.values() if actor.view.you)

    def knows(self, name: str) -> bool:
        """Say whether anyone of that name has ever been seen in the room."""
        return name in self._nicknames or self.find(name) is not None

    def stranger(self, name: str) -> Mismatch:
        listed = [player.name for player in self._witness.view.listed] if self._witness else []
        hint = did_you_mean(name, {*self.actors, *listed} - {name})
        return Mismatch(f"nobody called {quoted(name)} has joined{hint}", self.actors.get(name))

    def clear_news(self, line: int) -> None:
        self.news.clear()
        self.news_since = line

    def forget(self) -> None:
        """The room may have changed."""
        self._synced, self._witness, self._listings, self._totals = set(), None, {}, {}

    async def is_present(self, actor: Actor) -> bool:
        """Bring a client's view up to date, and say whether it is connected to a seat."""
        if actor.seated and actor not in self._synced:
            await actor.sync()
            self._synced.add(actor)
        return actor.seated

    async def earliest(self, suits: Callable[[Actor], object] = lambda actor: True) -> Actor | None:
        """A client that lags or is frozen is chosen only if there is no other."""
        behind: list[Actor] = []
        for seat_id, actor in self.by_seat.items():
            if actor.seat_id == seat_id and suits(actor) and await self.is_present(actor):
                if not actor.is_behind:
                    return actor
                behind.append(actor)
        return min(behind, key=lambda actor: actor.frozen, default=None)

    async def witness(self) -> Actor:
        """Return the client through which the room and the absent are seen."""
        self._witness = self._witness or await self.earliest()
        if self._witness is None:
            raise Mismatch("nobody is connected to see it", next(iter(self.actors.values()), None))
        return self._witness

    async def host(self) -> Actor | None:
        """Return the host, if that is one of these clients and can be heard."""
        witness = await self.earliest()
        host = self.by_seat.get(witness.view.host or 0) if witness else None
        return host if host and host.seated and not host.frozen else None

    async def seat_id(self, name: str) -> int | None:
        """One who has gone is still known by their kick, or by their row in the evening's totals."""
        if (actor := self.find(name)) and actor.seat_id:
            return actor.seat_id
        if player := await self.look_up(name, "list"):
            return player.id
        kicked = (kick.player for kick in reversed(self.kicks.values()) if kick.name == name)
        scored = (row.player for row in await self.totals("evening") if row.name == name)
        return next(kicked, None) or next(scored, None)

    async def totals(self, span: str) -> list[TotalsRow]:
        if span not in self._totals:
            asker = await self._asker()
            self._totals[span] = await asker.fetch_totals("season" if span == "season" else "evening")
        return self._totals[span]

    async def look_up(self, name: str, order: Order) -> Player | None:
        """Return a client's or anyone else's entry in the room's list, or in its leaderboard."""
        witness = await self.witness()
        if order not in self._listings:
            listed = witness.view.listed
            complete = order == "list" and len(listed) == witness.view.total
            players = listed if complete else await (await self._asker()).fetch_players(order)
            self._listings[order] = {key: player for player in players for key in (player.id, player.name)}
        actor = self.find(name)
        return self._listings[order].get((actor.seat_id or 0) if actor else name)

    async def _asker(self) -> Actor:
        witness = await self.witness()
        if witness.frozen:
            raise Mismatch("every connected client is frozen, so none can ask the server", witness)
        return witness

    def _saw(self, actor: Actor, event: Event) -> None:
        if isinstance(event, events.Welcome):
            self.by_seat[event.you.id] = actor
        elif isinstance(event, events.Roster | events.Players):
            self._nicknames.update([player.name for player in event.players or ()])
        elif isinstance(event, events.Kicked):
            self.kicks[event.player] = event
        elif isinstance(event, events.Odds):
            self.odds = event
        elif isinstance(event, events.Ready):
            self.first_access = self.first_access or actor.view.access
        elif isinstance(event, events.Access) and actor.seated and actor.view.is_host:
            self.changed_access = True
        elif isinstance(event, events.Match) and actor.seated and actor.view.is_host:
            self.own_match = event.match
        elif isinstance(event, events.Standings) and event.match == self.own_match:
            self.own_match = None
        self.news[actor].append(event)
        self._on_event(actor, event)

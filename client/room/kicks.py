"""This module follows who has been put out of the room, and whom a ban would reach."""

from attrs import evolve

from minepot.protocol import Closed, events
from minepot.protocol.events import Player

from ..language import _

REMEMBERED = 20


class Kicks:
    def __init__(self) -> None:
        self.ban_reach: events.BanReach | None = None
        self.own: events.Kicked | None = None
        self.removed: list[Player] = []  # since the last match began; the host may still ban or erase them

    def note(self, kicked: events.Kicked, player: Player | None) -> None:
        """Someone who is erased at once is listed without their name, unless there is nothing left to do."""
        if any(each.id == kicked.player for each in self.removed):
            self.removed = [each for each in self.removed if not (kicked.erased and each.id == kicked.player)]
        elif player and not (kicked.erased and (kicked.banned or player.strategy)):
            if kicked.erased:
                player = evolve(player, name=_("Erased player"), score=0, total=0)
            self.removed = [*self.removed, evolve(player, kicked=True, connected=False)][-REMEMBERED:]

    def explain(self, closed: Closed) -> Closed:
        """Our own `kicked` says more than the bye that follows it."""
        if self.own and self.own.banned:
            return evolve(closed, code="banned", detail="by_operator" if self.own.by is None else "by_host")
        return evolve(closed, code="removed") if self.own and self.own.by is None else closed

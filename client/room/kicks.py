"""This module follows who has been put out of the room, and whom a ban would reach."""

from attrs import evolve

from minepot.protocol import Closed, events


class Kicks:
    def __init__(self) -> None:
        self.ban_reach: events.BanReach | None = None
        self.own: events.Kicked | None = None

    def explain(self, closed: Closed) -> Closed:
        """Our own `kicked` says more than the bye that follows it."""
        if self.own and self.own.banned:
            return evolve(closed, code="banned", detail="by_operator" if self.own.by is None else "by_host")
        return evolve(closed, code="removed") if self.own and self.own.by is None else closed

"""This module decides when a round needs its player's attention."""

from minepot.protocol import RoomView

from .rivals import others_awaited

HURRY_S = 5


class Alerts:
    """A round alerts once at its start, once when everyone else has picked, and once in its last seconds."""

    def __init__(self) -> None:
        self._round = (0, 0)
        self._given: set[str] = set()

    def due(self, view: RoomView, now_s: float) -> bool:
        if not view.can_pick or view.pause:
            return False
        if self._round != (view.match, view.round):
            self._round, self._given = (view.match, view.round), set()
        reasons = {"start"}
        if others_awaited(view) == 0:
            reasons.add("last")
        if view.reveal_at - now_s <= HURRY_S:
            reasons.add("hurry")
        is_new = not reasons <= self._given
        self._given |= reasons
        return is_new

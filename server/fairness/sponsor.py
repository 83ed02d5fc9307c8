"""A room's clock, job runner and cache, each charged to the room's sponsor.

The sponsor is the address that last created or configured the room, started a match in it or added a bot.
Without one, anybody could open rooms full of bots, leave, and have the server work for them at no cost.
"""

from collections.abc import Callable
from functools import partial

from minepot.runtime.clock import Clock, DelayedCall
from minepot.runtime.jobs import MakeJob, Result
from minepot.runtime.pending import PendingAction

from ..addresses import address_group
from ..live.needs import Evictable
from ..room.state import RoomState
from .review_cache import ReviewCache
from .scheduler import Work
from .shares import Share, Shares


class RoomSponsor:
    """This follows one room's sponsor as it changes, and keeps that address's share alive."""

    def __init__(
        self, clock: Clock, shares: Shares, cache: ReviewCache, repeatable: bool, state: RoomState
    ) -> None:
        self.seconds = clock.seconds
        self.repeatable = repeatable
        self._clock = clock
        self._shares = shares
        self._cache = cache
        self._state = state
        self._address = state.sponsor
        self._share = shares.of(state.sponsor)

    def callLater(self, delay_s: float, action: Work) -> DelayedCall:
        share = self._current_share()
        if share.exempt:
            return self._clock.callLater(delay_s, action)
        return _ChargedTimer(self._clock, delay_s, partial(self._take_turn, share), action)

    def spend(self, work: Work) -> None:
        self._current_share().spend(work)

    def run(self, make_job: MakeJob[Result], receiver: Callable[[Result | None], None]) -> None:
        self._current_share().run_job(make_job, receiver)

    def cache(self, item: Evictable, size: int) -> None:
        self._cache.put(item, self._current_share(), size)

    def uncache(self, item: Evictable) -> None:
        self._cache.remove(item)

    def _current_share(self) -> Share:
        if self._address != self._state.sponsor:
            self._address = self._state.sponsor
            self._share = self._shares.of(self._address)
        return self._share

    def _take_turn(self, share: Share, work: Work) -> None:
        share.take_turn(work, for_others=share.is_waiting and self._has_other_addresses())

    def _has_other_addresses(self) -> bool:
        own = self._address and address_group(self._address)
        return any(seat.address and address_group(seat.address) != own for seat in self._state.seats.online)


class _ChargedTimer(PendingAction):
    """Once due, this timer waits for its share's turn. It can be cancelled while it waits."""

    __slots__ = ("_timer",)

    def __init__(self, clock: Clock, delay_s: float, take_turn: Callable[[Work], None], action: Work) -> None:
        PendingAction.__init__(self, action)
        self._timer = clock.callLater(delay_s, partial(take_turn, self.fire))

    def cancel(self) -> None:
        PendingAction.cancel(self)
        if self._timer.active():
            self._timer.cancel()

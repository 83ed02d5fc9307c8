"""A seat in a room, kept across broken connections."""

import random
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

from attrs import evolve
from twisted.internet.defer import Deferred, fail, succeed
from twisted.internet.endpoints import connectProtocol
from twisted.internet.interfaces import IStreamClientEndpoint
from twisted.python.failure import Failure

from minepot.runtime.clock import Reactor
from minepot.runtime.timer import Timer

from . import events
from .address import Address
from .channel import Channel, endpoint_for
from .codes import RESUMABLE_BYES
from .events import Event
from .names import printable
from .requests import VERSION, Join, Leave, Ping, Request
from .status import Closed, ConnectionFailed, Online, Resuming, Status, diagnose
from .view import RoomView

JOIN_TIMEOUT_S = 10
LEAVE_TIMEOUT_S = 2
RESUME_FOR_S = 300
FIRST_RETRY_S = 0.25
LONGEST_RETRY_S = 4.0

_LEFT = Closed("left", "You left the room.")


class Client:
    """Joins a room, keeps `view` current, pings, and resumes its seat by itself.

    `on_event` is called with each event once the view has it, and `on_status` whenever `status` changes.
    `endpoint` replaces the network, for tests. Use a client on the reactor's thread only.
    """

    def __init__(
        self,
        reactor: Reactor,
        address: Address,
        *,
        name: str | None = None,
        password: str | None = None,
        bot: bool = False,
        spectator: bool = False,
        token: str | None = None,
        tls_ca: Path | None = None,
        on_event: Callable[[Event], object] = lambda event: None,
        on_status: Callable[[Status], object] = lambda status: None,
        endpoint: IStreamClientEndpoint | None = None,
    ) -> None:
        self.address = address
        self.view = RoomView()
        self.token = token
        self.status: Status | None = None  # None until the first attempt has ended
        self._reactor = reactor
        self._endpoint = endpoint or endpoint_for(reactor, address, tls_ca)
        self._fresh_join = Join(VERSION, name, address.room, password, None, bot or None, spectator or None)
        self._on_event = on_event
        self._on_status = on_status
        self._channel: Channel | None = None
        self._timer = Timer(reactor)  # the next retry, or the time limit of a join or leave
        self._seat_was_gone = False
        self._give_up_at = 0.0
        self._retry_s = FIRST_RETRY_S
        self._joined: Deferred[None] = Deferred()
        self._left: Deferred[None] | None = None
        self._barriers: dict[int, Deferred[None]] = {}
        self._barrier_ids = count(-1, -1)  # negative, to stay clear of the ids that callers choose

    def connect(self) -> Deferred[None]:
        """Fires when seated, or fails with `ConnectionFailed`. There are no retries until there is a seat."""
        self._attempt()
        return self._joined

    def send(self, request: Request) -> bool:
        """Send a request, or return False while not online. Nothing is queued: it would be stale."""
        if self._channel is None or not isinstance(self.status, Online):
            return False
        self._channel.send(request)
        return True

    def sync(self) -> Deferred[None]:
        """Fires once the view has all that was due before now, and earlier requests have their answers."""
        barrier_id = next(self._barrier_ids)
        if not self.send(Ping(id=barrier_id)):
            return fail(ConnectionFailed(Closed("lost", "Not connected.")))
        return self._barriers.setdefault(barrier_id, Deferred())

    def leave(self) -> Deferred[None]:
        """Give the seat up. Fires when the connection has ended."""
        if not self.send(Leave()):
            self.close()
            return succeed(None)
        self._left = self._left or Deferred()
        self._timer.set(LEAVE_TIMEOUT_S, self.close)
        return self._left

    def close(self) -> None:
        """Hang up for good, without giving the seat up: `token` can still resume it."""
        self._finish(_LEFT)

    def drop(self) -> None:
        """Break the connection as a bad network would, to see the client resume."""
        if isinstance(self.status, Online):
            self._interrupted(Closed("lost", "The connection was dropped on purpose."))

    def _attempt(self) -> None:
        self._channel = channel = Channel(self._reactor, self._receive, self._lost)
        self._timer.set(JOIN_TIMEOUT_S, lambda: self._lost(TimeoutError()))

        def ended(result: Any) -> None:
            if channel is not self._channel:
                return
            if isinstance(result, Failure):
                self._lost(result.value or ConnectionError())
            else:
                self._send_join()

        connectProtocol(self._endpoint, channel).addBoth(ended)

    def _send_join(self) -> None:
        assert self._channel
        if self.token:
            self._channel.send(Join(VERSION, room=self.address.room, token=self.token))
        else:
            name = self.view.you.name if self.view.you else self._fresh_join.name
            self._channel.send(evolve(self._fresh_join, name=name))

    def _receive(self, event: Event) -> None:
        seated = isinstance(self.status, Online)
        if isinstance(event, events.Error) and not seated:
            self._join_refused(event)
            return
        self.view.apply(event, self._reactor.seconds())
        if isinstance(event, events.Welcome):
            self._welcomed(event)
            return
        self._on_event(event)
        if isinstance(event, events.Pong) and event.id in self._barriers:
            self._barriers.pop(event.id).callback(None)
        elif isinstance(event, events.Bye):
            ending = Closed(event.code, printable(event.message))
            (self._interrupted if event.code in RESUMABLE_BYES else self._finish)(ending)

    def _join_refused(self, error: events.Error) -> None:
        if error.code == "bad_token" and self.token:
            self.token, self._seat_was_gone = None, True
            self._send_join()
        else:
            self._finish(Closed(error.code, printable(error.message)))

    def _welcomed(self, welcome: events.Welcome) -> None:
        self._timer.cancel()
        self.token = welcome.token
        self.status, self._seat_was_gone = Online(afresh=self._seat_was_gone), False
        self._on_event(welcome)
        if isinstance(self.status, Online):  # the listener may have closed us
            self._on_status(self.status)
        if not self._joined.called:
            self._joined.callback(None)

    def _lost(self, cause: BaseException) -> None:
        self._interrupted(diagnose(cause, self.address))

    def _interrupted(self, cause: Closed) -> None:
        now = self._reactor.seconds()
        if self._left:
            self._finish(_LEFT)
        elif self.status is None or isinstance(self.status, Closed):
            self._finish(cause)
        elif isinstance(self.status, Online):
            self._give_up_at, self._retry_s = now + RESUME_FOR_S, FIRST_RETRY_S
            self._retry_later()
            self._change_status(Resuming(), cause)
        elif now < self._give_up_at:
            self._retry_later()
        else:
            self._finish(Closed("lost", f"Gave up after {RESUME_FOR_S // 60} minutes. {cause.message}"))

    def _retry_later(self) -> None:
        self._hang_up()
        # Jitter keeps a crowd that lost one server from coming back in the same instant.
        self._timer.set(self._retry_s * random.uniform(0.5, 1), self._attempt)
        self._retry_s = min(self._retry_s * 2, LONGEST_RETRY_S)

    def _finish(self, closed: Closed) -> None:
        if isinstance(self.status, Closed):
            return
        was_connecting = self._channel is not None and self.status is None
        self._hang_up()
        self._change_status(closed, closed)
        if was_connecting:
            self._joined.errback(ConnectionFailed(closed))
        if self._left:
            self._left.callback(None)

    def _change_status(self, status: Resuming | Closed, cause: Closed) -> None:
        self.status = status
        barriers, self._barriers = self._barriers, {}
        self._on_status(status)
        for barrier in barriers.values():
            barrier.errback(ConnectionFailed(cause))

    def _hang_up(self) -> None:
        self._timer.cancel()
        if self._channel:
            self._channel.close()
            self._channel = None

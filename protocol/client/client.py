"""A seat in a room, kept across broken connections."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from attrs import evolve
from twisted.internet.defer import Deferred, fail, succeed
from twisted.internet.endpoints import connectProtocol
from twisted.internet.interfaces import IStreamClientEndpoint
from twisted.python.failure import Failure

from minepot.runtime.clock import Reactor
from minepot.runtime.timer import Timer

from .. import events
from ..address import Address
from ..codec import DecodeError
from ..codes import RESUMABLE_BYES
from ..events import Event
from ..names import MAIN_ROOM, printable
from ..requests import VERSION, Join, Leave, Request
from ..view import RoomView
from .back_off import RESUME_FOR_S, BackOff
from .channel import Channel
from .endpoints import endpoint_for
from .impossible import why_impossible
from .status import Closed, ConnectionFailed, Online, Resuming, Status, broken_server, diagnose

JOIN_TIMEOUT_S = 10
LEAVE_TIMEOUT_S = 2

_LEFT = Closed("left", "You left the room.")
_NOT_CONNECTED = Closed("lost", "Not connected.")


class Client:
    """A client joins a room, keeps `view` current, pings, and resumes its seat by itself.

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
        grace: bool = False,
        presenter: bool = False,
        key: str | None = None,
        host_key: str | None = None,
    ) -> None:
        self.address = address
        self.view = RoomView()
        self.token = token
        self.status: Status | None = None  # None until the first attempt has ended
        self._reactor = reactor
        self._endpoint = endpoint or endpoint_for(reactor, address, tls_ca)
        # Only the server knows whether `/den/` is a sub-path or a room typed with a slash after it.
        room = None if address.websocket and address.room == MAIN_ROOM else address.room
        self._fresh_join = Join(
            VERSION,
            name,
            room,
            password,
            bot=bot or None,
            spectator=spectator or None,
            grace=grace or None,
            presenter=presenter or None,
            key=key,
            host_key=host_key,
        )
        self._on_event = on_event
        self._on_status = on_status
        self._channel: Channel | None = None
        self._timer = Timer(reactor)  # the next retry, or the time limit of a join or leave
        self._seat_was_gone = False
        self._back_off = BackOff()
        self._last_loss = _NOT_CONNECTED
        self._joined: Deferred[None] = Deferred()
        self._left: Deferred[None] | None = None

    def connect(self) -> Deferred[None]:
        """The result fires once there is a seat and `view` is whole, or fails with `ConnectionFailed`.

        There are no retries until there is a seat.
        """
        self._attempt()
        return self._joined

    def send(self, request: Request) -> bool:
        """Send a request, or return False while not online. Nothing is queued: it would be stale."""
        if self._channel is None or not isinstance(self.status, Online):
            return False
        self._channel.send(request)
        return True

    def sync(self) -> Deferred[None]:
        """The result fires once the view has all that was due, and earlier requests have their answers."""
        if self._channel is None or not isinstance(self.status, Online):
            return fail(ConnectionFailed(_NOT_CONNECTED))

        def ended(passed: bool) -> None:
            if not passed:
                raise ConnectionFailed(self._last_loss)

        return self._channel.sync().addCallback(ended)

    def leave(self) -> Deferred[None]:
        """Give the seat up. The result fires when the connection has ended."""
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
            self._back_off = BackOff()  # the server is not to blame
            self._interrupted(Closed("lost", "The connection was dropped on purpose."))

    def _attempt(self) -> None:
        self._channel = channel = Channel(self._reactor, self._receive, self._lost, self._is_in_a_match)
        self._timer.set(JOIN_TIMEOUT_S, lambda: self._lost(TimeoutError()))

        def ended(result: Any) -> None:
            if channel is not self._channel:
                return
            if isinstance(result, Failure):
                self._lost(result.value or ConnectionError())
            else:
                self._send_join()

        connectProtocol(self._endpoint, channel).addBoth(ended)

    def _is_in_a_match(self) -> bool:
        return isinstance(self.status, Online) and self.view.phase != "lobby"

    def _send_join(self) -> None:
        assert self._channel
        if self.token:
            self._channel.send(
                Join(VERSION, room=self._fresh_join.room, token=self.token, grace=self._fresh_join.grace)
            )
        else:
            name = self.view.you.name if self.view.you else self._fresh_join.name
            self._channel.send(evolve(self._fresh_join, name=name))

    def _receive(self, event: Event) -> None:
        if isinstance(event, events.Error) and not isinstance(self.status, Online):
            self._join_refused(event)
            return
        if fault := why_impossible(event, self.view):
            self._finish(broken_server(self.address, f"It sent {event.type} with {fault}."))
            return
        self.view.apply(event, self._reactor.seconds())
        if isinstance(event, events.Welcome):
            self._welcomed(event)
            return
        if isinstance(event, events.Ready) and not self._left:
            self._timer.cancel()
        self._on_event(event)
        if isinstance(event, events.Ready) and not self._joined.called:
            self._joined.callback(None)
        elif isinstance(event, events.Bye):
            ending = Closed(event.code, printable(event.message), until=event.until)
            # A server that is full may have space again long before the seat is given up.
            if event.code in RESUMABLE_BYES or (event.code == "server_full" and self.status == Resuming()):
                self._interrupted(ending)
            else:
                self._finish(ending)

    def _join_refused(self, error: events.Error) -> None:
        if error.code == "bad_token" and self.token:
            self.token, self._seat_was_gone = None, True
            if self._fresh_join.key:  # the member may have moved to another client, and nobody asked for this
                self._fresh_join = evolve(self._fresh_join, if_free=True)
            self._send_join()
        elif error.code == "bad_host_key" and self._seat_was_gone and self._fresh_join.host_key:
            self._fresh_join = evolve(self._fresh_join, host_key=None)  # it was renewed while we sat there
            self._send_join()
        else:
            self._finish(Closed(error.code, printable(error.message), error.detail, error.until))

    def _welcomed(self, welcome: events.Welcome) -> None:
        self.token = welcome.token
        self.status, self._seat_was_gone = Online(afresh=self._seat_was_gone), False
        self._back_off.connected(self._reactor.seconds())
        self._on_event(welcome)
        if isinstance(self.status, Online):  # the listener may have closed us
            self._on_status(self.status)

    def _lost(self, cause: BaseException) -> None:
        if isinstance(cause, DecodeError) and isinstance(self.status, Online):
            self._finish(broken_server(self.address, str(cause)))  # resuming would only bring it again
        else:
            self._interrupted(diagnose(cause, self.address))

    def _interrupted(self, cause: Closed) -> None:
        if self._left:
            self._finish(_LEFT)
            return
        if self.status is None or isinstance(self.status, Closed):
            self._finish(cause)
            return
        wait_s = self._back_off.next_wait_s(self._reactor.seconds())
        if wait_s is None:
            self._finish(Closed("lost", f"Gave up after {RESUME_FOR_S // 60} minutes. {cause.message}"))
            return
        self._timer.set(wait_s, self._attempt)
        self._hang_up(Resuming(), cause)

    def _finish(self, closed: Closed) -> None:
        if isinstance(self.status, Closed):
            return
        was_seated, was_connecting = self.status is not None, self._channel is not None
        self._timer.cancel()
        self._hang_up(closed, closed)
        if not self._joined.called:
            if was_seated and closed.code == _LEFT.code:
                self._joined.callback(None)
            elif was_seated or was_connecting:
                self._joined.errback(ConnectionFailed(closed))
        if self._left:
            self._left.callback(None)

    def _hang_up(self, status: Resuming | Closed, cause: Closed) -> None:
        channel, self._channel = self._channel, None
        changed = status != self.status
        self.status, self._last_loss = status, cause
        try:
            if changed:
                self._on_status(status)
        finally:
            if channel:
                channel.close()  # fails what waits in `sync`, which should find the new status

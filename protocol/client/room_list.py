"""Asks a server for its rooms, without joining one."""

from pathlib import Path

from twisted.internet.defer import Deferred
from twisted.internet.endpoints import connectProtocol

from minepot.runtime.clock import Reactor
from minepot.runtime.timer import Timer

from ..address import Address
from ..events import Bye, Error, Event, Rooms
from ..names import printable
from ..requests import ListRooms
from .channel import Channel
from .endpoints import CONNECT_TIMEOUT_S, endpoint_for
from .status import Closed, ConnectionFailed, diagnose


def fetch_rooms(
    reactor: Reactor, address: Address, *, password: str | None = None, tls_ca: Path | None = None
) -> Deferred[Rooms]:
    """Fails with `ConnectionFailed`. It has its own connection: behind a proxy, that one could not join."""
    endpoint = endpoint_for(reactor, address, tls_ca)
    answer: Deferred[Rooms] = Deferred()
    timer = Timer(reactor)

    def finish(result: Rooms | Closed) -> None:
        if answer.called:
            return
        timer.cancel()
        channel.close()
        if isinstance(result, Rooms):
            answer.callback(result)
        else:
            answer.errback(ConnectionFailed(result))

    def receive(event: Event) -> None:
        if isinstance(event, Rooms):
            finish(event)
        elif isinstance(event, Error | Bye):
            finish(Closed(event.code, printable(event.message)))

    def lost(cause: BaseException) -> None:
        finish(diagnose(cause, address))

    channel = Channel(reactor, receive, lost)
    timer.set(2 * CONNECT_TIMEOUT_S, lambda: lost(TimeoutError()))
    connecting = connectProtocol(endpoint, channel)
    connecting.addCallbacks(lambda _: channel.send(ListRooms(password)), lambda failure: lost(failure.value))
    return answer

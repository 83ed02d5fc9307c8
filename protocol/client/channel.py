"""One connection, seen from the client: requests out, events in, and the pings that test it."""

from collections.abc import Callable
from typing import Any

from twisted.internet.defer import Deferred, succeed
from twisted.internet.protocol import connectionDone
from twisted.protocols.basic import LineOnlyReceiver
from twisted.python.failure import Failure

from minepot.runtime.clock import Clock
from minepot.runtime.timer import Timer

from .. import events
from ..codec import MAX_EVENT_BYTES, DecodeError, decode_event, encode
from ..events import Event
from ..requests import Ping, Request

PING_INTERVAL_S = 15
UNANSWERED_PINGS = 2  # with the interval before the first, 45 s of silence

# In a hurry, a request that has no answer is followed by a ping, and the two waits end within 10 s.
ANSWER_WAIT_S = 3
PONG_WAIT_S = 6

BARRIER_IDS = range(-(10**9), -2 * 10**9, -1)  # far from the ids that programs and scripts choose

_ANSWERS = (events.Picked, events.Pong, events.Error, events.Players)


class Channel(LineOnlyReceiver):
    """Calls `on_event` for each event, then `on_lost` once with the cause, unless `close` came first.

    While `in_a_hurry()`, it notices a dead connection soon after a request, and not only by its silence.
    """

    delimiter = b"\n"
    MAX_LENGTH = MAX_EVENT_BYTES
    most_unanswered_pings: float = UNANSWERED_PINGS
    transport: Any

    def __init__(
        self,
        clock: Clock,
        on_event: Callable[[Event], None],
        on_lost: Callable[[BaseException], None],
        in_a_hurry: Callable[[], bool] = lambda: False,
    ) -> None:
        self._on_event = on_event
        self._on_lost = on_lost
        self._in_a_hurry = in_a_hurry
        self._ping_timer = Timer(clock)
        self._unanswered_pings = 0
        self._answer_timer = Timer(clock)
        self._answers_owed = 0
        self._barriers: dict[int | None, Deferred[bool]] = {}
        self._barrier_ids = iter(BARRIER_IDS)
        self._closed = False

    def send(self, request: Request) -> None:
        if self._closed:
            return
        self.transport.write(encode(request))
        if self._in_a_hurry():
            self._answers_owed += 1
            if not self._answer_timer.active:
                self._answer_timer.set(ANSWER_WAIT_S, self._probe)

    def sync(self) -> Deferred[bool]:
        """Pass a ping barrier, whose pong `on_event` is not shown.

        Fires True once all that was due before now has come, or False if the connection ends first.
        """
        if self._closed:
            return succeed(False)
        barrier_id = next(self._barrier_ids)
        barrier = self._barriers[barrier_id] = Deferred()
        self.send(Ping(id=barrier_id))
        return barrier

    def close(self) -> None:
        if not self._closed:
            self._hang_up()
            self._abandon_barriers()

    def connectionMade(self) -> None:
        if self._closed:
            self.transport.abortConnection()
            return
        self.transport.setTcpNoDelay(True)
        self._ping_timer.set(PING_INTERVAL_S, self._keep_alive)

    def lineReceived(self, line: bytes) -> None:
        if self._closed or not line or line.isspace():
            return
        self._unanswered_pings = 0
        try:
            event = decode_event(line)
        except DecodeError as error:
            self._lose(error)
            return
        if self._answers_owed and isinstance(event, _ANSWERS):
            self._answered()
        if isinstance(event, events.Pong) and event.id in self._barriers:
            self._barriers.pop(event.id).callback(True)
        elif event is not None:
            self._on_event(event)

    def lineLengthExceeded(self, line: bytes) -> None:
        self._lose(DecodeError("The line is longer than 1 MiB."))

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.transport = None
        self._lose(reason.value or ConnectionError())

    def _keep_alive(self) -> None:
        if self._unanswered_pings >= self.most_unanswered_pings:
            self._lose(TimeoutError())
            return
        self._unanswered_pings += 1
        self._ping_timer.set(PING_INTERVAL_S, self._keep_alive)
        self.send(Ping())

    def _probe(self) -> None:
        """Not every request has an answer of its own, but a pong vouches for all that went before."""
        self._answer_timer.set(PONG_WAIT_S, lambda: self._lose(TimeoutError()))
        self.sync()
        self._answers_owed = 1

    def _answered(self) -> None:
        self._answers_owed -= 1
        if self._answers_owed:
            self._answer_timer.set(ANSWER_WAIT_S, self._probe)
        else:
            self._answer_timer.cancel()

    def _lose(self, cause: BaseException) -> None:
        if not self._closed:
            self._hang_up()
            self._on_lost(cause)
            self._abandon_barriers()

    def _hang_up(self) -> None:
        self._closed = True
        self._ping_timer.cancel()
        self._answer_timer.cancel()
        if self.transport:
            self.transport.abortConnection()

    def _abandon_barriers(self) -> None:
        barriers, self._barriers = self._barriers, {}
        for barrier in barriers.values():
            barrier.callback(False)

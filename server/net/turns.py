"""A connection's states, from its first message to its close. `Connection` adds how it opens and its limits.

`_State` lists what a connection can be doing, and only this module changes that. These rules hold throughout.

- Messages are handled in the address's turn, one at a time, so that a burst cannot delay other players.
- While a turn is due the socket is not read, so the server holds one read at most and TCP slows the client.
- A request that waits for a password's hash holds back those after it, so their order never changes.
- What a client sent before it went is still carried out. What it sent before we end it is not.
"""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from typing import Any

from twisted.internet import protocol
from twisted.internet.interfaces import IHalfCloseableProtocol
from twisted.python.failure import Failure
from zope.interface import implementer

from minepot.runtime.clock import Clock
from minepot.runtime.timer import Timer

from ..counts import log_fault
from ..fairness.sockets import SocketAccount
from ..sessions.session import Session
from .framing import Framing
from .output import Output

CLOSE_GRACE_S = 5  # a client that never reads its `bye` would otherwise never close


class _State(Enum):
    """Any state before CLOSING can also end the connection: by CLOSING if we end it, and else by GONE."""

    READING = auto()  # all that came has been handled; more bytes lead to HANDLING
    HANDLING = auto()  # a light address's one message is handled at once; then READING, or else WAITING
    WAITING = auto()  # the socket is not read until the rest has had its turns; then READING
    FINISHING = auto()  # as WAITING, but the client has gone, and its `leave` must still count; then GONE
    CLOSING = auto()  # nothing more is handled, and the client has `CLOSE_GRACE_S` to read; then GONE
    GONE = auto()


READING, HANDLING, WAITING, FINISHING, CLOSING, GONE = _State


@implementer(IHalfCloseableProtocol)
class TurnTaker(protocol.Protocol):
    transport: Any
    output: Output
    account: SocketAccount

    def __init__(self, clock: Clock, *, encrypted: bool) -> None:
        self.is_shaking_hands = encrypted
        self.session: Session | None = None
        self._timer = Timer(clock)  # for whatever will end it
        self._turn_timer = Timer(clock)
        self._address: str | None = None
        self._framing: Framing | None = None  # none until it is chosen, and none once closed
        self._state = READING

    @property
    def closed(self) -> bool:
        return self._state in (CLOSING, GONE)

    @property
    def _turn_is_due(self) -> bool:
        return self._state in (HANDLING, WAITING, FINISHING)

    # Reading

    def dataReceived(self, data: bytes) -> None:
        if self._framing is None:
            if not self.closed:
                self._choose_framing(data)
            return
        self._framing.feed(data)
        if self._state is READING:
            self._state = HANDLING
            self._ask_for_a_turn()
        if self._state is HANDLING:
            self._state = WAITING
            self.transport.pauseProducing()

    def _choose_framing(self, data: bytes) -> None:
        raise NotImplementedError

    def _shake_hands_in_turn(self, step: Callable[[], None]) -> None:
        def take_step() -> None:
            if self._state is WAITING:
                self._state = READING
            if self._state is not GONE:
                self.transport.resumeProducing()
                step()

        if not self.closed:  # one that was refused still shakes hands, to be told why
            self._state = WAITING
        self.transport.pauseProducing()
        self.account.share.take_turn(take_step)

    def _ask_for_a_turn(self, finish: Callable[[], None] | None = None) -> None:
        self.account.share.take_turn(partial(self._take_turn, finish) if finish else self._take_turn)

    def _take_turn(self, finish: Callable[[], None] | None = None) -> None:
        """Handle one message, or `finish` one that had to wait. Before the next, others have a turn."""
        if self._framing is None:  # it has closed meanwhile
            return
        try:
            if finish:
                finish()
            more = finish is not None or self._framing.step()
        except Exception:
            log_fault(f"dropped {self._address}: a fault in the server")
            self.close()
            return
        self.output.flush()
        if self.closed:
            return
        if self.session and (waiting := self.session.waiting):
            self.session.waiting = None
            waiting.addCallback(self._ask_for_a_turn)
        elif more:
            self._turn_timer.set(0, self._ask_for_a_turn)
        elif self._state is FINISHING:
            self._release()
        else:
            self._read_on(READING)

    def _read_on(self, state: _State) -> None:
        was, self._state = self._state, state
        if was is WAITING:
            self.transport.resumeProducing()

    # Closing

    def close(self) -> None:
        if self._state is FINISHING:
            self._release()
        elif not self.closed:
            self._read_on(CLOSING)  # TLS waits to hear the client close too
            self._stop_serving()
            self.account.end_session(self.abort)
            self._timer.set(CLOSE_GRACE_S, self.transport.abortConnection)
            self.output.flush_and_close()

    def abort(self) -> None:
        if self._state is FINISHING:
            self._release()
        elif self._state is not GONE:
            self._state = CLOSING
            self._stop_serving()
            self.transport.abortConnection()

    def readConnectionLost(self) -> None:
        """The client has finished sending, as `nc` does, and may still read its answers."""
        if self.session and self.session.place:  # some may be waiting for the disk
            self.session.place[0].occupants.after_held(self.close)
        else:
            self.close()

    def writeConnectionLost(self) -> None:
        pass

    def connectionLost(self, reason: Failure = protocol.connectionDone) -> None:
        self.output.stopProducing()
        if self._turn_is_due and not self.is_shaking_hands:
            self._state = FINISHING
        else:
            self._release()

    def _release(self) -> None:
        self._state = GONE
        self._stop_serving()
        self.account.close()
        if self.session:
            self.session.forget_link()

    def _stop_serving(self) -> None:
        self._timer.cancel()
        self._turn_timer.cancel()
        if self._framing:
            self._framing.drop_input()
        self._framing = None
        if self.session:
            self.session.end()

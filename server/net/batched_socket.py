"""Accepted sockets that are read, served and written to in batches.

Left to itself, Twisted reads one socket and serves it before it reads the next, so system calls and Python
keep pushing each other out of the processor's caches. It also buffers each write, and asks the system in a
later turn whether the socket is writable, which costs two more system calls for each message.

Here a turn of the reactor first reads the sockets that are ready, then hands each read to its protocol, and
then sends what was written. Nothing waits for a batch to fill, and nothing is held while the reactor sleeps.
So an idle server answers at once, and the further a busy one falls behind, the less each message costs it.

Only what the system will not take is left to Twisted. The socket is then backed up, and all its writes go
through Twisted's buffer, in order, until that is empty.

Only public methods are replaced: the socket's, and the reactor's `doIteration`, which polls once.
"""

from functools import cache
from typing import Any

from twisted.internet import main, tcp

from ..counts import log_fault

BATCH_SOCKETS = 64  # more would gain little, and delay the first answers
HELD_BYTES = 4096  # past this a write is not held, so that the writer learns in time that the socket is full


class Batch:
    def __init__(self, reactor: Any) -> None:
        self.reads: list[tuple[BatchedSocket, bytes]] = []
        self.writers: list[BatchedSocket] = []
        self._poll, reactor.doIteration = reactor.doIteration, self._take_turn

    def serve(self) -> None:
        reads, self.reads = self.reads, []
        for each, data in reads:
            try:
                if each.connected and not each.disconnecting:
                    each.protocol.dataReceived(data)
            except Exception:
                log_fault("dropped a connection: a fault in the server")
                each.abortConnection()
        self.send()

    def send(self) -> None:
        writers, self.writers = self.writers, []
        for each in writers:
            each.send_held()

    def _take_turn(self, timeout_s: float | None) -> None:
        if self.writers:  # timers have written since the last poll
            self.send()
        self._poll(timeout_s)
        self.serve()


_batch_of = cache(Batch)


class BatchedSocket(tcp.Server):
    protocol: Any
    _backed_up = False
    _held = b""

    def doRead(self) -> Any:
        try:
            data = self.socket.recv(self.bufferSize)
        except BlockingIOError:
            return None
        except OSError:
            return main.CONNECTION_LOST
        if not data:
            return main.CONNECTION_DONE
        batch = _batch_of(self.reactor)
        batch.reads.append((self, data))
        if len(batch.reads) >= BATCH_SOCKETS:
            batch.serve()
        return None

    def write(self, data: bytes) -> None:
        if self._backed_up:
            tcp.Server.write(self, data)
            return
        is_first, self._held = not self._held, self._held + data
        if len(self._held) > HELD_BYTES:
            self.send_held()
        elif is_first:
            _batch_of(self.reactor).writers.append(self)

    def send_held(self) -> None:
        data, self._held = self._held, b""
        if data and self.connected:
            try:
                data = data[self.socket.send(data) :]
            except OSError:  # it is full or broken, and Twisted deals with both
                self._backed_up = True
            if data:
                tcp.Server.write(self, data)

    def startWriting(self) -> None:
        """Twisted also calls this in order to close the socket."""
        self.send_held()
        self._backed_up = True
        tcp.Server.startWriting(self)

    def stopWriting(self) -> None:
        self._backed_up = False
        tcp.Server.stopWriting(self)

    def abortConnection(self) -> None:
        self.send_held()
        self.disconnecting = True  # so that a read in the batch is not served
        tcp.Server.abortConnection(self)


def work_in_batches(port: Any) -> None:
    """Have a listening port accept such sockets. Windows' IOCP reactor keeps its own kind."""
    if isinstance(port, tcp.Port):
        port.transport = BatchedSocket
        _batch_of(port.reactor)  # now, since it takes effect only from the reactor's next turn

"""An accepted socket that sends at once. It overrides public methods only.

Twisted buffers each write, and asks the system in a later turn whether the socket is writable. It nearly
always is, so that costs two more system calls for each message, and a turn of latency.
"""

from typing import Any

from twisted.internet import tcp


class EagerSocket(tcp.Server):
    _backed_up = False  # Twisted holds bytes for it, which must go first

    def write(self, data: bytes) -> None:
        if self.connected and not self._backed_up:
            try:
                data = data[self.socket.send(data) :]
            except OSError:  # it is full or broken, and Twisted deals with both
                self._backed_up = True
        if data:
            tcp.Server.write(self, data)

    def startWriting(self) -> None:
        self._backed_up = True
        tcp.Server.startWriting(self)

    def stopWriting(self) -> None:
        self._backed_up = False
        tcp.Server.stopWriting(self)


def write_eagerly(port: Any) -> None:
    """Have a listening port accept such sockets. Windows' completion ports have a kind of their own."""
    if isinstance(port, tcp.Port):
        port.transport = EagerSocket

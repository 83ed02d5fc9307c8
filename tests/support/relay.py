"""A loopback relay in front of a server, whose wire can be cut and mended."""

import socket
import threading
from contextlib import suppress

from attrs import evolve


class Relay:
    def __init__(self, server):
        self._server = server
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self._whole = True
        self.address = evolve(server, port=self._listener.getsockname()[1])
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        self._whole = False
        while self._sockets:
            _hang_up(self._sockets.pop())

    def mend(self):
        self._whole = True

    def close(self):
        self.cut()
        _hang_up(self._listener)

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                if not self._whole:
                    _hang_up(near)
                    continue
                far = socket.create_connection((self._server.host, self._server.port))
                self._sockets += [near, far]
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=_copy, args=ends, daemon=True).start()


def _copy(source, sink):
    with suppress(OSError):
        while data := source.recv(65536):
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)


def _hang_up(end):
    with end, suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)

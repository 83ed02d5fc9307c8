"""A loopback relay in front of a server, whose wire can be slow, silent, cut and mended."""

import socket
import threading
import time
from contextlib import suppress

from attrs import evolve


class Relay:
    def __init__(self, server, edit=lambda data: data):
        self._edit = edit
        self._server = server
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self._silent = set()
        self._whole = self.is_sound = True
        self.delay_s = 0
        self.address = evolve(server, port=self._listener.getsockname()[1])
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        self._whole = self.is_sound = False
        while self._sockets:
            _hang_up(self._sockets.pop())

    def go_silent(self):
        """Drops all that is sent, and tells neither end. What is connected meanwhile stays dead for good."""
        self.is_sound = False
        self._silent.update(self._sockets)

    def mend(self):
        self._whole = self.is_sound = True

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
                try:
                    far = socket.create_connection((self._server.host, self._server.port))
                except OSError:  # the server is down
                    _hang_up(near)
                    continue
                self._sockets += [near, far]
                if not self.is_sound:
                    self._silent.update((near, far))
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._copy, args=ends, daemon=True).start()

    def _copy(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                time.sleep(self.delay_s)
                if source not in self._silent:
                    sink.sendall(self._edit(data))
                elif self.is_sound and data.startswith(b"GET "):
                    _hang_up(source)  # a browser opened it ahead of need, and will ask again on a new one
        if source not in self._silent:
            with suppress(OSError):
                sink.shutdown(socket.SHUT_WR)


def _hang_up(end):
    with end, suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)

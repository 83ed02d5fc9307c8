"""The files in deploy/, the programs that run them, and what a browser does on a socket."""

import json
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

from wsproto import ConnectionType, WSConnection, events

from minepot.protocol import RoomView, decode_event
from tests.support.sockets import Wire

DEPLOY = Path(__file__).parents[2] / "deploy"


def fetch(connected, path):
    http = HTTPConnection("localhost")
    http.sock = connected
    http.request("GET", path)
    return http.getresponse()


class WebWire(Wire):
    """A `Wire` over a WebSocket. `status` is the answer to its handshake."""

    def __init__(self, connected, path, host="localhost", headers=()):
        self.socket, self.view = connected, RoomView()
        self._websocket = WSConnection(ConnectionType.CLIENT)
        self._events = self._receive()
        self.socket.sendall(self._websocket.send(events.Request(host, path, extra_headers=list(headers))))
        self.status = getattr(next(self._events), "status_code", 101)

    def send(self, type, **fields):
        self.socket.sendall(self._websocket.send(events.TextMessage(json.dumps({"type": type, **fields}))))

    def read(self):
        text = ""
        for event in self._events:
            if isinstance(event, events.TextMessage):
                text += event.data
                if event.message_finished:
                    self.view.apply(decode_event(text.encode()), time.monotonic())
                    return json.loads(text)
        return None

    def close(self):
        self.socket.close()

    def _receive(self):
        while data := self.socket.recv(65536):
            self._websocket.receive_data(data)
            yield from self._websocket.events()


def web_wire(*arguments, **options):
    return closing(WebWire(*arguments, **options))

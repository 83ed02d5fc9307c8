"""The files in deploy/, the programs that run them, and what a browser does on a socket."""

import json
import socket
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

import trustme
from wsproto import ConnectionType, WSConnection, events

from minepot.protocol import RoomView, decode_event
from tests.support.programs import program
from tests.support.sockets import Wire, free_port, wait_until

DEPLOY = Path(__file__).parents[2] / "deploy"

_TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def write_certificates(folder):
    """Write `ca.pem`, and for 127.0.0.1 `fullchain.pem`, `privkey.pem` and both in `minepot.pem`."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    issued = authority.issue_cert("127.0.0.1")
    issued.cert_chain_pems[0].write_to_path(folder / "fullchain.pem")
    issued.private_key_pem.write_to_path(folder / "privkey.pem")
    issued.private_key_and_cert_chain_pem.write_to_path(folder / "minepot.pem")


def edited(name, *edits):
    text = (DEPLOY / name).read_text()
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    return text


@contextmanager
def _proxy(command, front, **options):
    def answers():
        assert process.poll() is None
        with suppress(ConnectionRefusedError):
            return socket.create_connection((front.host, front.port))

    with subprocess.Popen(command, **options) as process:
        try:
            wait_until(answers).close()
            yield process
        finally:
            process.terminate()


def nginx(folder, front, back, *edits):
    """Run deploy/nginx.conf with other ports, the certificate in `folder`, and these edits."""
    ports = ("listen 443", f"listen {front.host_and_port}"), ("127.0.0.1:18766", back.host_and_port)
    site = edited("nginx.conf", *ports, ("/etc/letsencrypt/live/example.org", str(folder)), *edits)
    paths = "".join(f"{kind}_temp_path {folder};" for kind in _TEMPORARY)
    process = f"daemon off; master_process off; pid {folder}/pid; error_log stderr; events {{}}"
    (folder / "nginx.conf").write_text(f"{process} http {{ access_log off; {paths}\n{site} }}")
    return _proxy([program("nginx"), "-e", "stderr", "-c", folder / "nginx.conf"], front)


def haproxy(configuration, front, ports, *arguments, **options):
    variables = {f"MINEPOT_SERVER_{number}": f"127.0.0.1:{port}" for number, port in enumerate(ports, 1)}
    variables |= {"MINEPOT_BIND": front.host_and_port, "MINEPOT_PEER": f"127.0.0.1:{free_port()}"}
    command = [program("haproxy"), *arguments, "-db", "-f", configuration]
    return _proxy(command, front, env=variables, **options)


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

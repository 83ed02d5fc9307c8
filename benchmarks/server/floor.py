"""The least that a Twisted server can do for a pick: read a line, and write a constant one back."""

from typing import Any

from twisted.internet.protocol import Factory
from twisted.protocols.basic import LineOnlyReceiver

from minepot.runtime.reactors import get_reactor, raise_open_file_limit

REPLY = b'{"type":"picked","match":1,"round":1,"row":10,"col":10,"mine":false}\n'


class Reply(LineOnlyReceiver):
    delimiter = b"\n"
    transport: Any

    def connectionMade(self) -> None:
        self.transport.setTcpNoDelay(True)

    def lineReceived(self, line: bytes) -> None:
        self.transport.write(REPLY)


if __name__ == "__main__":
    raise_open_file_limit()
    reactor = get_reactor()
    port = reactor.listenTCP(0, Factory.forProtocol(Reply), 4096, "127.0.0.1")
    print(f"listening on 127.0.0.1:{port.getHost().port}", flush=True)
    reactor.run()

"""Create Room: a real server inside the player's own process."""

from minepot.bots.odds_runners import WorkerOdds
from minepot.protocol import Address
from minepot.protocol.address import DEFAULT_PORT
from minepot.protocol.status import Closed, ConnectionFailed
from minepot.runtime.clock import Reactor
from minepot.server.config import ServerConfig
from minepot.server.listener import Listener, ListenError
from minepot.server.server import Server


class HostedRoom:
    """Make and stop it on the reactor's thread. `host` None means every interface.

    Any free port stands in for a taken one. Raises `ConnectionFailed`, as `cannot_host`.
    """

    def __init__(
        self, reactor: Reactor, password: str | None, host: str | None, port: int = DEFAULT_PORT
    ) -> None:
        self._odds = WorkerOdds(reactor)
        self._server = Server(reactor, ServerConfig(password=password), self._odds)
        try:
            self._listener = Listener(reactor, self._server, host, port)
        except ListenError:
            try:
                self._listener = Listener(reactor, self._server, host, 0)
            except ListenError as error:
                raise ConnectionFailed(Closed("cannot_host", str(error))) from None
        self.own_address = Address(host or "127.0.0.1", self._listener.address.port)
        self.addresses_to_share = self._listener.addresses_to_share()

    @property
    def guests(self) -> int:
        """How many connections there are beside the host's own. Any thread may ask."""
        return max(len(self._server.connections) - 1, 0)

    async def stop(self) -> None:
        await self._listener.stop()
        self._odds.close()

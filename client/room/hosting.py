"""Create Room runs a real server inside the player's own process. It serves that one room only."""

from functools import partial

from minepot.protocol import Address, Settings
from minepot.protocol.client.status import Closed, ConnectionFailed
from minepot.protocol.names import MAIN_ROOM
from minepot.runtime.clock import Reactor
from minepot.server.config import ServerConfig, StandingRoom
from minepot.server.net.listener import ListenError
from minepot.server.running import RunningServer

from ..web.site import site_files


class HostedRoom:
    """This server is made and stopped on the reactor's thread. A `host` of None means every interface.

    Any free port stands in for a taken one. If there is none, it raises `ConnectionFailed` as `cannot_host`.
    """

    def __init__(self, reactor: Reactor, password: str | None, host: str | None, port: int) -> None:
        # The password is the room's, so that its host can change it.
        room = StandingRoom(settings=Settings(), password=password, host_owns_password=True)
        config = ServerConfig(rooms={MAIN_ROOM: room}, other_rooms=False)
        listen_on = partial(RunningServer, reactor, config, host, web_files=site_files())
        try:
            self._server = listen_on(port)
        except ListenError:
            try:
                self._server = listen_on(0)
            except ListenError as error:
                raise ConnectionFailed(Closed("cannot_host", str(error))) from None
        self.own_address = Address(host or "127.0.0.1", self._server.listener.address.port)
        self.host_key = self._server.service.host_key.secret  # with which this window owns the room
        self.addresses_to_share = self._server.listener.addresses_to_share()

    async def stop(self) -> None:
        """Guests are shown the scores, and told that the room will not come back."""
        rooms = self._server.service.rooms
        rooms.run_in_each(lambda room, now_ms: room.close("The host has closed the room.", now_ms))
        await self._server.stop()

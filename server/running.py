"""A server on the real network, with its storage and its workers: for `serve` and for Create Room."""

import time
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from minepot.runtime.clock import Reactor
from minepot.runtime.jobs import ProcessJobs

from .config import ServerConfig
from .live.rooms import Observer
from .net.listener import Listener, ListenError
from .net.site import Site
from .room.room import Room
from .service import assemble
from .sleep_watch import SleepWatch
from .steady_clock import SteadyClock
from .storage.store import LONGEST_INTERRUPTION_S, Retention, Store
from .storage.thread import DiskThread


class RunningServer:
    """This listens from the moment it is made, or raises `StorageError` or `ListenError`.

    `host` None means every interface, and `port` 0 any. `web_files` are the page's; None turns the web off.
    """

    def __init__(
        self,
        reactor: Reactor,
        config: ServerConfig,
        host: str | None,
        port: int,
        *,
        web_files: Mapping[str, bytes] | None,
        tls_options: Any = None,
        data: Path | None = None,
        retention: Retention | None = None,
        observers: Iterable[Observer] = (),
    ) -> None:
        with ExitStack() as opened:
            clock, jobs = SteadyClock(reactor), ProcessJobs(reactor)
            opened.callback(clock.stop)
            opened.callback(jobs.close)
            store = None
            if data:
                thread = DiskThread(reactor)
                opened.callback(thread.close)
                store = Store(data, clock, retention, thread)
                opened.callback(store.close)
            site = Site(web_files, self._own_links, host or "") if web_files else None
            self.service = assemble(
                clock,
                config,
                jobs,
                store=store,
                observers=observers,
                site=site,
                stopwatch=time.perf_counter,
                calendar=time.time,
            )
            opened.callback(self.service.shut_down)
            try:
                self.listener = Listener(reactor, self.service.connections, host, port, tls_options)
            except ListenError:
                if store:  # or a service that fails to start all night would keep its matches fresh
                    store.crash()
                raise
            stop_matches = partial(self.service.rooms.run_in_each, Room.stop_match)
            opened.callback(SleepWatch(clock, LONGEST_INTERRUPTION_S, stop_matches).stop)
            self._opened = opened.pop_all()

    def links_to_share(self) -> list[str]:
        """Return the page's links, the likeliest first. A public URL is the only one."""
        if self.service.connections.site is None:
            return []
        public_url = self.service.config.now.public_url
        return [public_url] if public_url else self._own_links()

    def _own_links(self) -> list[str]:
        return [address.link for address in self.listener.addresses_to_share()]

    async def stop(self) -> None:
        """Stop accepting, say `bye` to everyone, and wait for the connections to close."""
        await self.listener.stop()
        await self.service.shut_down()
        self._opened.close()

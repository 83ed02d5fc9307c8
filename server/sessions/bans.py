"""The operator's bans. They end by the wall clock, since they outlive the process."""

import time
from collections.abc import Callable, Iterable
from ipaddress import ip_address, ip_network

from ..addresses import Network
from ..storage.records import Ban

MAX_BANS = 10_000


class Bans:
    """`keep` is given the whole list after each change."""

    def __init__(self, stored: Iterable[Ban], keep: Callable[[list[Ban]], None]) -> None:
        self._by_network = {ip_network(ban.network): ban for ban in stored}
        self._prefixes = self._find_prefixes()
        self._keep = keep

    def all(self) -> list[Ban]:
        return [ban for ban in self._by_network.values() if _holds(ban)]

    def against(self, address: str) -> Ban | None:
        """Finding a ban takes one look-up for each length of prefix, however many bans there are."""
        for version, prefix in self._prefixes:
            if version == ip_address(address).version:
                ban = self._by_network.get(ip_network((address, prefix), strict=False))
                if ban and _holds(ban):
                    return ban
        return None

    def add(self, network: Network, until: int | None, reason: str | None) -> Ban:
        """The new ban replaces any of the same range. Past the limit this raises ValueError."""
        if network not in self._by_network and len(self.all()) >= MAX_BANS:
            raise ValueError(f"A server keeps at most {MAX_BANS:,} bans. Ban ranges, or lift some.")
        ban = self._by_network[network] = Ban(str(network), int(time.time()), until, reason)
        self._changed()
        return ban

    def remove(self, network: Network) -> bool:
        """Lift a ban, and say whether that very range was banned."""
        ban = self._by_network.pop(network, None)
        self._changed()
        return ban is not None and _holds(ban)

    def _changed(self) -> None:
        self._by_network = {network: ban for network, ban in self._by_network.items() if _holds(ban)}
        self._prefixes = self._find_prefixes()
        self._keep(self.all())

    def _find_prefixes(self) -> set[tuple[int, int]]:
        return {(network.version, network.prefixlen) for network in self._by_network}


def explain_ban(ban: Ban) -> str:
    """Return what its target is told. The reason is the operator's own note, and is not shown."""
    until = f" until {time.strftime('%Y-%m-%d %H:%M', time.gmtime(ban.until))} UTC" if ban.until else ""
    return f"The operator has banned your address from this server{until}."


def _holds(ban: Ban) -> bool:
    return ban.until is None or time.time() < ban.until

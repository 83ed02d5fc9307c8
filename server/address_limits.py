"""Limits that hold across all the connections from one address."""

from collections import Counter, OrderedDict
from ipaddress import IPv4Address, IPv6Address, IPv6Network

from minepot.server.config import Limits

REMEMBERED_GUESSERS = 100_000  # past it the oldest are forgotten

IpAddress = IPv4Address | IPv6Address


class AddressLimits:
    """Works on origins, which `origin` makes from addresses. The origin None is exempt."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._connections: Counter[str] = Counter()
        self._guesses: OrderedDict[str, tuple[float, int]] = OrderedDict()  # origin: (forgotten at, how many)

    def origin(self, address: IpAddress) -> str | None:
        if address.is_loopback and self._limits.exempt_loopback:
            return None
        if isinstance(address, IPv6Address) and address.is_global:
            return str(IPv6Network((address, 64), strict=False))  # one subscriber has a whole /64
        return str(address)

    def open(self, origin: str | None) -> bool:
        """Count a connection, and say whether it is within the limit. Call `close` either way."""
        if origin is None:
            return True
        self._connections[origin] += 1
        return self._connections[origin] <= self._limits.connections_per_address

    def close(self, origin: str | None) -> None:
        if origin is not None:
            self._connections[origin] -= 1
            if not self._connections[origin]:
                del self._connections[origin]

    def may_guess(self, origin: str | None, now: float) -> bool:
        forgotten_at, guesses = self._guesses.get(origin or "", (now, 0))
        return now >= forgotten_at or guesses < self._limits.wrong_passwords_per_address

    def guessed_wrong(self, origin: str | None, now: float) -> None:
        if origin is None:
            return
        forgotten_at, guesses = self._guesses.pop(origin, (now, 0))
        if now >= forgotten_at:
            forgotten_at, guesses = now + self._limits.wrong_password_window_ms / 1000, 0
        self._guesses[origin] = (forgotten_at, guesses + 1)
        if len(self._guesses) > REMEMBERED_GUESSERS:
            self._guesses.popitem(last=False)

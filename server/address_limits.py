"""Limits that hold across all the connections from one address."""

from collections import Counter, OrderedDict
from ipaddress import IPv4Address, IPv6Address, IPv6Network

from .config import Limits

REMEMBERED_GUESSERS = 100_000  # past it the oldest are forgotten

IpAddress = IPv4Address | IPv6Address


class Quota:
    """How many of something each origin holds."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._held: Counter[str] = Counter()

    def take(self, origin: str | None) -> bool:
        if origin is not None:
            if self._held[origin] >= self._limit:
                return False
            self._held[origin] += 1
        return True

    def release(self, origin: str | None) -> None:
        if origin is not None:
            self._held[origin] -= 1
            if not self._held[origin]:
                del self._held[origin]


class AddressLimits:
    """Works on origins, which `origin` makes from addresses. The origin None is exempt."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self.connections = Quota(limits.connections_per_address)
        self.rooms = Quota(limits.rooms_per_address)
        self.bots = Quota(limits.bots_per_address)
        self._guesses: OrderedDict[str, tuple[float, int]] = OrderedDict()  # origin: (forgotten at, how many)

    def origin(self, address: IpAddress) -> str | None:
        if address.is_loopback and self._limits.exempt_loopback:
            return None
        if isinstance(address, IPv6Address) and address.is_global:
            return str(IPv6Network((address, 64), strict=False))  # one subscriber has a whole /64
        return str(address)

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

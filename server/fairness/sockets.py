"""Counts each address's sockets, sessions and unsent bytes, and chooses who gives way on a full server.

Each open socket has a `SocketAccount`, which charges it to one share at a time. That is its peer's at first,
and its player's once a trusted proxy has named one.

A socket is evictable unless it has a seat. Closing it costs its client at most a request that can be made
again. So when the server is full, a newcomer takes the place of the oldest evictable socket of whoever holds
the most of them. Addresses that only hold sockets open can therefore never shut another out.

A valid token gets its seat back even at an address that has all its sessions, because the socket that it
replaces may still look alive. If it replaces none it stays evictable, so that resuming is no way to hoard.
"""

from collections.abc import Callable

from .shares import KERNEL_BUFFER_BYTES, Share

Evict = Callable[[], None]


class EvictableSockets:
    def __init__(self) -> None:
        self._by_share: dict[Share, dict[SocketAccount, Evict]] = {}  # oldest first

    def add(self, account: "SocketAccount", evict: Evict) -> None:
        self._by_share.setdefault(account.share, {})[account] = evict

    def remove(self, account: "SocketAccount") -> Evict | None:
        sockets = self._by_share.get(account.share, {})
        evict = sockets.pop(account, None)
        if evict and not sockets:
            del self._by_share[account.share]
        return evict

    def make_space_for(self, newcomer: "SocketAccount") -> bool:
        """Evict a socket of an address that holds more than the newcomer's, and say whether there was one."""
        most = max(self._by_share.values(), key=len)
        if len(most) <= len(self._by_share[newcomer.share]):
            return False
        oldest, evict = next(iter(most.items()))
        self.remove(oldest)
        evict()
        return True


class SocketAccount:
    __slots__ = ("_evictable", "is_session", "share", "unsent_bytes")

    def __init__(self, share: Share, evictable: EvictableSockets, evict: Evict) -> None:
        self.share = share
        self.is_session = False  # it counts as one of its address's `connections_per_address`
        self.unsent_bytes = 0
        self._evictable = evictable
        share.held["socket"] += 1
        evictable.add(self, evict)

    def move_to(self, share: Share) -> None:
        """Charge the socket to another share. This happens only before anything has been sent."""
        evict = self._evictable.remove(self)
        self.share.held["socket"] -= 1
        self.share = share
        share.held["socket"] += 1
        if evict:
            self._evictable.add(self, evict)

    def claim_session(self) -> bool:
        """Count the socket as a session if its address has one to spare, and say whether it is one now."""
        if not self.is_session and not self.share.at_session_limit():
            self._count_session()
        return self.is_session

    def take_seat(self) -> None:
        if self.claim_session():
            self._evictable.remove(self)
        else:
            self._count_session()

    def leaves_too_much_unread(self, stuck_bytes: int) -> bool:
        """Note how much is stuck in the server. Behind any of it, the kernel's buffer is full too."""
        unsent_bytes = stuck_bytes and stuck_bytes + KERNEL_BUFFER_BYTES
        self.share.held["unsent_bytes"] += unsent_bytes - self.unsent_bytes
        self.unsent_bytes = unsent_bytes
        return self.share.is_over_unsent_limit(stuck_bytes)

    def end_session(self, evict: Evict) -> None:
        """The socket is closing, which a client that does not read can drag out."""
        self.share.held["session"] -= self.is_session
        self.is_session = False
        self._evictable.add(self, evict)

    def close(self) -> None:
        self._evictable.remove(self)
        self.share.held["socket"] -= 1
        self.share.held["session"] -= self.is_session
        self.share.held["unsent_bytes"] -= self.unsent_bytes

    def _count_session(self) -> None:
        self.is_session = True
        self.share.held["session"] += 1

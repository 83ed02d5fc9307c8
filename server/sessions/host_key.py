"""The server's host key. A member who joins with it owns the room."""

from ..credentials import new_token, same_password


class HostKey:
    """Without a `secret` it makes one, which lasts as long as the process."""

    def __init__(self, secret: str | None = None) -> None:
        self.secret = secret or new_token()

    def matches(self, given: str) -> bool:
        return same_password(given, self.secret)

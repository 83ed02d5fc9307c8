"""What an operator decides about a server's behaviour."""

from attrs import Factory, field, frozen

from minepot.protocol.settings import Settings


@frozen(kw_only=True)
class Limits:
    line_bytes: int = 16 * 1024
    request_burst: int = 1_000
    requests_per_second: int = 100
    wrong_passwords: int = 5  # on one connection
    unsent_bytes: int = 4 * 1024 * 1024
    join_ms: int = 10_000
    silence_ms: int = 45_000
    connections: int = 1_000_000  # a listening server lowers this to what its open-file limit allows
    rooms: int = 10_000
    bots_per_room: int = 500
    bots: int = 10_000


@frozen(kw_only=True)
class ServerConfig:
    password: str | None = field(default=None, repr=False)
    settings: Settings = Factory(Settings)  # what a new room starts with
    seed: int | None = None
    allow_fixed_boards: bool = False
    proxy_protocol: bool = False
    limits: Limits = Factory(Limits)

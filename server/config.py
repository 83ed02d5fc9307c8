"""What an operator decides about a server's behaviour."""

from collections.abc import Mapping

from attrs import Factory, asdict, define, field, frozen

from minepot.protocol.settings import Settings

from .addresses import LOOPBACK, Network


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
    kept_rooms: int = 10_000  # that nobody is in, and that remember their members
    members_per_room: int = 2_000  # who have no seat
    bots_per_room: int = 500
    bots: int = 10_000
    connections_per_address: int = 256  # a school or a LAN party may share one address
    rooms_per_address: int = 256  # that it created, and that are still open
    kept_rooms_per_address: int = 256
    bots_per_address: int = 1_000
    wrong_passwords_per_address: int = 30  # within the window
    wrong_password_window_ms: int = 600_000
    exempt_loopback: bool | None = None  # see `ServerConfig.exempts_loopback`

    def __attrs_post_init__(self) -> None:
        for name, value in asdict(self).items():
            lowest = 0 if name in ("bots", "bots_per_room", "exempt_loopback") else 1
            if value is not None and value < lowest:
                raise ValueError(f"{name} must be at least {lowest}")


@frozen(kw_only=True)
class StandingRoom:
    """A standing room always exists."""

    settings: Settings
    password: str | None = field(default=None, repr=False)
    bots: tuple[str, ...] = ()  # their strategies
    hosted: bool = True
    host_owns_password: bool = False  # as in Create Room, whose host is its operator
    given_settings: frozenset[str] = frozenset()


@frozen(kw_only=True)
class ServerConfig:
    password: str | None = field(default=None, repr=False)
    settings: Settings = Factory(Settings)  # what a new room starts with
    given_settings: frozenset[str] = frozenset()  # those of `FRIENDLY_SETTINGS` that the operator has set
    seed: int | None = None
    allow_fixed_boards: bool = False
    proxy_protocol: bool = False
    trusted_proxies: tuple[Network, ...] = LOOPBACK  # whose X-Forwarded-For or PROXY header is believed
    allowed_origins: tuple[str, ...] = ()  # other sites whose pages may open a WebSocket
    public_url: str | None = None  # the link that guests are given; it ends in a slash
    rooms: Mapping[str, StandingRoom] = Factory(dict)
    other_rooms: bool = True  # whether a join may create a room
    unmetered_ids: range = range(0)  # requests that no rate limit counts: a script runner's own
    limits: Limits = Factory(Limits)

    @property
    def exempts_loopback(self) -> bool:
        """Loopback is free of the limits on an address, so that load tests work.

        A public link suggests a tunnel, though, and one such as `ssh -R` brings strangers in on loopback.
        """
        return self.public_url is None if self.limits.exempt_loopback is None else self.limits.exempt_loopback


@define
class CurrentConfig:
    """All parts of a server read this one configuration, so that a reload reaches them all."""

    now: ServerConfig

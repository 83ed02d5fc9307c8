"""The options of `minepot serve` come from its TOML file, with the flags on top."""

from collections.abc import Mapping
from ipaddress import ip_network
from pathlib import Path
from typing import Any

from attrs import Factory, asdict, evolve, field, fields_dict, frozen

from minepot.bots.builtin import STRATEGIES
from minepot.protocol.address import DEFAULT_PORT
from minepot.protocol.codes import Refusal
from minepot.protocol.requests import Configure
from minepot.protocol.settings import MIN_PLAYERS, Settings

from ..addresses import LOOPBACK
from ..config import Limits, ServerConfig, StandingRoom
from ..room.hosting import FRIENDLY_SETTINGS
from ..room.setup import Setup
from ..storage.folders import folder_for
from ..storage.store import Retention
from .config_file import FORMAT_VERSION, Milliseconds, OptionsError, read_config
from .logs import LogFormat
from .values import IpRange, Origin, PublicUrl

_DURATION_KEYS = ("match", "round", "hold", "gather")  # each is a setting whose name ends in _ms
_COUNT = (1, 2**31)
_RANGES = {
    "port": (0, 65535),
    "metrics_port": (0, 65535),
    "max_connections": _COUNT,
    "auto_start": (0, 2**31),
    "keep_matches": _COUNT,
    "keep_megabytes": _COUNT,
}
_HIGHEST_LIMIT = 2**63 - 1  # TOML's largest integer


@frozen(kw_only=True)
class _SettingKeys:
    size: str | None = None
    rows: int | None = None
    cols: int | None = None
    mines: int | None = None
    match: Milliseconds | None = None
    round: Milliseconds | None = None
    hold: Milliseconds | None = None
    odds: bool | None = None
    auto_start: int | None = None
    gather: Milliseconds | None = None
    gather_ms: int | None = None  # the same setting, under the protocol's name
    drop_in: bool | None = None
    idle_rounds: int | None = None
    tiebreak: bool | None = None


@frozen(kw_only=True)
class RoomOptions(_SettingKeys):
    """This is a `[rooms.NAME]` table. The settings that it leaves out are those of a new room."""

    password: str | None = field(default=None, repr=False)
    bots: tuple[str, ...] = ()
    hosted: bool = True


@frozen(kw_only=True)
class Options(_SettingKeys):
    """Each field is a key of the file and, but for `version` and the tables, the flag of the same name."""

    version: int = FORMAT_VERSION
    host: str | None = None
    port: int = DEFAULT_PORT
    password: str | None = field(default=None, repr=False)
    seed: int | None = None
    allow_fixed_boards: bool = False
    data: Path | None = None
    no_data: bool = False
    keep_matches: int = Retention().matches
    keep_megabytes: int = Retention().megabytes
    metrics_host: str = "127.0.0.1"
    metrics_port: int | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None
    proxy_protocol: bool = False
    web: bool = True
    public_url: PublicUrl | None = None
    trusted_proxy: tuple[IpRange, ...] = ()
    allow_origin: tuple[Origin, ...] = ()
    max_connections: int | None = None
    log_format: LogFormat = "text"
    trace: Path | None = None
    show_key: bool | None = None
    other_rooms: bool = True
    rooms: Mapping[str, RoomOptions] = Factory(dict)
    limits: Limits = Factory(Limits)

    @property
    def data_folder(self) -> Path | None:
        """A server for tests must not meet the rooms of a real one, so it stores only where it is told to."""
        is_for_tests = self.port == 0 or self.seed is not None or self.allow_fixed_boards
        return None if self.no_data else self.data or (None if is_for_tests else folder_for(self.port))


def load_options(
    file: Path | None, flags: dict[str, Any], *, allow_empty: bool = True
) -> tuple[Options, ServerConfig]:
    """`flags` holds only what was given, by the names of `Options`. A mistake raises `OptionsError`."""
    options, settings = Options(), Settings()
    if file:
        try:
            options = read_config(file, Options, allow_empty=allow_empty)
            settings = _checked_settings(options, settings)
            _check_limits(options.limits)
        except OptionsError as error:
            raise OptionsError(f"{file}: {error}") from None
    # On top of the file's board, not mixed with it: `--size large` replaces the file's rows and mines too.
    settings = _checked_settings(Options(**flags), settings)
    options = evolve(evolve(options, no_data=False) if "data" in flags else options, **flags)
    if options.data and options.no_data and ("data" in flags or "no_data" not in flags):
        raise OptionsError("--data names a folder, but --no-data stores nothing. Remove one.")
    if bool(options.tls_cert) != bool(options.tls_key):
        raise OptionsError("TLS needs both a certificate and its key: give --tls-cert and --tls-key.")
    if options.public_url and not options.web:
        raise OptionsError("--public-url is the page's link, but --no-web turns the page off. Remove one.")
    rooms = {}
    for name, room in options.rooms.items():
        try:
            rooms[name] = _standing_room(room, options, settings)
        except OptionsError as error:
            raise OptionsError(f"{file}: rooms.{name}: {error}") from None
    return options, ServerConfig(
        password=options.password,
        settings=settings,
        given_settings=frozenset(_given(options).keys() & FRIENDLY_SETTINGS),
        seed=options.seed,
        allow_fixed_boards=options.allow_fixed_boards,
        proxy_protocol=options.proxy_protocol,
        trusted_proxies=tuple(map(ip_network, options.trusted_proxy)) or LOOPBACK,
        allowed_origins=options.allow_origin,
        public_url=options.public_url,
        rooms=rooms,
        other_rooms=options.other_rooms,
        limits=evolve(options.limits, connections=options.max_connections or options.limits.connections),
    )


def _standing_room(room: RoomOptions, options: Options, base: Settings) -> StandingRoom:
    settings = _checked_settings(room, base)
    if not room.hosted and room.auto_start == 0:
        raise OptionsError("with no host and auto_start = 0, no match could start. Remove one of the two.")
    if not room.hosted and settings.auto_start == 0:
        settings = evolve(settings, auto_start=MIN_PLAYERS)
    if room.password and options.password:
        raise OptionsError(
            "it has a password and so has the server, but a player can give only one. Remove one."
        )
    for strategy in room.bots:
        if strategy not in STRATEGIES:
            raise OptionsError(f"{strategy!r} is no strategy. The server's are: {', '.join(STRATEGIES)}.")
    if len(room.bots) > options.limits.bots_per_room:
        raise OptionsError(f"it has more bots than limits.bots_per_room, {options.limits.bots_per_room:,}.")
    return StandingRoom(
        settings=settings,
        password=room.password or None,
        bots=room.bots,
        hosted=room.hosted,
        given_settings=frozenset(_given(room).keys() & FRIENDLY_SETTINGS),
    )


def _check_limits(limits: Limits) -> None:
    for name, value in asdict(limits).items():
        if value is not None and value > _HIGHEST_LIMIT:
            raise OptionsError(f"limits.{name} must be at most {_HIGHEST_LIMIT:,}.")


def _given(keys: _SettingKeys) -> dict[str, Any]:
    return {key: value for key in fields_dict(_SettingKeys) if (value := getattr(keys, key)) is not None}


def _checked_settings(keys: _SettingKeys, base: Settings) -> Settings:
    """Check every range, and return `base` with the keys' room settings."""
    for name, (lowest, highest) in _RANGES.items():
        if (value := getattr(keys, name, None)) is not None and not lowest <= value <= highest:
            raise OptionsError(f"{name} must be {lowest:,} to {highest:,}.")
    if keys.gather is not None and keys.gather_ms is not None:
        raise OptionsError("gather and gather_ms are the same setting. Keep one.")
    given = _given(keys)
    request = Configure(**{f"{key}_ms" if key in _DURATION_KEYS else key: given[key] for key in given})
    try:
        return Setup(base).configured(request, allow_layout=False).settings
    except Refusal as refusal:
        raise OptionsError(refusal.message.replace("_ms must be", ", in milliseconds, must be")) from None

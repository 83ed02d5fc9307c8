"""The options of `minepot serve`: from its TOML file, with flags on top."""

import tomllib
from difflib import get_close_matches
from ipaddress import ip_network
from pathlib import Path
from typing import Any, NewType

from attrs import Factory, evolve, field, fields_dict, frozen
from cattrs.errors import BaseValidationError

from minepot.protocol.address import DEFAULT_PORT
from minepot.protocol.codes import Refusal
from minepot.protocol.durations import parse_duration_ms
from minepot.protocol.requests import Configure
from minepot.protocol.settings import Settings
from minepot.protocol.strict import explain, strict_converter

from ..config import Limits, ServerConfig
from ..room.setup import Setup
from ..storage.store import Retention
from .logs import LogFormat
from .values import IpRange, Origin, parse_ip_range, parse_origin

FORMAT_VERSION = 1

Milliseconds = NewType("Milliseconds", int)

_ROOM_KEYS = {"match": "match_ms", "round": "round_ms", "hold": "hold_ms"} | {
    name: name for name in ("size", "rows", "cols", "mines", "odds", "auto_start")
}
_COUNT = (1, 2**31)
_RANGES = {
    "port": (0, 65535),
    "metrics_port": (0, 65535),
    "max_connections": _COUNT,
    "auto_start": (0, 2**31),
    "keep_matches": _COUNT,
    "keep_megabytes": _COUNT,
}


class OptionsError(Exception):
    """The message names the cause, and the file if it is there."""


@frozen(kw_only=True)
class Options:
    """Each field is a key of the file and, but for `version` and `limits`, the flag of the same name."""

    version: int = FORMAT_VERSION
    host: str | None = None
    port: int = DEFAULT_PORT
    password: str | None = field(default=None, repr=False)
    size: str | None = None
    rows: int | None = None
    cols: int | None = None
    mines: int | None = None
    match: Milliseconds | None = None
    round: Milliseconds | None = None
    hold: Milliseconds | None = None
    odds: bool | None = None
    auto_start: int | None = None
    seed: int | None = None
    allow_fixed_boards: bool = False
    data: Path | None = None
    keep_matches: int = Retention().matches
    keep_megabytes: int = Retention().megabytes
    metrics_host: str = "127.0.0.1"
    metrics_port: int | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None
    proxy_protocol: bool = False
    web: bool = True
    trusted_proxy: tuple[IpRange, ...] = ()
    allow_origin: tuple[Origin, ...] = ()
    max_connections: int | None = None
    log_format: LogFormat = "text"
    limits: Limits = Factory(Limits)


def load_options(file: Path | None, flags: dict[str, Any]) -> tuple[Options, ServerConfig]:
    """`flags` holds only what was given, by the names of `Options`."""
    options, settings = Options(), Settings()
    if file:
        try:
            options = _read(file)
            settings = _checked_settings(options, settings)
        except OptionsError as error:
            raise OptionsError(f"{file}: {error}") from None
    # On top of the file's board, not mixed with it: `--size large` replaces the file's rows and mines too.
    settings = _checked_settings(Options(**flags), settings)
    options = evolve(options, **flags)
    if bool(options.tls_cert) != bool(options.tls_key):
        raise OptionsError("TLS needs both a certificate and its key: give --tls-cert and --tls-key.")
    return options, ServerConfig(
        password=options.password,
        settings=settings,
        seed=options.seed,
        allow_fixed_boards=options.allow_fixed_boards,
        proxy_protocol=options.proxy_protocol,
        trusted_proxies=tuple(map(ip_network, options.trusted_proxy)),
        allowed_origins=options.allow_origin,
        limits=evolve(options.limits, connections=options.max_connections or options.limits.connections),
    )


def _read(file: Path) -> Options:
    try:
        document = tomllib.loads(file.read_text("utf-8-sig"))
    except OSError as error:
        raise OptionsError(f"{error.strerror}. Check the path.") from None
    except UnicodeDecodeError:
        raise OptionsError("not UTF-8. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise OptionsError(f"not valid TOML: {error}. Text and durations need quotes.") from None
    if type(version := document.get("version")) is int and version != FORMAT_VERSION:
        raise OptionsError(f"version is {version}, but this Minepot reads version {FORMAT_VERSION}.")
    document = _known_keys(document, Options, prefix="")
    if isinstance(document.get("limits"), dict):
        document["limits"] = _known_keys(document["limits"], Limits, prefix="limits.")
    for key in ("size", "log_format"):
        if isinstance(document.get(key), str):
            document[key] = document[key].lower()
    for key in ("trusted_proxy", "allow_origin"):
        if isinstance(document.get(key), str):
            document[key] = [document[key]]
    converter = strict_converter()
    converter.register_structure_hook(IpRange, lambda value, _: parse_ip_range(str(value)))
    converter.register_structure_hook(Origin, lambda value, _: parse_origin(str(value)))
    converter.register_structure_hook(Milliseconds, lambda value, _: parse_duration_ms(str(value)))
    converter.register_structure_hook(
        Path, lambda value, _: file.parent / Path(converter.structure(value, str)).expanduser()
    )
    try:
        return converter.structure(document, Options)
    except BaseValidationError as error:
        raise OptionsError(f"{explain(error)}.") from None


def _known_keys(table: dict[str, Any], kind: type, prefix: str) -> dict[str, Any]:
    """The table with its keys folded: `Auto-Start` is `auto_start`."""
    known, folded = fields_dict(kind), {}
    for written, value in table.items():
        key = written.lower().replace("-", "_")
        if key not in known:
            nearest = get_close_matches(key, known, n=1)
            hint = f"Did you mean {nearest[0]}?" if nearest else "See deploy/minepot.toml for the keys."
            if prefix and key in fields_dict(Options):
                hint = "Move it above [limits]."
            raise OptionsError(f"unknown key {prefix + written!r}. {hint}")
        if key in folded:
            raise OptionsError(f"{prefix}{key} is set twice. Keep one.")
        folded[key] = value
    return folded


def _checked_settings(options: Options, base: Settings) -> Settings:
    """Check every range, and return `base` with the options' room settings."""
    for name, (lowest, highest) in _RANGES.items():
        if (value := getattr(options, name)) is not None and not lowest <= value <= highest:
            raise OptionsError(f"{name} must be {lowest:,} to {highest:,}.")
    request = Configure(**{setting: getattr(options, key) for key, setting in _ROOM_KEYS.items()})
    try:
        return Setup(base).configured(request, allow_layout=False).settings
    except Refusal as refusal:
        raise OptionsError(refusal.message.replace("_ms must be", ", in milliseconds, must be")) from None

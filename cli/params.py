"""Several commands share these arguments and options."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from minepot.protocol.address import Address
from minepot.protocol.codes import Refusal
from minepot.protocol.durations import parse_duration_ms

Command = TypeVar("Command", bound=Callable[..., Any])


def parsed_by(parse: Callable[[str], object], name: str) -> Any:
    """Make a click type from a function that raises ValueError or `Refusal` with its reason."""

    class Parsed(click.ParamType):  # type: ignore[type-arg]
        def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> object:
            try:
                return parse(value) if isinstance(value, str) else value
            except (ValueError, Refusal) as error:
                self.fail(str(error), param, ctx)

    Parsed.name = name
    return Parsed()


def _encodable(text: str) -> str:
    text.encode()  # bytes that were not UTF-8 on the command line could not be sent
    return text


ADDRESS = parsed_by(Address.parse, "address")
DURATION_MS = parsed_by(parse_duration_ms, "duration")
TEXT = parsed_by(_encodable, "text")


def duration_option(*names: str, help: str, default: str | None = None) -> Callable[[Command], Command]:
    return click.option(*names, type=DURATION_MS, default=default, show_default=True, help=help)


password_option = click.option(
    "--password",
    type=TEXT,
    envvar="MINEPOT_PASSWORD",
    show_envvar=True,
    help="The server's or the room's password.",
)
tls_ca_option = click.option(
    "--tls-ca",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    envvar="MINEPOT_TLS_CA",
    show_envvar=True,
    help="Trust this private authority (PEM) for a tls://, https:// or wss:// address.",
)

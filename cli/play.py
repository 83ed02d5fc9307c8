"""`minepot play`: the window."""

import io
import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click

from minepot.protocol.address import Address, split_host_key
from minepot.protocol.client.status import ConnectionFailed
from minepot.protocol.codes import Refusal
from minepot.protocol.names import clean_nickname

from . import params
from .running import connection_mistake

_LANGUAGES: dict[str, Any] = {"en": "en", "zh": "zh", "cn": "zh", "auto": "auto"}


def _address_and_host_key(text: str) -> tuple[Address, str | None]:
    link, host_key = split_host_key(text)  # first, or an error would repeat the key
    return Address.parse(link), host_key


@click.command("play")
@click.argument(
    "link", metavar="[ADDRESS]", type=params.parsed_by(_address_and_host_key, "address"), required=False
)
@click.option("--name", type=params.TEXT, help="Your nickname. It is remembered.")
@click.option(
    "--language",
    type=click.Choice(_LANGUAGES, case_sensitive=False),
    help="English, Chinese or the system's. It is remembered.",
)
@params.password_option
@params.tls_ca_option
def command(
    link: tuple[Address, str | None] | None,
    name: str | None,
    language: str | None,
    password: str | None,
    tls_ca: Path | None,
) -> None:
    """Play in a window, alone or in a room. With an ADDRESS or a link, join it at once.

    The host link that `minepot serve` prints also makes you an owner of the room.
    """
    address, host_key = link or (None, None)
    try:
        name = None if name is None else clean_nickname(name)
    except Refusal as refusal:
        raise click.BadParameter(refusal.message, param_hint="--name") from None
    try:
        from minepot.client.tk import launch  # here, so that every other command works without tkinter
    except ImportError as error:
        if "tkinter" not in f"{error.name} {error}" and "libtk" not in str(error):
            raise
        raise click.ClickException(
            "This Python has no tkinter. Install it (apt install python3-tk, dnf install python3-tkinter or "
            "brew install python-tk), or play in this terminal with minepot solo."
        ) from None
    options = launch.Options(language=_LANGUAGES.get(language or ""), password=password or "", tls_ca=tls_ca)
    try:
        launch.run(options, address, name, host_key)
    except ConnectionFailed as failed:
        raise connection_mistake(failed) from None
    except launch.NoWindowError as error:
        raise click.ClickException(str(error)) from None


def window() -> None:
    """`minepot play` for a launcher that opens no console: what it has to say goes into a dialog."""
    if sys.stderr is None:  # libraries, and the worker process, expect one
        sys.stderr = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
        os.dup2(sys.stderr.fileno(), 2)
        os.set_inheritable(2, True)
    printed = io.StringIO()
    try:
        with redirect_stdout(printed):
            command.main(standalone_mode=False, windows_expand_args=False)
    except click.ClickException as mistake:
        _tell(" ".join(mistake.format_message().split()), mistake=True)
        sys.exit(mistake.exit_code)
    except click.Abort:
        sys.exit(130)
    if printed.getvalue():  # the help
        _tell(printed.getvalue(), mistake=False)


def _tell(text: str, *, mistake: bool) -> None:
    try:
        from minepot.client.tk import launch
    except ImportError:
        click.echo(text, err=True)
        return
    try:
        launch.tell(text, mistake=mistake)
    except launch.NoWindowError:
        click.echo(text, err=True)

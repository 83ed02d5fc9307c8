"""`minepot schema` prints the protocol's JSON Schema, which `make schema` generates."""

from importlib.resources import files
from pathlib import Path

import click

from .output import out_option, put_out


@click.command()
@out_option
def command(out: Path | None) -> None:
    """Print the protocol's JSON Schema, for whoever writes a client."""
    put_out(files("minepot.protocol").joinpath("schema.json").read_text("utf-8"), out)

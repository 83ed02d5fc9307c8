"""Output that is meant to be saved."""

import sys
from pathlib import Path

import click

out_option = click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write to this file, as UTF-8, in place of printing.",
)


def put_out(text: str, file: Path | None = None) -> None:
    """A file or a pipe gets UTF-8, since Windows' own choice for a pipe cannot hold every name."""
    content = text.encode(errors="backslashreplace")
    if file:
        try:
            file.write_bytes(content)
        except OSError as error:
            raise click.UsageError(f"Cannot write {file}: {error.strerror}.") from None
    else:
        click.echo(text if sys.stdout.isatty() else content, nl=False)

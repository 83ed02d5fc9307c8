"""Commands write here whatever output is meant to be saved, and their warnings."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click

from minepot.protocol.names import printable
from minepot.runtime.output_files import write_output

out_option = click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write to this file, as UTF-8, in place of printing.",
)


def put_out(text: str | Iterable[str], file: Path | None = None) -> None:
    """Write the text, or each piece of it as it comes.

    A file or a pipe gets UTF-8, since Windows' own choice for a pipe cannot hold every name.
    """
    pieces = [text] if isinstance(text, str) else text
    try:
        if file:
            write_output(file, pieces)
            return
        for piece in pieces:
            click.echo(piece if sys.stdout.isatty() else piece.encode(errors="backslashreplace"), nl=False)
    except BrokenPipeError:
        raise  # the reader has seen enough, and click ends quietly
    except OSError as error:
        raise click.UsageError(f"Cannot write {file or 'the output'}: {error.strerror}.") from None


def warn(line: str) -> None:
    # Given the stream, click writes to a live display's stand-in for it, and so keeps clear of the display.
    click.echo(f"minepot: {printable(line)}", sys.stderr)

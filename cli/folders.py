"""Commands that read a server's data find its folder here."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from minepot.server.ops.admin.client import is_running
from minepot.server.storage.database import StorageError
from minepot.server.storage.folders import servers_folder, stored_folders

data_option = click.option(
    "--data",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The server's data folder.  [default: the one that `minepot serve` made]",
)


@contextmanager
def stored_data(given: Path | None) -> Iterator[Path]:
    """Yield the folder to read. Whatever is wrong with its data is a mistake of usage."""
    try:
        yield given or find_folder()
    except StorageError as error:
        raise click.UsageError(str(error)) from None


def find_folder(*, running: bool = False) -> Path:
    """With `running`, the folders of servers that have stopped count only if there is no other."""
    folders = stored_folders()
    if running and len(folders) > 1:
        folders = list(filter(is_running, folders)) or folders
    if not folders:
        raise click.UsageError(
            f"No server has kept data in {servers_folder()}. Run `minepot serve`, or give --data DIR."
        )
    if len(folders) > 1:
        choices = " or ".join(f'--data "{folder}"' for folder in folders)
        raise click.UsageError(f"Servers on several ports have kept data. Choose one: {choices}")
    return folders[0]

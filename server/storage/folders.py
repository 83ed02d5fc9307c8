"""Where a server keeps its data unless it is told: in a folder for its port, among the user's own files."""

from pathlib import Path

from minepot.runtime.home import data_folder

from .database import DATABASE_NAME


def servers_folder() -> Path:
    return data_folder().absolute() / "servers"


def folder_for(port: int) -> Path:
    return servers_folder() / str(port)


def stored_folders() -> list[Path]:
    return sorted(database.parent for database in servers_folder().glob(f"*/{DATABASE_NAME}"))

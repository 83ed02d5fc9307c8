"""Writes a file of the data folder that holds a secret."""

import os
import tempfile
from pathlib import Path

from ..storage.database import sync_folder


def write_privately(file: Path, content: bytes) -> None:
    """Only the file's owner can read it, and a crash leaves the old content or the new."""
    descriptor, draft = tempfile.mkstemp(dir=file.parent, prefix=f"{file.name}.")
    try:
        with os.fdopen(descriptor, "wb") as opened:
            opened.write(content)
            opened.flush()
            os.fsync(descriptor)
        Path(draft).replace(file)
        sync_folder(file.parent)
    finally:
        Path(draft).unlink(missing_ok=True)

"""Writes a file that holds secrets, such as a key or a backup."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .database import sync_folder


@contextmanager
def private_draft(file: Path) -> Iterator[Path]:
    """Yield a draft that then replaces the file. Only its owner can read it, and a crash leaves one whole."""
    descriptor, name = tempfile.mkstemp(dir=file.parent, prefix="minepot-draft.")
    os.close(descriptor)
    draft = Path(name)
    try:
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written)
        draft.replace(file)
        sync_folder(file.parent)
    finally:
        draft.unlink(missing_ok=True)


def write_privately(file: Path, content: bytes) -> None:
    with private_draft(file) as draft:
        draft.write_bytes(content)

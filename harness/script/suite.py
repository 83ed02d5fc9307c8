"""Finds the scripts that a command names."""

from collections.abc import Iterable
from pathlib import Path

from .steps import ScriptError

SUFFIX = ".match"


def find_scripts(paths: Iterable[Path]) -> list[Path]:
    """Files as given, and the scripts anywhere under each folder, by name. Each comes once."""
    scripts: list[Path] = []
    for path in paths:
        found = sorted(filter(_is_script, path.rglob("*"))) if path.is_dir() else [path]
        if not found:
            raise ScriptError(f"{path}: this folder has no {SUFFIX} files")
        scripts += found
    return list(dict.fromkeys(scripts))


def _is_script(path: Path) -> bool:
    # Not hidden files: editors and macOS leave their own beside the real ones.
    return path.suffix.lower() == SUFFIX and not path.name.startswith(".") and not path.is_dir()

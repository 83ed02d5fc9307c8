"""The `minepot` command: parses arguments, calls a package, formats its result."""

from .entry import main

__all__ = ["main"]

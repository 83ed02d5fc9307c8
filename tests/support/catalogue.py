"""Finds the strings that the window translates."""

import ast
from pathlib import Path

import minepot.client.tk

FOLDER = Path(minepot.client.tk.__file__).parent


def source_strings():
    """Each string passed to `_` or `ngettext`, with its plural or None."""
    found = {}
    for path in sorted(FOLDER.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) in ("_", "ngettext"):
                assert isinstance(node.args[0], ast.Constant), f"{path}:{node.lineno} needs a literal"
                found[node.args[0].value] = node.args[1].value if node.func.id == "ngettext" else None
    return found

"""Finds the strings that the window, the terminal game and the web page translate."""

import ast
import json
import re
from pathlib import Path

import minepot.client

FOLDER = Path(minepot.client.__file__).parent

_LITERAL = r'"(?:[^"\\\n]|\\.)*"' + r"|'(?:[^'\\\n]|\\.)*'"
_JS_CALL = re.compile(
    r"(?<![\w$])(?<!function )(?P<function>_|ngettext)\("
    rf"\s*(?P<one>{_LITERAL})?(?:\s*,\s*(?P<many>{_LITERAL}))?"
)
_JS_COMMENT = re.compile(r"^\s*(//|/?\*).*", re.MULTILINE)


def source_strings():
    """Each string passed to `_` or `ngettext`, with its plural or None."""
    found = {}
    for path in sorted(FOLDER.rglob("*.py")):
        found |= python_strings(path.read_text(encoding="utf-8"), path)
    for path in sorted((FOLDER / "web").rglob("*.js")):
        if path.name != "language.js":  # it defines the two functions
            found |= javascript_strings(path.read_text(encoding="utf-8"), path)
    return found


def python_strings(source, path):
    found = {}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) in ("_", "ngettext"):
            assert isinstance(node.args[0], ast.Constant), f"{path}:{node.lineno} needs a literal"
            found[node.args[0].value] = node.args[1].value if node.func.id == "ngettext" else None
        elif isinstance(node, ast.Call) and getattr(node.func, "id", None) == "pgettext":
            found[f"{node.args[0].value}\x04{node.args[1].value}"] = None
    return found


def javascript_strings(source, path):
    found = {}
    for call in _JS_CALL.finditer(_JS_COMMENT.sub("", source)):
        assert call["one"], f"{path}: {call.string[call.start() :][:40]} needs a literal"
        found[_unquoted(call["one"])] = _unquoted(call["many"]) if call["function"] == "ngettext" else None
    return found


def _unquoted(literal):
    return json.loads(literal) if literal.startswith('"') else ast.literal_eval(literal)

"""Joins ES modules into one script, so that the page needs no build step.

Each module becomes a block that runs after those that it imports, and leaves its exports in one object.
That holds for only two forms, `import { a, b } from "./file.js";` and `export` before a function, a class or
one constant. Any other form would be misread, so it raises `BundleError`.
"""

import posixpath
import re
from collections.abc import Callable
from importlib.resources import files

_TYPES = re.compile(r"/\*\*.*?\*/", re.DOTALL)
_COMMENT = re.compile(r"^\s*//.*", re.MULTILINE)
_IMPORT = re.compile(r'^import \{([\w\s,]*)\} from "(\.[\w./-]+\.js)";', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async function|function|class|const) (\w+))", re.MULTILINE)
_OTHER_FORM = re.compile(r"^\s*(?:import|export)\b.*|\bimport\s*\(.*|\bimport\.meta\b", re.MULTILINE)


class BundleError(Exception):
    pass


def source(name: str) -> str:
    return files("minepot.client.web").joinpath(name).read_text("utf-8")


def joined_script(entry: str, read: Callable[[str], str] = source) -> str:
    """Returns a module and all that it imports, without their comments."""
    blocks: list[str] = []
    exports: dict[str, list[str]] = {}

    def add(name: str, importers: tuple[str, ...]) -> None:
        if name in importers:
            raise BundleError(f"The imports go in a circle: {', '.join((*importers, name))}.")
        if name in exports:
            return
        code = _COMMENT.sub("", _TYPES.sub("", read(name)))

        def link(line: re.Match[str]) -> str:
            names, imported = line[1], posixpath.normpath(posixpath.join(posixpath.dirname(name), line[2]))
            add(imported, (*importers, name))
            if missing := {each.strip() for each in names.split(",")} - {"", *exports[imported]}:
                raise BundleError(f"{name} imports {min(missing)!r}, which {imported} does not export.")
            return f'const {{{names}}} = modules["{imported}"];'

        body = _EXPORT.sub("", _IMPORT.sub(link, code))
        if other := _OTHER_FORM.search(body):
            raise BundleError(
                f"{name} has a form of import or export that cannot be joined: {other[0].strip()}"
            )
        exports[name] = _EXPORT.findall(code)
        blocks.append(f'{{\n{body}modules["{name}"] = {{ {", ".join(exports[name])} }};\n}}\n')

    add(entry, ())
    return "const modules = {};\n" + "".join(blocks)

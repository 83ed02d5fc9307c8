"""The pytest plugin: it collects `.match` files, and has the fixtures `minepot_table` and `minepot_server`.

Pytest loads it in every run of whoever has Minepot installed, so it must do nothing in a project that does
not use it. Such a project may have a `minepot.py` of its own. So this folder is also installed under the name
`pytest_minepot`, which is what pytest loads, and it imports nothing of `minepot` until that is needed.
"""

from __future__ import annotations  # pytest 6 lacks some of the types

import re
import sys
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from minepot.harness import Table
    from minepot.protocol.address import Address

_SNIFFED_BYTES = 64 * 1024
_JOINING = ("joins", "spectates", "presents")
# A name, a word, and then nothing or what can follow a join.
_NAME_AND_VERB = re.compile(r'\s*(?:".*?"|[^\s#]+)\s+(\w+)\s*(?:$|#|\s(?:as|from|with|named|if|fails|may)\s)')
_WITHOUT_A_JOIN = re.compile(r'\ssends\s+\{.*"type"|\sfails\s+(?:not_joined|bad_message|too_long)')


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("minepot", "Minepot's match scripts")
    group.addoption(
        "--minepot-server",
        metavar="ADDRESS",
        help="Use this server for .match files and the fixture minepot_server.  [default: one of their own]",
    )
    group.addoption("--minepot-password", help="That server's password.  [default: $MINEPOT_PASSWORD]")
    group.addoption("--minepot-tls-ca", metavar="FILE", help="Trust this private authority (PEM).")


def pytest_configure(config: pytest.Config) -> None:
    _given_server(config)  # a bad address is better found before any test runs


def _given_server(config: pytest.Config) -> Address | None:
    if (address := config.getoption("minepot_server")) is None:
        return None
    from minepot.protocol.address import Address, split_host_key

    try:
        return Address.parse(split_host_key(address)[0])
    except ValueError as error:
        raise pytest.UsageError(f"--minepot-server: {error}") from None


@pytest.fixture
def minepot_table() -> Iterator[Table]:
    """A Minepot room in memory. Its transcript is shown if the test fails."""
    from minepot.harness import Table

    table = Table(transcript=print)
    yield table
    table.close()


@pytest.fixture
def minepot_server(pytestconfig: pytest.Config) -> Iterator[Address]:
    """The address of a new Minepot server on a free port, or of the one that --minepot-server names."""
    if address := _given_server(pytestconfig):
        yield address
        return
    from minepot.harness.children import run_server

    with run_server("--allow-fixed-boards") as (_, address):
        yield address


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    return _collect(file_path, parent, path=file_path)


if not hasattr(pytest, "version_tuple"):  # before pytest 7, the hook and the nodes have other arguments
    globals()["pytest_collect_file"] = lambda path, parent: _collect(Path(path), parent, fspath=path)


def _collect(file: Path, parent: pytest.Collector, **place: Any) -> pytest.Collector | None:
    if file.suffix.lower() != ".match":
        return None
    is_named = parent.session.isinitpath(*place.values())
    text = _beginning(file)
    if not (is_named or (not file.name.startswith(".") and any(map(_brings_a_client, text.splitlines())))):
        return None
    if "minepot" not in sys.modules and any((folder / "minepot.py").is_file() for folder in file.parents):
        return None  # importing ours would take the name before the project's tests can
    try:
        from minepot.harness.script import pytest_items, recognising
    except ModuleNotFoundError as missing:
        if not (missing.name or "").startswith("minepot"):
            raise
        return None  # `minepot` is the project's own module
    if is_named or recognising.is_mostly_steps(text):
        return pytest_items.ScriptFile.from_parent(parent, **place)
    return None


def _beginning(file: Path) -> str:
    """Without its zero bytes, a script that was saved as UTF-16 is known too, and can be reported."""
    try:
        with file.open("rb") as opened:
            return opened.read(_SNIFFED_BYTES).replace(b"\0", b"").decode("utf-8-sig", errors="replace")
    except OSError:
        return ""


def _brings_a_client(line: str) -> bool:
    """Other tools have `.match` files too, and most fail this quick test. A script has such a line."""
    line = line[:500].lower()
    found = _NAME_AND_VERB.match(line)
    return bool((found and get_close_matches(found[1], _JOINING, 1, 0.8)) or _WITHOUT_A_JOIN.search(line))

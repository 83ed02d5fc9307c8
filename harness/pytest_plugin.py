"""The pytest plugin: it collects `.match` files, and offers the `minepot_table` fixture.

It is loaded in every pytest run of whoever has Minepot installed, so it imports the game only on first use.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from minepot import harness

if TYPE_CHECKING:
    from . import Table

_SNIFFED_BYTES = 64 * 1024
_JOINING = ("joins", "spectates")


@pytest.fixture
def minepot_table() -> "Table":
    """A Minepot room in memory. Its transcript is shown if the test fails."""
    return harness.Table(transcript=print)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "ScriptFile | None":
    if file_path.suffix.lower() == ".match" and (parent.session.isinitpath(file_path) or _is_ours(file_path)):
        return ScriptFile.from_parent(parent, path=file_path)
    return None


def _is_ours(path: Path) -> bool:
    """Other tools have `.match` files too. Ours must be known even with a typo, or it would go unrun."""
    try:
        with path.open("rb") as file:
            text = file.read(_SNIFFED_BYTES).replace(b"\0", b"").decode(errors="replace")
    except OSError:
        return False
    return not path.name.startswith(".") and any(map(_looks_like_a_step, text.lower().splitlines()))


def _looks_like_a_step(line: str) -> bool:
    from difflib import get_close_matches

    words = line.partition(" #")[0].split()
    if len(words) < 2 or words[0].startswith("#"):
        return False
    near_a_join = len(words) == 2 and get_close_matches(words[1], _JOINING, 1, 0.8)
    joins = words[-1] in _JOINING or words[-3:] == ["joins", "as", "bot"]
    return joins or bool(near_a_join) or words[0] == "expect" or (words[-2] == "fails" and "_" in words[-1])


class ScriptFile(pytest.File):
    def collect(self) -> Iterator["ScriptItem"]:
        yield ScriptItem.from_parent(self, name=self.path.stem)


class ScriptItem(pytest.Item):
    def runtest(self) -> None:
        harness.run_script(self.path, transcript=print if self.config.get_verbosity() > 1 else None)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, harness.ScriptFailure | harness.ScriptError):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name

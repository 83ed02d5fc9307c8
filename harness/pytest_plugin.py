"""The pytest plugin: it collects `.match` files, and offers the `minepot_table` fixture.

It is loaded in every pytest run of whoever has Minepot installed, so it imports the game only on first use.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from minepot import harness

if TYPE_CHECKING:
    from minepot.harness import Table

_SNIFFED_BYTES = 64 * 1024


@pytest.fixture
def minepot_table() -> "Table":
    """A Minepot room in memory. Its transcript is shown if the test fails."""
    return harness.Table(transcript=print)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "ScriptFile | None":
    if file_path.suffix.lower() == ".match" and (parent.session.isinitpath(file_path) or _is_ours(file_path)):
        return ScriptFile.from_parent(parent, path=file_path)
    return None


def _is_ours(path: Path) -> bool:
    """Other tools have `.match` files too. In one of ours somebody joins, even if that is misspelled."""
    from difflib import get_close_matches

    if path.name.startswith("."):
        return False
    try:
        with path.open("rb") as file:
            text = file.read(_SNIFFED_BYTES).replace(b"\0", b"").decode(errors="replace")
    except OSError:
        return False
    lines = [line.split() for line in text.lower().splitlines() if not line.lstrip().startswith("#")]
    verbs = {verb for words in lines for verb in _verbs_of(words)}
    return "sends" in verbs or any(get_close_matches(verb, verbs, 1, 0.8) for verb in ("joins", "spectates"))


def _verbs_of(words: list[str]) -> list[str]:
    """The words that could follow a name, in a line that could be a client's first step."""
    if words and words[0].startswith('"'):
        return words[1:]
    is_short = len(words) == 2 or (len(words) > 2 and (words[2] in ("as", "fails") or words[2][0] in "#{"))
    return words[1:2] if is_short else []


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

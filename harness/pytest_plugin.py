"""The pytest plugin: it collects `.match` files, and offers the `minepot_table` fixture.

It is loaded in every pytest run of whoever has Minepot installed, so it imports the game only on first use.
"""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from minepot import harness

if TYPE_CHECKING:
    from minepot.harness import Table

_SNIFFED_BYTES = 64 * 1024
_JOINING = ("joins", "spectates", "presents")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("minepot", "Minepot's match scripts")
    group.addoption(
        "--minepot-server",
        metavar="ADDRESS",
        help="Run .match files in real time against this server.  [default: in memory]",
    )
    group.addoption("--minepot-password", help="That server's password.  [default: $MINEPOT_PASSWORD]")
    group.addoption("--minepot-tls-ca", metavar="FILE", help="Trust this private authority (PEM).")


def pytest_configure(config: pytest.Config) -> None:
    if (address := config.getoption("minepot_server")) is not None:
        from minepot.protocol.address import Address

        try:
            Address.parse(address)
        except ValueError as error:
            raise pytest.UsageError(f"--minepot-server: {error}") from None


@pytest.fixture
def minepot_table() -> "Table":
    """This is a Minepot room in memory. Its transcript is shown if the test fails."""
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
    joins_somehow = words[1] in _JOINING and (words[2:4] == ["with", "password"] or words[2:-1] == ["from"])
    is_refused = words[-2] == "fails" and "_" in words[-1]
    return joins or joins_somehow or bool(near_a_join) or words[0] == "expect" or is_refused


class ScriptFile(pytest.File):
    def collect(self) -> Iterator["ScriptItem"]:
        yield ScriptItem.from_parent(self, name=self.path.stem)


class ScriptItem(pytest.Item):
    def runtest(self) -> None:
        verbose = self.config.option.verbose > 1
        if address := self.config.getoption("minepot_server"):
            self._run_live(address, verbose)
        else:
            harness.run_script(self.path, transcript=print if verbose else None)

    def _run_live(self, address: str, verbose: bool) -> None:
        """Run it in a child, since a reactor runs only once and other tests may have their own event loop."""
        from minepot.runtime.children import Child

        from .children import minepot_command
        from .script.live import why_not_live
        from .script.parser import read_script

        if reason := why_not_live(read_script(self.path)):
            pytest.skip(reason)
        command = minepot_command("script", f"--server={address}", self.path)
        if verbose:
            command.append("--verbose")
        environment = {**os.environ, "PYTHONIOENCODING": "utf-8"}
        for name in ("minepot_password", "minepot_tls_ca"):  # so that no list of processes shows the password
            if value := self.config.getoption(name):
                environment[name.upper()] = value
        with Child(command, environment=environment, stdout=subprocess.PIPE) as child:
            output = child.process.communicate()[0].decode()
            if child.process.returncode:
                raise harness.ScriptFailure((output + child.read_stderr()).strip())
        print(output, end="")

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, harness.ScriptFailure | harness.ScriptError):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name

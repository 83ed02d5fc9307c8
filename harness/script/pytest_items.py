"""A `.match` file as a test of pytest's."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from minepot.runtime.children import Child

from ..children import minepot_command
from .live import LiveServer, why_not_live
from .parser import read_script
from .steps import ScriptError, ScriptFailure
from .table import run_script


def _path_of(node: Any) -> Path:
    return Path(getattr(node, "path", None) or node.fspath)  # pytest 6 has only the second


class ScriptFile(pytest.File):
    def collect(self) -> Iterator["ScriptItem"]:
        yield ScriptItem.from_parent(self, name=_path_of(self).stem)


class ScriptItem(pytest.Item):
    def runtest(self) -> None:
        verbose = self.config.option.verbose > 1
        if address := self.config.getoption("minepot_server"):
            self._run_live(address, verbose)
        else:
            run_script(_path_of(self), transcript=print if verbose else None)

    def _run_live(self, address: str, verbose: bool) -> None:
        """Run it in a child, since a reactor runs only once and other tests may have their own event loop."""
        if reason := why_not_live(read_script(_path_of(self)), LiveServer.parse(address)):
            pytest.skip(reason)
        command = minepot_command("script", f"--server={address}", _path_of(self))
        if verbose:
            command.append("--verbose")
        environment = {**os.environ, "PYTHONIOENCODING": "utf-8"}
        for name in ("minepot_password", "minepot_tls_ca"):  # so that no list of processes shows the password
            if value := self.config.getoption(name):
                environment[name.upper()] = value
        with Child(command, environment=environment, stdout=subprocess.PIPE) as child:
            output = child.process.communicate()[0].decode()
            if child.process.returncode:
                raise ScriptFailure((output + child.read_stderr()).strip())
        print(output, end="")

    def repr_failure(self, excinfo: Any, style: Any = None) -> Any:
        if isinstance(excinfo.value, ScriptFailure | ScriptError):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return _path_of(self), 0, _path_of(self).name

import subprocess
import sys

from minepot.cli.entry import COMMANDS


def test_the_help_lists_every_command_and_imports_none():
    code = "import sys, atexit, minepot.cli; atexit.register(lambda: print(*sys.modules)); minepot.cli.main()"
    output = subprocess.check_output([sys.executable, "-P", "-c", code, "--help"], text=True)
    *lines, modules = output.splitlines()
    assert dict(line.split(maxsplit=1) for line in lines[lines.index("Commands:") + 1 :]) == COMMANDS
    assert not {"twisted", *(f"minepot.cli.{name}" for name in COMMANDS)} & set(modules.split())

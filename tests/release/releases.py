"""The folders of files that each release's own code stored. `record.py` imports this too."""

import json
import subprocess
import sys
from pathlib import Path

FIRST, SECOND, THIRD = RELEASES = [
    Path(__file__).parent / commit for commit in ("d5e564c", "555ed4f", "fe5d74b")
]


def frozen(release, name):
    return json.loads((release / name).read_text("utf-8"))


def history_in(data):
    command = [sys.executable, "-P", "-m", "minepot.cli", "history", "--data", data, "--json"]
    return json.loads(subprocess.check_output(command, timeout=120))


def without_additions(now, released):
    """`now`, without the fields that `released` lacks."""
    if isinstance(now, dict) and isinstance(released, dict):
        return {name: without_additions(now[name], released[name]) for name in released if name in now}
    if isinstance(now, list) and isinstance(released, list) and len(now) == len(released):
        return [without_additions(*pair) for pair in zip(now, released, strict=True)]
    return now

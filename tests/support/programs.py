"""What some tests need from the machine. Without it they are skipped, except in CI, which skips nothing."""

import os
import shutil

import pytest


def cannot_run(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def program(*names):
    """The path of the first of these that is installed."""
    path = os.environ["PATH"] + os.pathsep + "/usr/sbin"
    found = [shutil.which(name, path=path) for name in names]
    return next(filter(None, found), None) or cannot_run(f"{names[0]} is not installed")

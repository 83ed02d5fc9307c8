"""The systemd unit, and the Dockerfile as far as it can be tried without Docker."""

import json
import re
import subprocess
import sys
import tomllib

import pytest

from minepot.harness.children import run_server
from tests.deploy.support import DEPLOY
from tests.support.operating import metrics_url
from tests.support.programs import program


def test_the_systemd_unit_verifies():
    result = subprocess.run(
        [program("systemd-analyze"), "verify", DEPLOY / "minepot.service"], capture_output=True, text=True
    )
    assert result.returncode == 0
    assert "minepot" not in result.stderr


def dockerfile_command(instruction):
    return json.loads(
        re.search(rf"^{instruction} (.*)", (DEPLOY / "Dockerfile").read_text(), re.MULTILINE)[1]
    )


@pytest.mark.long
def test_the_images_command_serves_the_example_and_passes_its_health_check(tmp_path, connect):
    here = {"/etc/minepot/minepot.toml": DEPLOY / "minepot.toml", "/data": tmp_path, "18767": 0}
    options = [here.get(word, word) for word in dockerfile_command("ENTRYPOINT")[2:]]
    with run_server(*options) as (server, address):
        port = metrics_url(server.process).rpartition(":")[2]
        check = [sys.executable, "-c", dockerfile_command("HEALTHCHECK CMD")[2].replace("18767", port)]
        assert subprocess.run(check).returncode == 0
        visitor = connect(address).join()
        visitor.until("round")
        assert visitor.view.host is None
    assert subprocess.run(check, capture_output=True).returncode == 1


def test_the_image_is_built_from_every_package():
    project = tomllib.loads((DEPLOY.parent / "pyproject.toml").read_text("utf-8"))
    folders = project["tool"]["setuptools"]["package-dir"].values()
    assert {f"!{folder.partition('/')[0]}" for folder in folders} <= set(
        (DEPLOY / "Dockerfile.dockerignore").read_text().split()
    )

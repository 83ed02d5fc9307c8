"""The docs say what the code does."""

import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from typing import get_args

import pytest

from minepot.cli.entry import COMMANDS
from minepot.harness import Table
from minepot.harness.children import run_server
from minepot.protocol import codes, events, requests
from tests.support.transcript import replay

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page(name), re.DOTALL | re.MULTILINE)


def test_the_protocols_transcript_is_what_the_server_sends():
    lines = blocks("protocol.md", "text transcript")[0].splitlines()
    assert len(lines) > 40
    assert replay(lines) == lines


def test_the_protocol_page_names_every_message_and_code():
    names = [kind.type for kind in (*get_args(requests.Request), *get_args(events.Event))]
    names += [*get_args(codes.ErrorCode), *get_args(codes.ByeCode)]
    assert [name for name in names if f"`{name}`" not in page("protocol.md")] == []


@pytest.mark.parametrize("package", ["bots", "cli", "client", "engine", "harness", "protocol", "server"])
def test_every_public_name_exists_and_is_on_the_api_page(package):
    module = import_module(f"minepot.{package}")
    undocumented = [name for name in module.__all__ if not re.search(rf"`{name}\b", page("python-api.md"))]
    assert undocumented == []
    assert all(hasattr(module, name) for name in module.__all__)


def test_every_command_is_on_the_commands_page():
    assert re.findall(r"^\| `([a-z]+)[ `]", page("commands.md"), re.MULTILINE) == list(COMMANDS)


@pytest.mark.parametrize("source", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(source):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", source.read_text("utf-8")):
        linked = source.parent / target if target else source
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


def test_the_example_bots_play():
    table = Table(seed=1)
    for name, source in zip(["starter", "safest"], blocks("bots.md", "python"), strict=True):
        exec(source, names := {})
        table.add_bot(name, names["play"])
    assert all(player.score > 0 for player in table.play_match().players)


def test_the_example_spectator_prints_the_winner(connect):
    with run_server() as (_, address):
        ann = connect(address).join(name="Ann")
        command = [sys.executable, "-c", blocks("python-api.md", "python")[0], str(address)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as spectator:
            try:
                ann.until("roster", lambda roster: roster["total"] == 2)
                ann.send("add_bot")
                ann.send("start")
                ann.send("stop")
                assert spectator.stdout.readline() == "Ann wins with 0\n"
            finally:
                spectator.terminate()

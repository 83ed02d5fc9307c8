"""Writes the folder that these tests compare with. Run it with the release installed, not today's code:

RELEASE_VENV/bin/python tests/release/record.py RELEASE_CHECKOUT
"""

import json
import os
import re
import shutil
import sys
import tempfile
from datetime import date
from pathlib import Path

import surface
from surface import FROZEN

CHECKOUT = Path(sys.argv[1])
sys.path.insert(0, str(CHECKOUT))  # for the release's own tests.support

# What the manual's transcript leaves out.
MORE_REQUESTS = """\
ann > {"type":"start","id":1}
ann > {"type":"join","version":2}
ann > {"type":"join","version":1,"name":"Ann","room":"Den","password":"pw"}
bob > {"type":"list_rooms"}
bob > {"type":"join","version":1,"room":"den","password":"wrong"}
bob > {"type":"join","version":1,"room":"den","token":"wrong"}
bob > {"type":"join","version":1,"name":"ann","room":"den","password":"pw","bot":true}
eye > {"type":"join","version":1,"name":"Eye","room":"den","password":"pw","spectator":true}
bob > {"type":"rename","name":"Bob"}
bob > {"type":"dance"}
ann > {"type":"configure","rows":1}
ann > {"type":"configure","layout":["o*.","*.."],"round_ms":1000,"match_ms":2000,"hold_ms":0}
ann > {"type":"start"}
cy > {"type":"join","version":1,"name":"Cy","room":"den","password":"pw"}
cy > {"type":"pick","match":1,"round":1,"row":0,"col":1,"mine":true}
ann > {"type":"pick","match":1,"round":1,"row":0,"col":0,"mine":true}
ann > {"type":"pick","match":1,"round":1,"row":1,"col":1,"mine":false}
ann > {"type":"list_players","offset":0,"limit":2}
back > {"type":"join","version":1,"room":"den","token":"TOKEN"}
(2 s pass)
back > {"type":"list_players","offset":0,"limit":5,"order":"rank"}
back > {"type":"kick","player":3}
back > {"type":"add_bot","strategy":"casual"}
(1 s pass)"""


def write_json(name, value):
    (FROZEN / name).write_text(json.dumps(value, indent=1, sort_keys=True) + "\n", "utf-8")


def write_json_by_line(name, table):
    lines = [f"{json.dumps(key)}: {json.dumps(table[key])}" for key in sorted(table)]
    (FROZEN / name).write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


def record_surface():
    api = {path: surface.describe(member) for path, member in surface.public_objects().items()}
    write_json_by_line("api.json", api)
    write_json_by_line("commands.json", {name: surface.describe_command(name) for name in surface.COMMANDS})
    write_json_by_line("closed-sets.json", surface.closed_sets())
    outputs = {
        name: surface.run_for_json(name, *line.split()) for name, line in surface.JSON_COMMANDS.items()
    }
    write_json_by_line("outputs.json", {name: surface.shape(output) for name, output in outputs.items()})
    shutil.copytree(CHECKOUT / "examples", FROZEN / "examples")


def record_transcripts():
    manual = (CHECKOUT / "docs" / "protocol.md").read_text("utf-8")
    in_manual = re.findall(r"^```text transcript\n(.*?)^```", manual, re.DOTALL | re.MULTILINE)[0]
    for name, requests in (("a-match", in_manual), ("the-rest", MORE_REQUESTS)):
        steps = [line for line in requests.splitlines() if line and " < " not in line]
        lines = ",\n".join(map(json.dumps, surface.converse(steps)))
        (FROZEN / f"transcript-{name}.json").write_text(f"[\n{lines}\n]\n", "utf-8")


def record_configuration():
    """The example, and the example with each of its commented keys switched on."""
    example = (CHECKOUT / "deploy" / "minepot.toml").read_text("utf-8")
    (FROZEN / "example.toml").write_text(example, "utf-8")
    keys = re.findall(r"^(?:# )?(\w+ = [^#\n]*?|\[\w+\]) *(?:#.*)?$", example, re.MULTILINE)
    (FROZEN / "every-key.toml").write_text("\n".join(keys) + "\n", "utf-8")


def record_database():
    """A server is killed with a finished match, a running one, and a locked room with a bot."""
    from minepot.harness.children import run_server
    from tests.support.sockets import wires

    with tempfile.TemporaryDirectory() as data, wires() as connect:
        options = ("--data", data, "--allow-fixed-boards", "--round", "10m", "--match", "1h", "--hold", 0)
        with run_server(*options) as (server, address):
            ann, bob = (connect(address).join(name=name) for name in ("Ann", "小明"))
            ann.send("configure", layout=["o*..*", ".....", "*...."])
            _start_and_play_a_round(ann, bob)
            ann.send("stop")
            _start_and_play_a_round(ann, bob)
            late = connect(address).join(name="Late")
            # The release let in names that are now refused, or taken for the same.
            names = ("Host", "Host\u3164", "\u3164")
            locked = [connect(address).join(name=name, room="den", password="sesame") for name in names]
            locked[0].send("add_bot", strategy="expert")
            locked[0].send("configure", size="medium", odds=True)
            seats = [ann, bob, late, *locked]
            for seat in seats * 2:
                seat.synced()
            write_json("seats.json", [{"token": seat.token, "view": _seen(seat.view)} for seat in seats])
            write_json("history.json", surface.run_for_json("history", "--data", data))
            server.process.kill()
            server.process.wait()
        (FROZEN / "data").mkdir()
        for name in ("minepot.db", "minepot.db-wal"):
            shutil.copyfile(Path(data) / name, FROZEN / "data" / name)


def _start_and_play_a_round(ann, bob):
    ann.send("start")
    for wire, mine in ((ann, True), (bob, False)):
        wire.until("match")
        wire.until("round")
        wire.pick(0, 1, mine)
    ann.until("outcome")


def _seen(view):
    from attrs import asdict

    seen = {name: getattr(view, name) for name in ("room", "phase", "match", "round", "board", "total")}
    listed = {player.id: [player.name, player.bot, player.score, player.total] for player in view.listed}
    return {**seen, "you": asdict(view.you), "settings": asdict(view.settings), "listed": listed}


def record_user_files():
    from minepot.client.files.best_times import BestTimes
    from minepot.client.files.preferences import PreferenceStore
    from minepot.client.files.saved_seats import SavedSeat, SeatClaim
    from minepot.engine import LEVELS, Level, SoloGame
    from minepot.protocol import Address

    home = FROZEN / "home"
    os.environ["MINEPOT_HOME"] = str(home)
    recent = ("tls://example.org:18766/den", "[::1]:5")
    PreferenceStore(print).change(
        name="小明", language="zh", theme="light", level=Level(10, 12, 20), no_guess=True, recent=recent
    )
    SeatClaim("0123456789abcdef").save(SavedSeat(Address.parse(recent[0]), "小明", True, "its-token"))
    for seconds in (41.5, 12.25):
        game = SoloGame(LEVELS["hard"], flags_win=True)
        mines = game.plan_mines(0, 0)
        game.lay_mines(mines)
        game.reveal(0, 0, 0)
        for mine in mines:
            game.toggle_flag(*mine, seconds)
        BestTimes(print).record(game, date(2026, 12, 1))
    for leftover in [*home.rglob("*.lock"), *home.rglob("*.held")]:
        leftover.unlink()


FROZEN.mkdir()
record_surface()
record_transcripts()
record_configuration()
record_database()
record_user_files()

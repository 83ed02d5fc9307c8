"""Has the last of `RELEASES` store one of everything, in its folder here. Run it with that release installed:

RELEASE_VENV/bin/python tests/release/record.py RELEASE_CHECKOUT

Its imports of minepot and of tests.support are therefore the release's, and may not exist today.
"""

import json
import os
import re
import shutil
import sys
import tempfile
from datetime import date
from pathlib import Path

from releases import RELEASES, history_in

FROZEN = RELEASES[-1]
CHECKOUT = Path(sys.argv[1])
sys.path.insert(0, str(CHECKOUT))  # for the release's own tests.support

STANDING_ROOM = '[rooms.lounge]\nhosted = false\nbots = ["casual"]\nauto_start = 5\n'
LAYOUT = ["o*..*", ".....", "*...."]


def write_json(name, value):
    (FROZEN / name).write_text(json.dumps(value, indent=1, sort_keys=True) + "\n", "utf-8")


def record_configuration():
    """The example, and the example with each of its commented keys switched on."""
    example = (CHECKOUT / "deploy" / "minepot.toml").read_text("utf-8")
    (FROZEN / "example.toml").write_text(example, "utf-8")
    keys = re.findall(r"^(?:# )?(\w+ = [^#\n]*?|\[[\w.]+\]) *(?:#.*)?$", example, re.MULTILINE)
    (FROZEN / "every-key.toml").write_text("\n".join(keys) + "\n", "utf-8")


def record_database():
    """A server is backed up and then killed, with finished matches, running ones, and rooms of each kind."""
    from tests.support.operating import operated
    from tests.support.sockets import minepot, wires

    (FROZEN / "standing.toml").write_text(STANDING_ROOM, "utf-8")
    options = ("--allow-fixed-boards", "--round", "10m", "--match", "1h", "--hold", 0)
    with tempfile.TemporaryDirectory() as data, wires() as connect:
        with operated(data, "--config", FROZEN / "standing.toml", *options) as server:
            address = server.address
            ann, bob = (connect(address).join(name=name) for name in ("Ann", "小明"))
            ann.send("configure", layout=LAYOUT)
            _start_and_play_a_round(ann, bob)
            ann.send("stop")
            _start_and_play_a_round(ann, bob)
            late = connect(address).join(name="Late")
            locked = [
                connect(address).join(name=name, room="den", password="sesame") for name in ("Di", "Ed")
            ]
            locked[0].send("add_bot", strategy="expert")
            locked[0].send("configure", size="medium", odds=True)
            seats = [ann, bob, late, *locked]
            for seat in seats * 2:
                seat.synced()
            write_json("seats.json", [{"token": seat.token, "view": _seen(seat.view)} for seat in seats])
            _record_governing(server, connect)
            _record_page(address, connect)
            write_json("history.json", history_in(data))
            exported = minepot("history", "--data", data, "--script", 1).stdout
            (FROZEN / "exported.match").write_text(exported, "utf-8")  # pytest runs it
            (FROZEN / "backup").mkdir()
            server.admin("backup", FROZEN / "backup" / "minepot.db")
            server.process.kill()
            server.process.wait()
        (FROZEN / "data").mkdir()
        for name in ("minepot.db", "minepot.db-wal"):
            shutil.copyfile(Path(data) / name, FROZEN / "data" / name)


def _record_governing(server, connect):
    """`club` is closed, has an appointed host, and has banned loopback in a match. `lounge` is standing."""
    flo, gus, pest = (connect(server.address).join(name=name, room="club") for name in ("Flo", "Gus", "Pest"))
    flo.send("start")
    flo.send("kick", player=pest.view.you.id, ban=True)
    flo.send("stop")
    flo.send("set_access", closed=True)
    flo.synced()
    server.admin("host", "club", "Gus")
    server.admin("ban", "192.0.2.0/24", "--reason", "spam")
    server.admin("ban", "2001:db8::7", "--for", "36500d")
    guest = connect(server.address).join(name="Guest", room="lounge")
    tokens = {"Flo": flo.token, "Gus": gus.token, "Guest": guest.token}
    bans = [{key: ban[key] for key in ban if key != "servers"} for ban in server.admin.rows("bans")]
    write_json("governing.json", {"tokens": tokens, "bans": bans})


def _record_page(address, connect):
    """A Chinese phone with a light theme chooses English and dark, wins a round, and notes a mine on E1."""
    from playwright.sync_api import sync_playwright

    from tests.support.browser import PHONE, Tab, start
    from tests.support.programs import program

    hal = connect(address).join(name="Hal", room="phones")
    hal.send("configure", layout=LAYOUT)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        tab = Tab(browser.new_page(locale="zh-CN", color_scheme="light", **PHONE))
        tab.page.goto(f"http://{address.host_and_port}/phones")
        tab.press("EN")
        tab.press("Dark theme")
        start(hal, tab.join("Pia"))
        tab.call("B1", mine=True)
        hal.pick(1, 0, mine=True)
        tab.sees_round(2)
        tab.cell("E1").click(button="right")
        tab.page.wait_for_function("() => JSON.stringify(sessionStorage).includes('noted-mine')")
        stored = tab.page.evaluate("({localStorage: {...localStorage}, sessionStorage: {...sessionStorage}})")
        write_json("page.json", {"stored": stored, "E1": tab.cell("E1").get_attribute("aria-label")})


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
    from minepot.client.solo.ledger import Ledger
    from minepot.client.solo.statistics import Statistics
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
        Statistics(print).record(game)
    game = SoloGame(LEVELS["easy"], no_guess=True)
    game.lay_mines([(4, col) for col in range(9)] + [(8, 8)])
    game.reveal(0, 0, 0)
    game.toggle_flag(4, 0, 2)
    Statistics(print).record(game)  # as given up
    for name in ("games.json", "terminal-games.json"):
        Ledger(name, print).keep(game, 7.5)
    for leftover in [*home.rglob("*.lock"), *home.rglob("*.held")]:
        leftover.unlink()


FROZEN.mkdir()
record_configuration()
record_database()
record_user_files()

"""What d5e564c stored opens whole."""

import json
import shutil
import socket
import ssl
from datetime import date

import pytest
import trustme
from attrs import asdict

from minepot.client.files.best_times import BestTimes
from minepot.client.files.preferences import PreferenceStore
from minepot.client.files.saved_seats import take_abandoned_seat
from minepot.engine import Level
from minepot.harness import Table
from minepot.harness.children import run_server
from minepot.protocol import Address
from tests.release.surface import FROZEN, frozen, run_for_json, without_additions
from tests.support.sockets import PATIENCE_S, free_port, minepot


def fresh_copy(name, tmp_path):
    """With new times on its files, as a saved seat lasts only a day."""
    return shutil.copytree(FROZEN / name, tmp_path / name, copy_function=shutil.copyfile)


@pytest.fixture
def data(tmp_path):
    return fresh_copy("data", tmp_path)


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("MINEPOT_HOME", str(fresh_copy("home", tmp_path)))


def seen_by(wire):
    view = wire.synced()
    seen = {name: getattr(view, name) for name in ("room", "phase", "match", "round", "total")}
    listed = {str(player.id): [player.name, player.bot, player.score, player.total] for player in view.listed}
    you, settings = asdict(view.you), asdict(view.settings)
    return {**seen, "board": list(view.board), "you": you, "settings": settings, "listed": listed}


def test_history_is_read_before_any_server_has_opened_the_database(data):
    released = frozen("history.json")
    assert without_additions(run_for_json("history", "--data", data), released) == released
    table = Table()
    table.run(minepot("history", "--data", data, "--script", 1).stdout)
    assert [player.score for player in table.view("Ann").standings.players] == [5, -2]


def test_every_seat_resumes_and_the_match_goes_on(data, connect):
    seats = frozen("seats.json")
    with run_server("--data", data) as (server, address):
        wires = [connect(address).join(room=seat["view"]["room"], token=seat["token"]) for seat in seats]
        for wire, seat in zip(wires, seats, strict=True):
            assert without_additions(seen_by(wire), seat["view"]) == seat["view"]

        ann, ming, _, *in_the_locked_room = wires
        ann.pick(0, 4, mine=True)
        ming.pick(1, 0, mine=True)
        outcome = ann.until("outcome")
        assert (outcome["round"], outcome["score"], outcome["total"]) == (2, 10, 15)
        ann.send("stop")
        ann.until("standings")

        newcomer = connect(address)
        newcomer.send("join", version=1, room="den")
        assert newcomer.read()["code"] == "bad_password"
        newcomer.join(name="New", room="den", password="sesame")
        for wire in in_the_locked_room:
            wire.send("leave")
            assert wire.until("bye")["code"] == "left"
        newcomer.send("start")
        newcomer.until("round")
        newcomer.pick(*newcomer.view.hidden_cells[0])
        assert len(newcomer.until("reveal")["calls"]) == 2  # the stored bot still plays
        assert "Traceback" not in server.read_stderr()

    released = frozen("history.json")
    matches = {match["id"]: match for match in run_for_json("history", "--data", data)}
    assert without_additions([matches[1]], released) == released
    assert [player["total"] for player in matches[2]["players"]] == [15, -6]


def test_the_example_configuration_is_obeyed(connect):
    with run_server("--config", FROZEN / "example.toml") as (_, address):
        settings = connect(address).join().view.settings
    assert (settings.rows, settings.auto_start) == (16, 2)


def test_a_configuration_with_every_key_is_obeyed(tmp_path):
    config = shutil.copyfile(FROZEN / "every-key.toml", tmp_path / "minepot.toml")
    authority, context = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(context)
    issued = authority.issue_cert("127.0.0.1")
    issued.cert_chain_pems[0].write_to_path(tmp_path / "fullchain.pem")
    issued.private_key_pem.write_to_path(tmp_path / "privkey.pem")
    elsewhere = ("--data", tmp_path / "data", "--metrics-port", free_port())
    with (
        run_server("--config", config, *elsewhere) as (_, address),
        socket.create_connection((address.host, address.port), PATIENCE_S) as plain,
        context.wrap_socket(plain, server_hostname=address.host) as secure,
        secure.makefile("rb") as lines,
    ):
        secure.sendall(b'{"type":"join","version":1}\n')
        assert json.loads(lines.readline())["code"] == "bad_password"
        secure.sendall(b'{"type":"join","version":1,"password":"correct horse"}\n')
        assert json.loads(lines.readline())["type"] == "welcome"
        settings = json.loads(lines.readline())["settings"]
    assert (settings["rows"], settings["mines"], settings["match_ms"]) == (30, 200, 600_000)


def test_preferences(home):
    kept = PreferenceStore(pytest.fail).current
    assert (kept.name, kept.language, kept.theme) == ("小明", "zh", "light")
    assert (kept.level, kept.no_guess) == (Level(10, 12, 20), True)
    assert kept.recent == ("tls://example.org:18766/den", "[::1]:5")


def test_best_times(home):
    times = BestTimes(pytest.fail).load()["hard"]
    day = date(2026, 12, 1)
    assert [(time.seconds, time.day) for time in times] == [(12.25, day), (41.5, day)]


def test_a_saved_seat(home):
    claim, seat = take_abandoned_seat()
    claim.release()
    assert seat.address == Address("example.org", room="den", tls=True)
    assert (seat.name, seat.spectator, seat.token) == ("小明", True, "its-token")

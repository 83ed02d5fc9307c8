"""What a release stored opens whole."""

import json
import shutil
import socket
import ssl
from datetime import date

import pytest
import trustme
from attrs import asdict, astuple
from playwright.sync_api import expect

from minepot.client.files.best_times import BestTimes
from minepot.client.files.preferences import PreferenceStore
from minepot.client.files.saved_seats import take_abandoned_seat
from minepot.client.solo.ledger import Ledger
from minepot.client.solo.statistics import Statistics
from minepot.engine import Level, SoloStatus
from minepot.harness import Table
from minepot.harness.children import run_server
from minepot.protocol import Address
from tests.release.releases import FIRST, RELEASES, SECOND, THIRD, frozen, history_in, without_additions
from tests.support.browser import chromium
from tests.support.operating import first_answer, operated
from tests.support.sockets import PATIENCE_S, free_port, minepot


def fresh_copy(folder, tmp_path):
    """With new times on its files, as a saved seat lasts only a day."""
    return shutil.copytree(folder, tmp_path / folder.name, copy_function=shutil.copyfile)


each_database = pytest.mark.parametrize(
    ("release", "folder"),
    [(FIRST, "data"), (SECOND, "data"), (SECOND, "backup"), (THIRD, "data")],
    ids=lambda value: getattr(value, "name", value),
)
since_the_second = pytest.mark.parametrize("release", RELEASES[1:], ids=lambda folder: folder.name)


@pytest.fixture
def folder():
    return "data"


@pytest.fixture
def data(release, folder, tmp_path):
    return fresh_copy(release / folder, tmp_path)


@pytest.fixture
def home(release, tmp_path, monkeypatch):
    monkeypatch.setenv("MINEPOT_HOME", str(fresh_copy(release / "home", tmp_path)))


def seen_by(wire):
    view = wire.synced()
    seen = {name: getattr(view, name) for name in ("room", "phase", "match", "round", "total")}
    listed = {str(player.id): [player.name, player.bot, player.score, player.total] for player in view.listed}
    you, settings = asdict(view.you), asdict(view.settings)
    return {**seen, "board": list(view.board), "you": you, "settings": settings, "listed": listed}


@each_database
def test_history_is_read_before_any_server_has_opened_the_database(release, data):
    released = frozen(release, "history.json")
    assert without_additions(history_in(data), released) == released
    table = Table()
    table.run(minepot("history", "--data", data, "--script", 1).stdout)
    assert [player.score for player in table.view("Ann").standings.players] == [5, -2]


@each_database
def test_every_seat_resumes_and_the_match_goes_on(release, data, connect):
    seats = frozen(release, "seats.json")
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
        ann.send("list_totals", span="season", offset=0, limit=1)
        assert [(row["name"], row["points"]) for row in ann.until("totals")["rows"]] == [("Ann", 15)]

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

    released = frozen(release, "history.json")
    matches = history_in(data)
    assert without_additions(matches[: len(released)], released) == released
    assert [player["total"] for player in matches[len(released)]["players"]] == [15, -6]


@pytest.mark.parametrize(("release", "folder"), [(THIRD, "backup")], ids=["fe5d74b"])
def test_a_backup_opens_with_its_running_match_stopped(release, data, connect):
    released, ann = frozen(release, "history.json"), frozen(release, "seats.json")[0]
    assert without_additions(history_in(data), released) == released
    with run_server("--data", data) as (_, address):
        standings = connect(address).join(token=ann["token"]).synced().standings
    assert (standings.match, standings.reason) == (2, "stopped")
    assert [(player.score, player.total) for player in standings.players] == [(5, 10), (-2, -4)]


@since_the_second
def test_bans_closed_rooms_and_standing_rooms_stand(release, data, connect):
    released = frozen(release, "governing.json")
    tokens = released["tokens"]
    with operated(data, "--config", release / "standing.toml") as server:
        operators = [ban for ban in server.admin.rows("bans") if ban["room"] is None]
        for ban in operators:
            ban["address"] = ban["address"].removesuffix("/128")  # which the releases did not print
        assert without_additions(operators, released["bans"]) == released["bans"]
        flo, gus = (connect(server.address).join(room="club", token=tokens[name]) for name in ("Flo", "Gus"))
        assert gus.synced().host == gus.view.you.id != flo.view.you.id
        assert gus.view.access.closed
        gus.send("set_access", closed=False)
        gus.synced()
        assert first_answer(connect(server.address), room="club")["code"] == "banned"
        lounge = connect(server.address).join(room="lounge", token=tokens["Guest"]).synced()
        assert (lounge.host, lounge.settings.auto_start) == (None, 5)
        assert [player.bot for player in lounge.listed] == [False, True]


@since_the_second
def test_the_page_opens_with_its_preferences_its_seat_and_its_notes(release, data):
    released = frozen(release, "page.json")
    with operated(data) as server, chromium() as browser:
        page = browser.new_page(locale="zh-CN", color_scheme="light")
        site = f"http://{server.address.host_and_port}"
        page.route("**/blank", lambda route: route.fulfill(content_type="text/html", body=""))
        page.goto(f"{site}/blank")
        page.evaluate(
            "all => Object.keys(all).map(store => Object.assign(window[store], all[store]))",
            released["stored"],
        )
        page.goto(f"{site}/phones")
        expect(page.get_by_role("gridcell", name=released["E1"])).to_be_visible()
        expect(page.locator("html[lang=en][data-theme=dark]")).to_be_attached()
        seats = [(row["name"], row["connected"]) for row in server.admin.rows("who", "phones")]
        assert seats == [("Hal", False), ("Pia", True)]
        page.goto(f"{site}/elsewhere")
        expect(page.get_by_label("Nickname", exact=True)).to_have_value("Pia")


def test_the_example_configuration_is_obeyed(release, connect):
    with run_server("--config", release / "example.toml") as (_, address):
        settings = connect(address).join().view.settings
    assert (settings.rows, settings.auto_start) == (16, 2)


def test_a_configuration_with_every_key_is_obeyed(release, tmp_path):
    config = shutil.copyfile(release / "every-key.toml", tmp_path / "minepot.toml")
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


@since_the_second
def test_statistics(home):
    statistics = Statistics(pytest.fail)
    assert astuple(statistics.load()["hard"]) == (2, 2, 2, 2)
    assert astuple(statistics.load(no_guess=True)["easy"]) == (1, 0, 0, 0)


@since_the_second
@pytest.mark.parametrize("file", ["games.json", "terminal-games.json"])
def test_an_unfinished_game_goes_on(home, file):
    (game,) = Ledger(file, pytest.fail).kept()
    game.resume(100)
    assert (game.elapsed_s(100), game.no_guess, game.symbol(4, 0), game.mines_left) == (7.5, True, "F", 9)
    game.reveal(8, 0, 101)
    assert (game.status, game.elapsed_s(200)) == (SoloStatus.WON, 8.5)


def test_a_saved_seat(home):
    claim, seat = take_abandoned_seat()
    claim.release()
    assert seat.address == Address("example.org", room="den", tls=True)
    assert (seat.name, seat.spectator, seat.token) == ("小明", True, "its-token")

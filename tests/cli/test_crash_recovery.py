"""Kills a real server at random moments under load. MINEPOT_TEST_KILLS=100 runs the long version."""

import os
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from minepot.harness import Table
from minepot.harness.children import run_child, run_server
from minepot.harness.replay import match_script
from minepot.server.storage.history import iter_matches, read_match
from tests.support.sockets import Wire, free_port, wait_until

KILLS = int(os.environ.get("MINEPOT_TEST_KILLS", "4"))
OPTIONS = ("--rows", 6, "--cols", 6, "--round", "10m", "--match", "10h", "--hold", "10ms")


class Witness:
    """A bot that plays as fast as it can, and remembers what it was shown."""

    def __init__(self, room, number):
        self.room, self.name, self.rng = room, f"bot {number}", random.Random(f"{room}{number}")
        self.wire = None
        self.standings = {}
        self.totals = {}  # (match, round): its total after that round, as it was told

    def connect(self, address):
        shown = self.wire
        self.wire = Wire(address)
        self.wire.join(room=self.room, name=self.name, token=shown and shown.token).synced()
        if shown:
            shown.close()
            self.compare(shown.view, self.wire.view)

    def compare(self, shown, restored):
        assert (restored.you.id, restored.you.name, restored.settings) == (
            shown.you.id,
            shown.you.name,
            shown.settings,
        )
        assert restored.match >= shown.match
        if restored.match == shown.match:
            cells = zip("".join(shown.board), "".join(restored.board), strict=True)
            assert all(before in (".", after) for before, after in cells)
        if (restored.match, restored.board) == (shown.match, shown.board) and not shown.pick:
            assert (restored.you.score, restored.you.total) == (shown.you.score, shown.you.total)

    def play(self):
        wire, view = self.wire, self.wire.view
        with suppress(ConnectionError):
            self.act()
            while message := wire.read():
                if message["type"] == "outcome":
                    self.totals[view.match, message["round"]] = message["total"]
                elif message["type"] == "standings":
                    self.standings[view.match] = [
                        (p["id"], p["score"], p["total"]) for p in message["players"]
                    ]
                if message["type"] in ("round", "standings"):
                    self.act()

    def act(self):
        view = self.wire.view
        if view.can_pick:
            self.wire.pick(*self.rng.choice(view.hidden_cells), self.rng.random() < 0.5)
        elif view.phase == "lobby" and view.is_host:
            self.wire.send("start")


def test_nothing_shown_is_lost(tmp_path):
    rng = random.Random(1)
    witnesses = [Witness(f"room{room}", number) for room in range(5) for number in range(4)]
    with ThreadPoolExecutor(len(witnesses)) as threads:
        for _ in range(KILLS):
            with run_server("--data", tmp_path, *OPTIONS) as (server, address):
                for witness in witnesses:
                    witness.connect(address)
                playing = threads.map(Witness.play, witnesses)
                wait_until(lambda: all(witness.totals for witness in witnesses))
                threading.Timer(rng.uniform(0.02, 0.6), server.process.kill).start()
                list(playing)
                assert "Traceback" not in server.read_stderr()
    with run_server("--data", tmp_path, *OPTIONS) as (_, address):
        for witness in witnesses:
            witness.connect(address)
        for witness in witnesses:
            if witness.wire.view.you.id == 1:
                witness.wire.send("stop")
                witness.wire.send("leave")
                list(iter(witness.wire.read, None))
            witness.wire.close()

    stored = {
        (entry.room, entry.match.number): read_match(tmp_path, entry.id) for entry in iter_matches(tmp_path)
    }
    for witness in witnesses:
        for number, players in witness.standings.items():
            assert [
                (p.id, p.score, p.total) for p in stored[witness.room, number][0].match.players
            ] == players
        for (number, round_number), total in witness.totals.items():
            (scored,) = [each for each in stored[witness.room, number][1] if each.number == round_number]
            assert [pick[-1] for pick in scored.picks if pick[0] == witness.wire.view.you.id] == [total]
    for entry, rounds in stored.values():
        Table().run(match_script(entry, rounds))
    print(f"{KILLS} kills, {len(stored)} matches, {sum(len(each.totals) for each in witnesses)} scores shown")


@pytest.mark.long
def test_bot_processes_resume_by_themselves_and_finish_the_match(connect, tmp_path):
    options, port = ("--data", tmp_path, *OPTIONS), free_port()
    with run_server(*options, port=port) as (first, address):
        ann = connect(address).join()
        with run_child("bots", address, "--count", 3, "--matches", 1, "--think", 0) as bots:
            ann.until("roster", lambda roster: roster["total"] == 4)
            ann.send("start")
            ann.until("round")
            first.process.kill()
            first.process.wait()
            with run_server(*options, port=port):
                assert bots.process.wait() == 0
            assert "afresh" not in bots.read_stderr()
    assert [(entry.match.reason, len(entry.match.players)) for entry in iter_matches(tmp_path)] == [
        ("cleared", 4)
    ]

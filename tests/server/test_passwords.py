"""Room passwords are hashed by workers, which these tests run by hand."""

import json

import pytest

from minepot.protocol import Settings
from minepot.server import credentials
from minepot.server.config import Limits, ServerConfig, StandingRoom
from minepot.server.service import assemble
from tests.support.memory import World
from tests.support.operating import first_answer, operated


class Workers:
    repeatable = False

    def __init__(self):
        self.jobs, self.hashes, self.working = [], 0, False

    def run(self, make_job, receiver):
        self.jobs.append((make_job(), receiver))


class SlowWorld(World):
    def __init__(self, workers, **config):
        super().__init__()
        self.workers = workers
        self.server = assemble(self.clock, ServerConfig(limits=Limits(silence_ms=10**12), **config), workers)

    def work(self, most=1_000, *, fail=False):
        while self.workers.jobs and (most := most - 1) >= 0:
            job, receiver = self.workers.jobs.pop(0)
            self.workers.working = True
            result = None if fail else job()
            self.workers.working = False
            receiver(result)
            self.wait(0)

    def knock(self, password, host="10.0.0.1", room="den"):
        peer = self.connect(host)
        peer.send("join", version=1, room=room, password=password)
        return peer

    def restored_room(self, password_hash):
        """As after a restart, the server knows the hash and not the password."""
        self.join(room="den")
        self.server.rooms["den"].state.password_hash = password_hash


@pytest.fixture
def world(monkeypatch):
    workers, scrypt = Workers(), credentials._scrypt

    def counted(*arguments):
        assert workers.working, "a hash was made on the reactor"
        workers.hashes += 1
        return scrypt(*arguments)

    monkeypatch.setattr(credentials, "_COST", credentials._CHEAP_COST)
    monkeypatch.setattr(credentials, "_scrypt", counted)
    return SlowWorld(workers)


SESAME = credentials.hash_password("sesame", cheap=True)


def outcome(peer):
    return peer.inbox[0].get("code", peer.inbox[0]["type"]) if peer.inbox else None


def test_a_connections_requests_keep_their_order_while_others_are_served(world):
    ann = world.connect("10.0.0.1")
    lines = [
        {"type": "join", "version": 1, "room": "den", "password": "first"},
        {"type": "set_access", "password": "second"},
        {"type": "ping"},
    ]
    assert ann.write("".join(json.dumps(line) + "\n" for line in lines).encode()) == []
    assert world.join(host="10.0.0.1").id == 1
    world.wait(15)  # longer than a client has to join
    world.work(1)
    assert ann.take() == ["welcome", "settings", "roster", "access", "ready"]
    world.work()
    assert [kind for kind in ann.take() if kind != "roster"] == ["access", "pong"]
    assert [outcome(world.knock(password)) for password in ("first", "second")] == ["bad_password", "welcome"]
    assert world.workers.hashes == 2


@pytest.mark.parametrize(("addresses", "most"), [(1, 1), (30, 4)])
def test_a_class_that_arrives_at_once_shares_its_hashes(world, addresses, most):
    world.restored_room(SESAME)
    pupils = [world.knock("sesame", f"10.0.0.{number % addresses}") for number in range(30)]
    world.work()
    assert set(map(outcome, pupils)) == {"welcome"}
    assert 0 < world.workers.hashes <= most


def test_guesses_that_are_sent_all_at_once_meet_the_limit_and_hold_up_nobody_else(world):
    world.restored_room(SESAME)
    guessers = [world.knock(f"guess {number}") for number in range(50)] + [world.knock("sesame")]
    other = world.knock("other", "10.0.0.2", room="attic")
    world.work(2)
    assert outcome(other) == "welcome"
    world.work()
    assert list(map(outcome, guessers)) == ["bad_password"] * 30 + ["too_fast"] * 21
    assert world.workers.hashes == 31


def test_a_join_meets_the_room_as_it_is_after_the_wait(world):
    first, second = world.knock("one"), world.knock("two", "10.0.0.2")
    world.work()
    assert (outcome(first), outcome(second)) == ("welcome", "bad_password")
    world.server.rooms["den"].state.password_hash = SESAME
    late = world.knock("sesame")
    first.do("set_access", closed=True)
    world.work()
    assert outcome(late) == "room_closed"


def test_a_password_with_nuls_after_it_does_not_lock_the_others_out(world):
    world.restored_room(SESAME)
    peers = [world.knock(password) for password in ("sesame" + "\0" * 99, "sesame\0", "sesame")]
    world.work()
    assert outcome(peers[-1]) == "welcome"


def test_a_client_that_goes_during_a_hash_has_its_requests_finished_and_is_let_go(world):
    ann, bob = world.join(room="den"), world.join(room="den")
    (connection, _) = world.server.connections
    ann.write(b'{"type":"set_access","password":"sesame"}\n{"type":"leave"}\n')
    connection.connectionLost()
    world.work()
    assert [player.id for player in bob.synced().listed] == [bob.id]
    assert outcome(world.knock("wrong")) == "bad_password"
    assert connection not in list(world.server.connections)


def test_a_worker_that_fails_lets_nobody_in(world):
    world.restored_room(SESAME)
    ann = world.knock("sesame")
    world.work(fail=True)
    assert outcome(ann) == "server_full"
    ann.send("join", version=1, room="den", password="sesame")
    world.work()
    assert ann.id == 2


def test_a_hash_of_the_earlier_kind_opens_its_room(world):
    digest = credentials.hashlib.pbkdf2_hmac("sha256", b"sesame", b"salt", 2000).hex()
    world.restored_room(f"2000$salt${digest}")
    peers = world.knock("wrong"), world.knock("sesame")
    world.work()
    assert list(map(outcome, peers)) == ["bad_password", "welcome"]


def test_a_new_configurations_passwords_are_hashed_by_a_worker(world):
    config = ServerConfig(rooms={"den": StandingRoom(settings=Settings(), password="sesame")})
    world.server.prepare_for(config).addCallback(lambda _: world.server.reconfigure(config))
    world.work()
    assert [outcome(world.knock(password)) for password in ("wrong", "sesame")] == ["bad_password", "welcome"]
    assert world.workers.hashes == 1


def test_a_real_server_stores_a_slow_hash_that_opens_the_room_after_a_restart(tmp_path, connect):
    with operated(tmp_path) as server:
        connect(server.address).join(room="den", password="sesame").synced()
    assert b"scrypt$16384$8$5$" in b"".join(file.read_bytes() for file in tmp_path.glob("minepot.db*"))
    with operated(tmp_path) as server:
        answers = [
            first_answer(connect(server.address), room="den", password=each) for each in ("no", "sesame")
        ]
        assert [answer["type"] for answer in answers] == ["error", "welcome"]

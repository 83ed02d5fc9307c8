"""Each address has a share of the server's time, memory, seats and history."""

import gc
import weakref

import pytest

from minepot.runtime.jobs import WORKERS, InlineJobs
from minepot.server import credentials
from minepot.server.config import Limits
from minepot.server.live import rooms
from minepot.server.room.facts import MatchStarted, RoundScored, SeatChanged
from minepot.server.storage.history import iter_matches
from minepot.server.storage.store import Retention
from tests.support.memory import World
from tests.support.storage import StoredWorld

LOUD, QUIET = "10.0.0.1", "10.0.0.2"
PAGE = b'{"type":"list_players","offset":0,"limit":500}\n'


class TimedWorld(World):
    """By its stopwatch, a start or a reveal takes 20 ms. `done` lists those and renames, by room."""

    def __init__(self):
        self.spent_s, self.done = 0, []
        super().__init__(observers=[self._observe], stopwatch=lambda: self.spent_s)

    def _observe(self, state, facts):
        for fact in facts:
            if isinstance(fact, MatchStarted | RoundScored):
                self.spent_s += 0.02
                self.done.append(state.name)
            elif isinstance(fact, SeatChanged) and fact.change == "renamed":
                self.done.append(state.name)

    def hosts(self, address, count, prefix="loud"):
        peers = [self.join(host=address, room=f"{prefix}{number}") for number in range(count)]
        for peer in peers:
            self.join(host=address, room=peer.view.room)
        return peers


@pytest.mark.parametrize(("heavy", "done_first"), [(LOUD, 1), ("127.0.0.1", 20)])
def test_a_light_address_goes_before_the_rest_of_a_heavy_ones_work_but_not_loopbacks(heavy, done_first):
    world = TimedWorld()
    loud, quiet = world.hosts(heavy, 20), world.join(host=QUIET, room="quiet")
    for peer in loud:
        peer.transport.write(b'{"type":"start"}\n')
    quiet.do("rename", name="Q")
    starts = [f"loud{number}" for number in range(20)]
    assert world.done == [*starts[:done_first], "quiet", *starts[done_first:]]


def test_of_two_heavy_addresses_the_lighter_goes_first():
    world = TimedWorld()
    loud, school = world.hosts(LOUD, 20), world.hosts(QUIET, 3, "school")
    for peer in loud[:10]:
        peer.do("start")
    for peer in loud[10:] + school:
        peer.transport.write(b'{"type":"start"}\n')
    world.wait(0)
    assert world.done[10:13] == ["school0", "school1", "school2"]
    assert len(world.done) == 23


def test_a_rooms_timers_are_charged_to_whoever_set_it_going_even_after_they_have_gone():
    world = TimedWorld()
    loud, (quiet,) = world.hosts(LOUD, 10), world.hosts(QUIET, 1, "quiet")
    for peer in [*loud, quiet]:
        peer.do("start")
        peer.drop()
    world.wait(0)
    world.done.clear()
    world.clock.stall(20)  # so that all are due at once, the loud ones first
    world.wait(0)
    assert world.done[:2] == ["loud0", "quiet0"]
    assert len(world.done) == 11


def test_hanging_up_does_not_get_a_heavy_addresss_overdue_work_done_out_of_turn():
    world = TimedWorld()
    loud, quiet = world.hosts(LOUD, 10), world.join(host=QUIET, room="quiet")
    for peer in loud:
        peer.do("start")
    world.done.clear()
    for peer in loud:
        peer.transport.abortConnection()
    world.clock.callLater(0, lambda: quiet.transport.write(b'{"type":"rename","name":"Q"}\n'))
    world.clock.stall(20)
    world.wait(0)
    assert world.done.index("quiet") <= 2
    assert not any(
        room.state.seats.host.id == 1 for name, room in world.server.rooms.items() if "loud" in name
    )


def test_a_room_with_other_players_does_not_wait_behind_all_of_its_sponsors_work():
    world = TimedWorld()
    loud, sponsor = world.hosts(LOUD, 10), world.join(host=LOUD, room="shared")
    world.join(host=QUIET, room="shared")
    for peer in [*loud, sponsor]:
        peer.do("start")
    world.done.clear()
    world.clock.stall(20)
    world.wait(0)
    assert world.done[:3] == ["loud0", "loud1", "shared"]


def test_jobs_wait_for_a_free_worker_and_all_are_answered(world, monkeypatch):
    receivers = []
    monkeypatch.setattr(InlineJobs, "run", lambda jobs, make_job, receiver: receivers.append(receiver))
    hosts = [world.join(host=LOUD, room=f"room{number}") for number in range(5)]
    for host in hosts:
        host.do("configure", odds=True)
        world.join(room=host.view.room)
        host.do("start")
        host.do("get_odds")
    assert len(receivers) == WORKERS
    for receiver in receivers:  # each answer starts the next job
        receiver(None)
    world.wait(0)
    assert [host.last("odds")["percents"] for host in hosts] == [None] * 5


def test_an_address_that_joins_and_drops_loses_its_own_oldest_seats():
    world = World(limits=Limits(connections_per_address=2))
    quiet = world.join(host=QUIET)
    quiet.drop()
    stays = world.join(host=LOUD)
    for _ in range(50):
        world.join(host=LOUD).drop()
    assert [player.id for player in stays.synced().listed] == [2, 1, *range(46, 53)]


def test_seats_that_a_match_holds_cannot_make_way():
    world = World(limits=Limits(connections_per_address=1))
    for number in range(4):
        host, loud = world.join(room=f"room{number}"), world.join(host=LOUD, room=f"room{number}")
        host.do("start")
        loud.do("leave")
    assert world.connect(LOUD).refusal("join", version=1) == "server_full"
    host.do("stop")
    assert len(world.server.shares.of(LOUD).seats) == 3


def test_what_an_address_leaves_unread_is_bounded_in_all():
    world = World(limits=Limits(connections_per_address=20, unsent_bytes=1_000_000))
    loud, slow = [world.join(host=LOUD) for _ in range(20)], world.join(host=QUIET)
    for peer in [slow, *loud]:
        peer.transport.pauseProducing()
        peer.write(PAGE * 300)
    assert 0 < world.server.counts.byes["too_slow"] < 20
    assert sum(connection.output.size for connection in world.server.connections) < 4_000_000
    slow.transport.resumeProducing()
    world.wait(0)
    assert len(slow.all("players")) == 300


@pytest.mark.parametrize("retention", [Retention(matches=20), Retention(megabytes=1)])
def test_an_address_pushes_only_its_own_matches_out_of_the_history(tmp_path, retention):
    world = StoredWorld(tmp_path, retention)
    for address, room, matches in ((QUIET, "quiet", 3), (LOUD, "loud", 110)):
        host, _ = world.join(host=address, room=room), world.join(host=address, room=room)
        host.do("configure", rows=100, cols=100, mines=9999)
        for _ in range(matches):
            host.do("start")
            host.do("stop")
    kept = [entry.id for entry in iter_matches(tmp_path)]
    assert kept[:3] == [1, 2, 3]
    assert kept[3:] == list(range(kept[3], 114))
    assert kept[3] > 4


def test_shares_survive_a_restart(tmp_path):
    limits = Limits(rooms_per_address=1, bots_per_address=1)
    world = StoredWorld(tmp_path / "data", limits=limits)
    world.join(host=LOUD, room="den").do("add_bot")
    restarted = world.after_a_crash(limits=limits)
    assert restarted.connect(LOUD).refusal("join", version=1, room="other") == "server_full"
    assert restarted.join(host=LOUD).refusal("add_bot") == "server_full"
    assert list(restarted.server.shares.of(LOUD).seats) == [("den", 1), ("main", 1)]


def test_a_share_is_forgotten_with_the_last_thing_that_it_held(world):
    host = world.join(host=LOUD, room="den")
    host.do("add_bot")
    share = weakref.ref(world.server.shares.of(LOUD))
    host.drop()
    del host
    gc.collect()
    assert share() is not None
    world.wait(60)
    gc.collect()
    assert share() is None


def test_an_absent_password_is_not_hashed_and_the_room_list_is_not_rebuilt(world, monkeypatch):
    world.join(room="den", password="sesame")
    first = world.connect().send("list_rooms")
    monkeypatch.setattr(credentials, "_scrypt", None)
    monkeypatch.setattr(rooms, "_summary", None)
    assert world.connect().refusal("join", version=1, room="den") == "bad_password"
    assert world.connect().send("list_rooms") == first

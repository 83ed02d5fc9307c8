import pytest
from twisted.internet.protocol import Factory, Protocol

from minepot.harness.memory_network import MemoryEndpoint
from minepot.protocol import Address, Client, Closed, Online, Resuming, events, requests
from minepot.runtime.jobs import InlineJobs
from minepot.server.config import Limits
from minepot.server.service import assemble
from tests.support.memory import MINE, World


class Player:
    def __init__(self, world, server=None, **options):
        self.statuses, self.events, self.joined = [], [], []
        self.endpoint = MemoryEndpoint(world.clock, server or world.server)
        callbacks = {"on_event": self.events.append, "on_status": self.statuses.append}
        self.client = Client(
            world.clock, Address(), endpoint=self.endpoint, **callbacks, **{"name": "Ann", **options}
        )
        self.client.connect().addBoth(self.joined.append)
        world.wait(0)


def server_that_says(greeting):
    class Greeter(Protocol):
        def connectionMade(self):
            self.transport.write(greeting)

    return Factory.forProtocol(Greeter)


def test_pings_keep_an_idle_client_connected():
    world = World(limits=Limits())
    ann = Player(world)
    world.wait(600)
    assert (ann.joined, ann.statuses) == ([None], [Online()])


def test_a_dropped_client_gets_its_seat_and_pick_back(world):
    ann, bob = Player(world), world.join("Bob")
    ann.client.send(requests.Configure(layout=("o*", "..")))
    ann.client.send(requests.Start())
    world.wait(0)
    ann.client.send(ann.client.view.pick_request(*MINE, mine=True))
    world.wait(5)
    ann.client.drop()
    assert not ann.client.send(requests.Ping())
    world.wait(1)
    assert ann.statuses == [Online(), Resuming(), Online()]
    assert ann.client.view.pick == events.Picked(1, 1, *MINE, True)
    assert ann.client.view.round_ends_at == pytest.approx(20, abs=0.002)
    assert bob.names() == ["Ann", "Bob"]


@pytest.mark.parametrize("code", ["timeout", "too_slow", "shutdown"])
def test_these_byes_are_resumed(world, code):
    ann = Player(world)
    next(iter(world.server.connections)).say_bye(code, "")
    world.wait(1)
    assert ann.statuses == [Online(), Resuming(), Online()]


@pytest.mark.parametrize("code", ["left", "kicked", "replaced", "too_long", "too_fast", "server_full", "new"])
def test_these_byes_are_final(world, code):
    ann = Player(world)
    next(iter(world.server.connections)).say_bye(code, "why\x1b")
    world.wait(600)
    assert ann.statuses == [Online(), Closed(code, "why")]
    assert not world.clock.pending()


def test_a_resume_that_finds_the_server_full_is_tried_again():
    world = World(limits=Limits(connections=1))
    ann = Player(world)
    ann.client.drop()
    world.wait(0)
    bob = world.join("Bob")
    world.wait(10)
    assert ann.statuses == [Online(), Resuming()]
    bob.drop()
    world.wait(30)
    assert (ann.statuses[2:], ann.client.view.you.id) == ([Online()], 1)


def test_after_a_restart_without_data_it_joins_afresh_under_its_latest_name(world):
    ann = Player(world)
    ann.client.send(requests.Rename("Annie"))
    world.wait(0)
    ann.endpoint.server = None
    world.server.shut_down()
    world.wait(290)
    ann.endpoint.server = assemble(world.clock, world.server.config.now, InlineJobs())
    world.wait(5)
    assert ann.statuses == [Online(), Resuming(), Online(afresh=True)]
    assert ann.client.view.you.name == "Annie"


def test_it_gives_up_after_five_minutes_even_if_connections_are_accepted(world):
    ann = Player(world)
    ann.endpoint.server = server_that_says(b'{"type":"bye","code":"shutdown","message":""}\n')
    ann.client.drop()
    world.wait(299)
    assert ann.client.status == Resuming()
    world.wait(6)
    assert ann.client.status.code == "lost"
    assert not world.clock.pending()


def test_a_silent_server_is_noticed_within_45_seconds(world):
    ann = Player(world)
    next(iter(world.server.connections)).transport.pauseProducing()
    world.wait(46)
    assert ann.statuses == [Online(), Resuming(), Online()]


@pytest.mark.parametrize(
    ("greeting", "code"),
    [(b"SSH-2.0\r\n", "not_minepot"), (b"x" * 2**21, "not_minepot"), (b"\r\n", "no_answer")],
    ids=["ssh", "endless", "mute"],
)
def test_a_first_connection_to_something_else_fails_without_retries(world, greeting, code):
    ann = Player(world, server_that_says(greeting))
    world.wait(10)
    assert ann.joined[0].value.code == code
    assert not world.clock.pending()


def test_a_refused_join_fails_with_the_servers_code():
    ann = Player(World(password="right"), password="wrong")
    assert ann.joined[0].value.code == "bad_password"


def test_sync_waits_for_what_is_batched_and_fails_if_the_connection_breaks(world):
    ann, results = Player(world), []
    world.join("Bob")
    assert ann.client.view.total == 1
    ann.client.sync().addCallback(lambda _: results.append(ann.client.view.total))
    world.wait(0)
    ann.client.sync().addErrback(lambda failure: results.append(failure.value.code))
    ann.client.drop()
    assert results == [2, "lost"]


def test_leave_frees_the_seat_and_close_keeps_it(world):
    ann, bob, watcher, left = Player(world), Player(world, name="Bob"), world.join("Cy"), []
    ann.client.leave().addCallback(left.append)
    bob.client.close()
    world.wait(1)
    assert (left, watcher.names()) == ([None], ["Cy", "Bob"])
    assert Player(world, token=bob.client.token).client.view.you.id == 2


def test_each_viewer_sees_themself_first(world):
    world.join("Bot", bot=True)
    world.join("Eye", spectator=True)
    world.join("Host")
    me = world.join("Me")
    assert [player.name for player in me.synced().players] == ["Me", "Host", "Bot", "Eye"]

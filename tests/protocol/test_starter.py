from minepot.harness.memory_network import MemoryEndpoint
from minepot.protocol import Address, Client, Settings
from minepot.protocol.client.starter import MatchStarter


class Host:
    def __init__(self, world, **options):
        self.started, self.refusals = [], []
        endpoint = MemoryEndpoint(world.clock, world.server)
        self.client = Client(world.clock, Address(), endpoint=endpoint, on_event=self.see)
        self.starter = MatchStarter(self.client, on_started=self.note_start, **options)
        self.client.connect()
        world.wait(0)

    def see(self, event):
        if event.type == "error":
            self.refusals.append(event.code)
        self.starter.see(event)

    def note_start(self):
        self.started.append(self.client.view.match)


def test_it_starts_once_there_are_two_players(world):
    host = Host(world)
    world.join("Eye", spectator=True)
    world.wait(1)
    assert host.started == []
    world.join("Bob")
    world.wait(1)
    assert (host.started, host.refusals) == ([1], [])


def test_it_gives_the_room_its_settings_and_waits_for_the_seats(world):
    settings = Settings(rows=5, cols=5, mines=5)
    host = Host(world, seats=3, settings=settings)
    bob = world.join("Bob")
    world.wait(1)
    assert (bob.view.settings, host.started) == (settings, [])
    world.join("Cy")
    world.wait(1)
    assert host.started == [1]


def test_it_starts_only_while_wanted(world):
    wishes = []
    host = Host(world, wanted=lambda: bool(wishes))
    world.join("Bob")
    world.wait(1)
    assert host.started == []
    wishes.append("a match")
    host.starter.consider()
    world.wait(0)
    assert host.started == [1]


def test_a_new_host_of_a_running_match_waits_for_its_end_even_across_a_resume(world):
    first, second = world.match(match_ms=10_000)
    first.do("leave")
    second.do("leave")
    host = Host(world)
    world.join("Bob", bot=True)
    host.client.drop()
    world.wait(1)
    assert (host.client.view.is_host, host.client.view.phase, host.started) == (True, "picking", [])
    world.wait(10)
    assert (host.started, host.refusals) == ([2], [])

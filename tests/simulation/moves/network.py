"""A bad network, and bad manners."""

from tests.simulation.moves.table import move

GARBAGE = [
    b"hello",
    b"\xff\xfe\x00",
    b"[]",
    b"{}",
    b'{"type":7}',
    b'{"type":"dance"}',
    b'{"type":"pick","match":1,"round":1,"row":"0","col":0,"mine":1}',
    b'{"type":"join","version":2}',
    b'{"type":"list_players","offset":-1,"limit":0}',
    b'{"type":"rename","name":"\\ud800"}',
    b"[" * 2000,
]


@move(2)
def garbage(sim, peer):
    peer.send_garbage(sim.rng.choice(GARBAGE))


@move(0.1)
def overlong_line(sim, peer):
    peer.send_garbage(b"x" * 17_000)


@move(0.03)
def flood(sim, peer):
    """It is cut off for asking too fast or, if it does not read the answers, for reading too slowly.

    The twins cut it off after different amounts of work, so it cannot happen where work is timed.
    """
    if peer.up_to_date and peer.view.you and not sim.twins.timed:
        peer.flooding = True
        peer.set_reading(sim.rng.random() < 0.5)
        for _ in range(1_100):
            peer.request("list_players", offset=0, limit=1 if peer.reading else 500)
        sim.twins.advance()
        peer.set_reading(True)


@move(1)
def split_reads(sim, peer):
    end, size = sim.rng.choice(["client", "server"]), sim.rng.choice([1, 7, 50, 65_536, 65_536])
    for wire in peer.wires:
        if end == "server":
            wire.socket.peer.read_size = size
        else:
            wire.socket.read_size = size * 40


@move(1.5)
def stall(sim, peer):
    if sim.rng.random() < 0.5:
        peer.hold_writes()
    else:
        peer.set_reading(False)


@move(5)
def unstall(sim, peer):
    peer = sim.rng.choice([other for other in sim.peers if not other.up_to_date] or [peer])
    if not peer.reading:
        peer.set_reading(True)
    else:
        peer.release_writes(sim.rng.choice([None, None, sim.rng.randint(1, 60)]))

"""Things that happen in one instant, on a deadline, or after a long time."""

from tests.simulation.accounting import check_empty
from tests.simulation.moves import operator, players
from tests.simulation.moves.table import move

RACERS = [
    *[players.pick_here] * 4,
    *(players.join, players.drop, players.resume, players.leave, players.rename, players.kick),
    *(
        players.start,
        players.stop,
        players.set_access,
        players.ping,
        players.list_something,
        players.get_odds,
        players.come_back,
    ),
]


@move(4)
def race(sim, peer):
    """Several things in one room in the same instant."""
    neighbours = [other for other in sim.peers if other.view.room == peer.view.room]
    for _ in range(sim.rng.randint(2, 6)):
        sim.rng.choice(RACERS)(sim, sim.rng.choice(neighbours))


@move(0.1)
def long_wait(sim, peer):
    sim.twins.advance(sim.rng.choice([10, 20, 44]))


@move(5)
def on_a_deadline(sim, peer):
    """A millisecond before; within the deadline's millisecond, but ahead of its timer; or just after that."""
    room = sim.twins.real.server.rooms.get(peer.view.room)
    deadline_ms = room._room.deadline_ms if room else None
    early_ms = sim.rng.choice([1, 0.4, 0])
    if deadline_ms is not None and deadline_ms - sim.now_ms() < sim.rng.choice([3_000] * 20 + [60_000]):
        sim.twins.advance(max((deadline_ms - early_ms) / 1000 - sim.twins.real.clock.seconds(), 0))
        sim.rng.choice(RACERS)(sim, peer)


@move(0.03)
def blackout(sim, peer=None):
    """Everyone vanishes."""
    operator.mend_disk(sim)
    for other in sim.peers:
        other.hang_up()
    rooms = sim.twins.real.server.rooms.values()
    may_have_grace = any(room._room._absences.abandon_ms for room in rooms)  # on a seat that was freed early
    sim.twins.advance(
        305 if may_have_grace or any(s.grace for room in rooms for s in room.state.seats) else 60
    )
    sim.twins.advance(1)  # for a standing room to open again, and a drain to end
    check_empty(sim.twins.real, sim.twins.config)

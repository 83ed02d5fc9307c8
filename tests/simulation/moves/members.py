"""What a host does about the room's people, and the days that pass between evenings."""

from tests.simulation.moves.players import NAMES, host_or, some_seat_id
from tests.simulation.moves.table import move
from tests.simulation.moves.timing import blackout

HOUR = 3600


@move(0.8)
def erase(sim, peer):
    host_or(sim, peer).request("kick", player=some_seat_id(sim, peer), erase=True)


@move(0.8)
def rename_another(sim, peer):
    host_or(sim, peer).request("rename", player=some_seat_id(sim, peer), name=sim.rng.choice(NAMES) or "")


@move(0.5)
def appoint(sim, peer):
    host_or(sim, peer).request("appoint", player=some_seat_id(sim, peer))


@move(1.5)
def merge(sim, peer):
    names = [player.name for player in peer.view.listed] + [name for name in NAMES if name]
    host_or(sim, peer).request("merge", player=some_seat_id(sim, peer), name=sim.rng.choice(names))


@move(0.3)
def reset_totals(sim, peer):
    host_or(sim, peer).request("reset_totals", span=sim.rng.choice(["evening", "evening", "season"]))


@move(1)
def list_totals(sim, peer):
    peer.request("list_totals", span=sim.rng.choice(["evening", "season"]), offset=0, limit=500)


@move(0.1)
def go_home(sim, peer):
    blackout(sim)
    sim.twins.advance(sim.rng.choice([HOUR, 7 * HOUR, 7 * HOUR, 91 * 24 * HOUR]))

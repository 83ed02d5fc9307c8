"""What the operator orders, and what befalls the machine."""

from attrs import evolve

from minepot.server.config import StandingRoom
from minepot.server.ops.admin.messages import Instruction
from tests.simulation.addresses import HOSTS
from tests.simulation.moves.players import (
    join,
    leave,
    pick_here,
    ping,
    resume_seat,
    some_seat_id,
    start,
    stop,
    wait,
)
from tests.simulation.moves.table import move


def _order(sim, command, **details):
    sim.twins.in_each(lambda world: world.admin.carry_out(Instruction(command=command, **details)))


def _seated(sim, name=None):
    return [
        peer for peer in sim.peers if peer.up_to_date and peer.view.you and name in (None, peer.view.room)
    ]


@move(0.3)
def order_kick(sim, peer):
    seat_id = some_seat_id(sim, peer)
    for other in _seated(sim, peer.view.room):
        if other.view.you.id == seat_id:
            other.expect("bye")
    _order(sim, "kick", room=peer.view.room, player=f"#{seat_id}")


@move(0.5)
def order_host(sim, peer):
    _order(sim, "host", room=peer.view.room, player=f"#{some_seat_id(sim, peer)}")


@move(0.12)
def order_close(sim, peer):
    for other in _seated(sim, peer.view.room):
        other.expect("bye")
    _order(sim, "close", room=peer.view.room)


@move(0.2)
def order_say(sim, peer):
    for other in _seated(sim):
        other.expect("notice")
    _order(sim, "say", text="Hello.")


@move(0.2)
def order_ban(sim, peer):
    """One address at a time is banned, so this lifts the ban if there is one."""
    if sim.ledger.banned:
        _order(sim, "unban", address=sim.ledger.banned.pop())
        return
    host = sim.rng.choice(HOSTS[1:])
    sim.ledger.banned.add(host)
    for other in _seated(sim):
        if other.host == host:
            other.expect("bye")
    _order(sim, "ban", address=host)


@move(0.4)
def order_reload(sim, peer):
    """A room begins to stand, stands on other terms, or ceases to."""
    rng, config = sim.rng, sim.twins.config
    name, rooms = rng.choice(sim.rooms[:3]), dict(config.rooms)
    hosted = rng.random() < 0.6
    rooms[name] = StandingRoom(
        settings=evolve(config.settings, mines=rng.choice([6, 8]), auto_start=0 if hosted else 2),
        password=rng.choice([None] * 7 + ["secret"]),
        bots=rng.choice([(), (), ("random",), ("casual", "random")]),
        hosted=hosted,
    )
    if rng.random() < 0.4:
        del rooms[name]
    sim.twins.reconfigure(evolve(config, rooms=rooms))


@move(0.08)
def order_drain(sim, peer):
    if not sim.twins.real.server.rooms.draining:
        for other in _seated(sim):
            other.expect("notice")
    _order(sim, "drain")


# The machine


@move(0.6)
def break_disk(sim, peer):
    """Often just before something that has to be written."""
    sim.disk.fail(sim.twins.real.server)
    playing = [other for other in sim.peers if other.view.phase != "lobby"]
    sim.rng.choice([stop, stop, wait, join])(sim, sim.rng.choice([peer, *playing]))


@move(1.5)
def recover(sim, peer):
    """Neither a drain nor a broken disk lasts long."""
    if sim.twins.real.server.rooms.draining:
        restart(sim, peer)
    elif sim.disk.broken and sim.rng.random() < 0.4:
        sim.rng.choice([crash, power_cut])(sim, peer)
    else:
        mend_disk(sim)


def mend_disk(sim):
    sim.disk.mend(sim.now_ms())


@move(0.1)
def crash(sim, peer):
    sim.seen["crash with writes owed" if sim.disk.store.failing else "crash"] += 1
    sim.disk.crash(sim.twins.real.server)
    _start_again(sim)


def _play_on_a_stalled_disk(sim, peer, waits_s):
    neighbours = [other for other in sim.peers if other.view.room == peer.view.room]
    sim.disk.stall(sim.twins.real.server)
    for _ in range(sim.rng.randint(1, 5)):
        sim.rng.choice([pick_here, pick_here, join, leave, start, stop, ping])(
            sim, sim.rng.choice(neighbours)
        )
        sim.twins.advance(sim.rng.choice(waits_s))


@move(2)
def slow_sync(sim, peer):
    """Requests come while their room waits for the disk."""
    _play_on_a_stalled_disk(sim, peer, [0])
    sim.twins.in_each(lambda world: world.server.store.thread.go_on())


@move(0.1)
def power_cut(sim, peer):
    sim.seen["power cut"] += 1
    playing = [other for other in sim.peers if other.view.phase != "lobby"]
    _play_on_a_stalled_disk(sim, sim.rng.choice([peer, *playing]), [0, 0.6, 1.5])
    for other in sim.peers:
        other.read(sim.seen)
    sim.disk.cut_power()
    _start_again(sim)


@move(0.05)
def restart(sim, peer):
    sim.seen["restart"] += 1
    sim.twins.in_each(lambda world: world.server.shut_down())
    sim.twins.advance(1)
    sim.disk.close(sim.twins.real.server)
    _start_again(sim)


def _start_again(sim):
    """Most clients come straight back with their tokens."""
    cut_off = list(sim.peers)
    sim.disk.note_shown(cut_off)
    for old in cut_off:
        if not old.ended:
            old.hang_up()
    sim.start_server(down_s=sim.rng.choice([0.5, 0.5, 100, 700, 7 * 3600]))
    for old in cut_off:
        if old.token and sim.rng.random() < 0.7:
            resume_seat(sim, old)

"""What can happen in a step. Each move is given the simulation and one of its clients."""

from tests.simulation.checks import PUBLIC_HOST, check_empty

NAMES = ["ann", "Ann", "bob", "小明", "  spaced   out ", "sixteen letters!", "\u200b", "💣", None]
HOSTS = ["127.0.0.1", "192.168.1.7", PUBLIC_HOST]
LAYOUTS = [["o*", ".."], ["o*..*", ".....", "*...."], ["o*"]]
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

MOVES = {}


def move(weight):
    def register(function):
        MOVES[function] = weight
        return function

    return register


def _host_or(sim, peer):
    """Usually the host of that client's room, so that most host requests get past `not_host`."""
    hosts = [other for other in sim.peers if other.view.room == peer.view.room and other.view.is_host]
    return hosts[0] if hosts and sim.rng.random() < 0.9 else peer


def _join(sim, peer):
    rng = sim.rng
    room = rng.choice(sim.rooms) if rng.random() < 0.97 else rng.choice(["LOCKED", "no such room!"])
    password = rng.choice(["secret", "secret", "wrong", None]) if room == "LOCKED" else None
    kind = rng.choice([{}, {}, {}, {}, {"bot": True}, {"spectator": True}])
    peer.request("join", version=1, name=rng.choice(NAMES), room=room, password=password, **kind)


# Coming and going


@move(8)
def join(sim, peer):
    if not peer.view.you or sim.rng.random() < 0.05:
        _join(sim, peer)
    elif len(sim.peers) < sim.crowd:
        _join(sim, sim.connect(sim.rng.choice(HOSTS)))


@move(1.5)
def leave(sim, peer):
    peer.request("leave")


@move(3)
def drop(sim, peer):
    peer.hang_up()


@move(4)
def resume(sim, peer):
    """Mostly a seat whose connection ended, perhaps long ago; sometimes one that is still in use."""
    old = sim.rng.choice(sim.former) if sim.former and sim.rng.random() < 0.8 else peer
    if old.token and len(sim.peers) < sim.crowd + 3:
        new = sim.connect(sim.rng.choice(HOSTS))
        new.sent_picks = old.sent_picks
        new.request("join", version=1, room=old.view.room, token=old.token)


@move(1)
def kick(sim, peer):
    ids = [player.id for player in peer.view.listed]
    _host_or(sim, peer).request("kick", player=sim.rng.choice([*ids, *ids, peer.view.total, -1]))


@move(0.03)
def empty_a_room(sim, peer):
    for other in sim.peers:
        if other.view.room == peer.view.room:
            other.hang_up()


# Requests


@move(30)
def pick(sim, peer):
    """Mostly by someone who can; with nobody, the game is moved on."""
    if sim.rng.random() < 0.9:
        pickers = [other for other in sim.peers if other.view.can_pick and other.up_to_date]
        if not pickers:
            (start if peer.view.phase == "lobby" else wait)(sim, peer)
            return
        peer = sim.rng.choice(pickers)
    pick_here(sim, peer)


def pick_here(sim, peer):
    rng, view = sim.rng, peer.view
    cells = view.hidden_cells[: rng.choice([1, 3, 100])]  # often the same cell as others
    row, col = (
        rng.choice(cells) if cells and rng.random() < 0.95 else (rng.randint(-1, 9), rng.randint(-1, 9))
    )
    round = view.round - (rng.random() < 0.03)
    peer.request("pick", match=view.match, round=round, row=row, col=col, mine=rng.random() < 0.4)


@move(5)
def start(sim, peer):
    _host_or(sim, peer).request("start")


@move(0.5)
def stop(sim, peer):
    _host_or(sim, peer).request("stop")


@move(3)
def configure(sim, peer):
    rng = sim.rng
    options = [
        {"rows": rng.randint(1, 7), "cols": rng.randint(2, 7)},
        {"layout": rng.choice(LAYOUTS)},
        {"mines": rng.randint(0, 12)},
        {"match_ms": rng.choice([100, 3_000, 10_000, 30_000, 90_000])},
        {"round_ms": rng.choice([50, 90, 1_000, 3_000, 8_000])},
        {"hold_ms": rng.choice([0, 1, 90, 500, 3_000])},
        {"auto_start": rng.choice([0, 0, 1, 2, 4])},
        {"odds": rng.random() < 0.5},
    ]
    _host_or(sim, peer).request("configure", **rng.choice(options) | rng.choice(options))


@move(0.7)
def add_bot(sim, peer):
    strategy = sim.rng.choice([None, "random", "casual", "expert", "nonsense"])
    _host_or(sim, peer).request("add_bot", strategy=strategy)


@move(2)
def rename(sim, peer):
    peer.request("rename", name=sim.rng.choice(NAMES) or "")


@move(6)
def ping(sim, peer):
    peer.request("ping")


@move(3)
def list_something(sim, peer):
    rng = sim.rng
    if rng.random() < 0.2:
        peer.request("list_rooms")
    else:
        order = rng.choice(["list", "rank", None])
        peer.request(
            "list_players", offset=rng.choice([0, 0, 2, 50]), limit=rng.choice([1, 500]), order=order
        )


# A bad network, and bad manners


@move(2)
def garbage(sim, peer):
    peer.send_garbage(sim.rng.choice(GARBAGE))


@move(0.1)
def overlong_line(sim, peer):
    peer.send_garbage(b"x" * 17_000)


@move(0.03)
def flood(sim, peer):
    """It is cut off for asking too fast or, if it does not read the answers, for reading too slowly."""
    if peer.up_to_date and peer.view.you:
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
            wire.transport.peer.read_size = size
        else:
            wire.transport.read_size = size * 40


@move(1.5)
def stall(sim, peer):
    peer.hold_writes() if sim.rng.random() < 0.5 else peer.set_reading(False)


@move(5)
def unstall(sim, peer):
    peer = sim.rng.choice([other for other in sim.peers if not other.up_to_date] or [peer])
    if not peer.reading:
        peer.set_reading(True)
    else:
        peer.release_writes(sim.rng.choice([None, None, sim.rng.randint(1, 60)]))


RACERS = [
    pick_here,
    pick_here,
    pick_here,
    drop,
    resume,
    leave,
    kick,
    join,
    start,
    stop,
    ping,
    rename,
    list_something,
]


@move(4)
def race(sim, peer):
    """Several things in one room in the same instant."""
    neighbours = [other for other in sim.peers if other.view.room == peer.view.room]
    for _ in range(sim.rng.randint(2, 6)):
        sim.rng.choice(RACERS)(sim, sim.rng.choice(neighbours))


# Time


@move(12)
def wait(sim, peer):
    sim.twins.advance(sim.rng.choice([0.001, 0.02, 0.05, 0.1, 0.1, 0.5, 1, 3]))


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
    for other in sim.peers:
        other.hang_up()
    sim.twins.advance(60.001)  # the server rounds the time to a millisecond
    check_empty(sim.twins.real)

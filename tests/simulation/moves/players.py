"""What players do: come, go, ask and wait."""

from tests.simulation.keys import HOST_KEY, KEYS, WRONG_HOST_KEY
from tests.simulation.moves.table import move

NAMES = ["ann", "Ann", "bob", "小明", "  spaced   out ", "sixteen letters!", "\u200b", "💣", None]
LAYOUTS = [["o*", ".."], ["o*..*", ".....", "*...."], ["o*"]]


def host_or(sim, peer):
    """Usually the host of that client's room, so that most host requests get past `not_host`."""
    hosts = [other for other in sim.peers if other.view.room == peer.view.room and other.view.is_host]
    return hosts[0] if hosts and sim.rng.random() < 0.9 else peer


def _join(sim, peer):
    rng = sim.rng
    room = rng.choice(sim.rooms) if rng.random() < 0.97 else rng.choice(["LOCKED", "no such room!"])
    password = (
        rng.choice(["secret", "secret", "secret", "wrong", None])
        if room == "LOCKED" or rng.random() < 0.3
        else None
    )
    kind = rng.choice([{}, {}, {}, {}, {"bot": True}, {"spectator": True}])
    kind |= {flag: True for flag in ("grace", "presenter", "progress") if rng.random() < 0.35}
    if rng.random() < sim.share_with_keys:
        kind["key"] = rng.choice(KEYS)[: rng.choice([64] * 30 + [21])]
        kind["host_key"] = rng.choice([None] * 16 + [HOST_KEY] * 3 + [WRONG_HOST_KEY])
        kind["if_free"] = rng.random() < 0.3
        peer.sent_picks = sim.members_picks
    peer.request("join", version=1, name=rng.choice(NAMES), room=room, password=password, **kind)


# Coming and going


@move(8)
def join(sim, peer):
    if not peer.view.you or sim.rng.random() < 0.05:
        _join(sim, peer)
    elif len(sim.peers) < sim.crowd:
        _join(sim, sim.connect())


@move(0.3)
def crowd_in(sim, peer):
    """Enough players for the pot to grow, and a match for them."""
    if len(sim.peers) < sim.crowd + 3:
        name = f"hall{sim.rng.randrange(2)}"
        guests = [sim.connect() for _ in range(15)]
        for guest in guests:
            guest.request("join", version=1, room=name)
        sim.twins.advance()
        for guest in guests:
            guest.request("start")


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
        resume_seat(sim, old)


def resume_seat(sim, old):
    new = sim.connect()
    new.sent_picks = old.sent_picks
    new.request(
        "join",
        version=1,
        room=old.view.room,
        token=old.token,
        grace=sim.rng.choice([None] * 6 + [True, False]),
    )


def some_seat_id(sim, peer):
    """Usually of a neighbour."""
    ids = [player.id for player in peer.view.listed]
    ids += [player.id for player in peer.view.standings.players[:2]] if peer.view.standings else []
    return sim.rng.choice([*ids, *ids, peer.view.total, -1])


@move(1)
def kick(sim, peer):
    host_or(sim, peer).request("kick", player=some_seat_id(sim, peer), ban=sim.rng.random() < 0.15)


@move(0.7)
def check_ban(sim, peer):
    host_or(sim, peer).request("check_ban", player=some_seat_id(sim, peer))


@move(1)
def set_access(sim, peer):
    closed = sim.rng.choice([None, *[False] * 6, True])
    password = sim.rng.choice([None, *[""] * 6, "secret"])
    host_or(sim, peer).request(
        "set_access", closed=closed, password=password, lift_bans=sim.rng.random() < 0.3
    )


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
            move_on = start if peer.view.phase == "lobby" else wait
            move_on(sim, peer)
            return
        peer = sim.rng.choice(pickers)
    pick_here(sim, peer)


def pick_here(sim, peer):
    rng, view = sim.rng, peer.view
    cells = view.hidden_cells[: rng.choice([1, 3, 100])]  # often the same cell as others
    row, col = (
        rng.choice(cells) if cells and rng.random() < 0.95 else (rng.randint(-1, 9), rng.randint(-1, 9))
    )
    round = view.round - 1 if rng.random() < 0.03 else view.round
    peer.request("pick", match=view.match, round=round, row=row, col=col, mine=rng.random() < 0.4)


@move(5)
def start(sim, peer):
    host_or(sim, peer).request("start")


@move(0.5)
def stop(sim, peer):
    host_or(sim, peer).request("stop")


@move(1)
def pause(sim, peer):
    """A pause does not last long, or little would be played."""
    paused = [other for other in sim.peers if other.view.pause and other.view.is_host]
    if paused:
        sim.rng.choice(paused).request("pause", paused=False)
    else:
        host_or(sim, peer).request("pause", paused=sim.rng.random() < 0.8)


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
        {"gather_ms": rng.choice([0, 1, 2_000, 15_000]), "auto_start": rng.choice([0, 2])},
        {"tiebreak": rng.random() < 0.5},
        {"drop_in": rng.random() < 0.5},
        {"idle_rounds": rng.choice([0, 1, 2])},
    ]
    host_or(sim, peer).request("configure", **rng.choice(options) | rng.choice(options))


@move(0.7)
def add_bot(sim, peer):
    strategy = sim.rng.choice([None, "random", "casual", "expert", "nonsense"])
    host_or(sim, peer).request("add_bot", strategy=strategy)


@move(2)
def rename(sim, peer):
    peer.request("rename", name=sim.rng.choice(NAMES) or "")


@move(1.5)
def come_back(sim, peer):
    sim.rng.choice([peer, *[other for other in sim.peers if other.view.you and other.view.you.idle]]).request(
        "back"
    )


@move(6)
def ping(sim, peer):
    peer.request("ping")


@move(2)
def get_odds(sim, peer):
    able = [other for other in sim.peers if other.view.settings.odds and other.view.phase != "lobby"]
    sim.rng.choice([peer, *able]).request("get_odds")


@move(1.5)
def get_review(sim, peer):
    able = [other for other in sim.peers if other.view.standings]
    sim.rng.choice([peer, *able]).request("get_review")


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


@move(12)
def wait(sim, peer):
    sim.twins.advance(sim.rng.choice([0.001, 0.02, 0.05, 0.1, 0.1, 0.5, 1, 3]))

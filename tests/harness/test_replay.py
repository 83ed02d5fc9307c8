"""A stored match, printed as a script, replays to the same scores."""

import random

import pytest

from minepot.harness import ScriptFailure, Table
from minepot.harness.replay import match_script
from minepot.server.storage.history import read_match
from tests.support.storage import StoredWorld

AWKWARD_NAMES = [
    "wait",
    "expect",
    "p1..p3",
    '"; # x',
    "a\\n b",
    "小明💣",
    "board",
    "Ann",
    "ann",
    "fails x",
    "round",
    "a\u2028b",
]


def play_at_random(world, rng):
    """A match with drops, returns, leavers, late joiners, kicks, a bot and restarts."""
    peers = [world.join(name) for name in rng.sample(AWKWARD_NAMES, rng.choice([2, 4, 12]))]
    peers[0].do("add_bot")
    peers[0].do(
        "configure",
        rows=7,
        cols=7,
        match_ms=rng.choice([9_000, 50_000]),
        round_ms=4_000,
        drop_in=rng.random() < 0.5,
        tiebreak=rng.random() < 0.5,
    )
    peers[0].do("start")
    while world.server.rooms["main"].state.match:
        index = rng.randrange(len(peers))
        peer, chance = peers[index], rng.random()
        if peer.closed:
            seat = world.server.rooms["main"].state.seats.with_id(peer.id)
            peers[index] = world.resume(peer) if seat and not seat.departed else world.join("late")
        elif chance < 0.6 and peer.synced().can_pick:
            peer.pick(rng.choice(peer.view.hidden_cells[:4]), rng.random() < 0.5)
        elif chance > 0.99:
            world = world.after_a_crash()
            for each in peers:
                each.closed = True
        elif chance > 0.97:
            peer.send("stop")
        elif chance > 0.93:
            peer.do("leave")
        elif chance > 0.85:
            peer.send("kick", player=rng.choice(peers).id, erase=rng.random() < 0.3)
        elif chance > 0.82:
            peer.send("rename", player=rng.choice(peers).id, name=rng.choice(AWKWARD_NAMES))
        elif chance > 0.79:
            peer.send("pause", paused=rng.random() < 0.3)
        elif chance > 0.72:
            peer.drop()
        world.wait(rng.random() * 0.6)
    return world


@pytest.mark.parametrize("seed", range(25))
def test_a_random_match_replays(tmp_path, seed):
    world = play_at_random(StoredWorld(tmp_path / "data", seed=seed), random.Random(seed))
    entry, rounds = read_match(world.folder, 1)
    script = match_script(entry, rounds)
    assert script.count(" score ") == len(entry.match.players)
    assert script.count(" kicks ") == len(
        [player for player in entry.match.players + entry.match.erased if player.kick]
    )
    Table().run(script)
    with pytest.raises(ScriptFailure):
        Table().run(script.replace(" score ", " score 9", 1).replace("9-", "9"))


def test_a_ban_and_a_latecomer_are_written_as_such(tmp_path):
    world = StoredWorld(tmp_path / "data")
    ann, bob, _ = world.match(3, drop_in=True)
    ann.do("kick", player=bob.id, ban=True)
    world.wait(45)
    world.join("Cy", "10.1.0.1")
    world.wait(15)
    ann.do("stop")
    script = match_script(*read_match(world.folder, 1))
    assert '"p1" bans "p2"' in script
    assert '# Round 3\n"Cy" joins\n' in script
    Table().run(script + "expect p2 banned by p1\nexpect Cy first_round 3")


@pytest.mark.parametrize("round_ms", [2_000, 600_000])
def test_a_tie_that_time_decided_replays_to_the_same_ranks(tmp_path, round_ms):
    world = StoredWorld(tmp_path / "data")
    ann, bob = world.match(tiebreak=True, round_ms=round_ms)
    for peer in (bob, ann):
        world.wait(0.5)
        peer.pick((0, 1))
    world.wait(3)
    ann.do("stop")
    script = match_script(*read_match(world.folder, 1))
    assert script.endswith('expect "p2" rank 1\nexpect "p1" score 3\nexpect "p1" rank 2\n')
    Table().run(script)


@pytest.mark.parametrize("during", [True, False])
@pytest.mark.parametrize("request_", [{"type": "kick", "erase": True}, {"type": "rename", "name": "Guest"}])
def test_a_rude_name_is_nowhere_in_the_script_even_as_a_kicker(tmp_path, request_, during):
    world = StoredWorld(tmp_path / "data")
    ann, rude, bob = (world.join(name) for name in ("Ann", "Rude", "Bob"))
    ann.do("configure", layout=["o*", ".."])
    ann.do("start")
    ann.drop()
    rude.do("kick", player=bob.id)
    rude.pick((0, 1))
    world.wait(3)
    if not during:
        rude.do("stop")
    (ann := world.resume(ann)).do(**request_, player=rude.id)
    ann.send("stop")
    script = match_script(*read_match(world.folder, 1))
    assert "Rude" not in script
    Table().run(script)

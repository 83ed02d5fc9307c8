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
    """A match with drops, returns, leavers, late joiners, a bot and restarts."""
    peers = [world.join(name) for name in rng.sample(AWKWARD_NAMES, rng.choice([2, 4, 12]))]
    peers[0].do("add_bot")
    peers[0].do("configure", rows=7, cols=7, match_ms=rng.choice([9_000, 50_000]), round_ms=4_000)
    peers[0].do("start")
    while world.server.rooms["main"].state.match:
        index = rng.randrange(len(peers))
        peer, chance = peers[index], rng.random()
        if peer.closed:
            peers[index] = world.join("late") if peer.all("bye") else world.resume(peer)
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
        elif chance > 0.8:
            peer.drop()
        world.wait(rng.random() * 0.6)
    return world


@pytest.mark.parametrize("seed", range(25))
def test_a_random_match_replays(tmp_path, seed):
    world = play_at_random(StoredWorld(tmp_path / "data", seed=seed), random.Random(seed))
    entry, rounds = read_match(world.folder, 1)
    script = match_script(entry, rounds)
    assert script.count(" score ") == len(entry.match.players)
    Table().run(script)
    with pytest.raises(ScriptFailure):
        Table().run(script.replace(" score ", " score 9", 1).replace("9-", "9"))

"""What the server's own bots keep for a big room. One address may open hundreds of them."""

import gc
import pickle
import tracemalloc
from random import Random

from minepot.bots import simple
from minepot.engine.odds.compact import odds_or_none, with_shared_chances
from minepot.protocol import RoomView
from minepot.runtime.workers import WorkerPool


def test_bots_keep_little_for_a_big_room_however_long_it_plays(world):
    def play(room, seconds):
        host = world.join(room=room)
        host.do("configure", rows=100, cols=100, round_ms=50, hold_ms=0)
        for strategy in ("expert", "expert", "expert", "casual"):
            host.do("add_bot", strategy=strategy)
        host.do("start")
        world.wait(seconds)
        host.do("stop")

    play("warm-up", 0.1)
    tracemalloc.start()
    try:
        play("measured", 0.3)
        gc.collect()
        snapshot = tracemalloc.take_snapshot()
    finally:
        tracemalloc.stop()
    # The stakes in `spread` are one small table for the whole process.
    filters = [tracemalloc.Filter(True, "*bots*"), tracemalloc.Filter(False, "*spread.py")]
    assert 0 < sum(trace.size for trace in snapshot.filter_traces(filters).traces) < 135_000  # 35 MB / 256


def test_odds_from_a_worker_share_their_equal_rows_and_chances():
    odds = ((None, 0.25), (0.25, 0.5), (0.25, 0.5))
    compact = with_shared_chances(pickle.loads(pickle.dumps(odds)))
    assert compact == odds
    assert compact[1] is compact[2]
    assert compact[0][1] is compact[1][0]


def test_a_random_cell_is_the_one_that_the_list_of_hidden_cells_would_give():
    view = RoomView()
    view.board = ("1.*", "...", "2*.")
    for seed in range(30):
        assert simple.random_strategy(view, Random(seed))[:2] == Random(seed).choice(view.hidden_cells)


def test_an_odds_worker_does_without_twisted():
    with WorkerPool(1, low_priority=True) as pool:
        assert pool.submit(odds_or_none, ("1.", "11"), 1, None).result() == ((None, 1.0), (None, None))
        assert pool.submit(eval, "'twisted' in __import__('sys').modules").result() is False

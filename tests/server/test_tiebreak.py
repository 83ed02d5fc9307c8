"""With `tiebreak`, equal scores are ranked by the time that the picks took."""

from hypothesis import given
from hypothesis import strategies as st

from tests.support.memory import MINE, OTHER_MINE, World
from tests.support.storage import StoredWorld


def results(host):
    host.do("stop")
    return [(player.name, player.rank, player.time_ms) for player in host.view.standings.players]


def test_without_it_equal_scores_share_a_rank(world):
    ann, bob = world.match(hold_ms=0)
    bob.pick(MINE)
    world.wait(2)
    ann.pick(MINE)
    assert results(ann) == [("p1", 1, None), ("p2", 1, None)]


def test_the_quicker_wins_and_a_pause_does_not_count(world):
    ann, bob = world.match(hold_ms=0, tiebreak=True)
    world.wait(1)
    ann.do("pause", paused=True)
    world.wait(100)
    bob.pick(MINE)
    ann.do("pause", paused=False)
    world.wait(2)
    ann.pick(MINE)
    assert results(ann) == [("p2", 1, 1_000), ("p1", 2, 3_000)]


def test_a_latecomer_and_a_player_who_is_away_have_missed_whole_rounds(world):
    ann, away = world.match(hold_ms=0, tiebreak=True, drop_in=True)
    late = world.join("late")
    assert late.view.you.enters == "round"
    away.pick(MINE)
    away.drop()
    ann.pick(MINE)
    world.wait(1)
    late.pick(OTHER_MINE)
    ann.pick(OTHER_MINE)
    assert results(ann) == [("p1", 1, 1_000), ("late", 2, 21_000), ("p2", 3, 40_000)]


def test_the_wait_for_players_after_a_restart_makes_no_pick_quicker(tmp_path):
    world = StoredWorld(tmp_path / "data")
    ann, bob = world.match(hold_ms=0, tiebreak=True)
    world.wait(17)
    ann.pick(MINE)
    world.wait(2)
    world = world.after_a_stop()
    world.resume(bob).pick(MINE)
    assert results(world.resume(ann)) == [("p1", 1, 17_000), ("p2", 2, 19_000)]


def test_times_outlast_a_crash_in_a_pause_with_a_latecomer_and_an_empty_round(tmp_path):
    world = StoredWorld(tmp_path / "data")
    ann, bob = world.match(hold_ms=0, tiebreak=True, drop_in=True)
    late = world.join("late")
    world.wait(43)
    ann.pick(MINE)
    world.wait(1)
    ann.do("pause", paused=True)
    world = world.after_a_crash(100)
    ann, bob, late = map(world.resume, (ann, bob, late))
    world.wait(50)
    late.pick(MINE)
    ann.do("pause", paused=False)
    world.wait(1)
    bob.pick(MINE)
    world = world.after_a_crash()
    assert results(world.resume(ann)) == [("p1", 1, 43_000), ("late", 2, 44_000), ("p2", 3, 45_000)]


@given(st.lists(st.tuples(st.integers(0, 3), st.booleans()), min_size=2, max_size=5))
def test_a_rank_counts_those_with_more_points_or_as_many_in_less_time(picks):
    world = World()
    peers = world.match(len(picks), hold_ms=0, tiebreak=True)
    for second in range(4):
        for peer, (at_s, mine) in zip(peers, picks, strict=True):
            if at_s == second:
                peer.pick(MINE, mine)
        world.wait(1)
    merits = [(not mine, at_s) for at_s, mine in picks]
    expected = {
        (f"p{number}", 1 + sum(other < merit for other in merits), merit[1] * 1000)
        for number, merit in enumerate(merits, 1)
    }
    assert set(results(peers[0])) == expected

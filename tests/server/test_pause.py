"""A host's pause, on the wire. The scripts in examples/ show it through restarts."""

from hypothesis import given
from hypothesis import strategies as st

from tests.support.memory import MINE, SAFE, World
from tests.support.storage import StoredWorld


def clocks(peer):
    event = peer.last("paused")
    return event["paused"], event["round_ms"], event["match_ms"], event.get("reveal_ms")


def test_everyone_is_told_the_stopped_clocks_and_so_is_a_joiner(world):
    ann, bob = world.match()
    world.wait(4)
    ann.do("pause", paused=True)
    world.wait(600)
    late = world.join(spectator=True)
    assert clocks(bob) == clocks(late) == (True, 16_000, 176_000, None)
    assert (late.last("round")["round_ms"], late.view.pause.by) == (16_000, "p1")
    assert late.view.pause.pause_ms == 1_200_000
    ann.do("pause", paused=False)
    assert clocks(bob) == (False, 16_000, 176_000, None)
    assert bob.view.pause is None


def test_a_hold_goes_on_where_it_stood(world):
    ann, bob = world.match()
    ann.pick(MINE)
    bob.pick(MINE)
    world.wait(1)
    ann.do("pause", paused=True)
    world.wait(60)
    ann.do("pause", paused=False)
    assert clocks(bob) == (False, 19_000, 179_000, 2_000)
    world.wait(1.999)
    assert not bob.all("reveal")
    world.wait(0.001)
    assert bob.last("round")["match_ms"] == 177_000


def test_it_ends_after_30_minutes_however_often_it_is_asked_for(world):
    ann, bob = world.match()
    for _ in range(2):
        ann.do("pause", paused=True)
        world.wait(900)
    assert [(event["paused"], event.get("by")) for event in bob.all("paused")] == [
        (True, "p1"),
        (False, None),
    ]
    assert clocks(bob) == (False, 20_000, 180_000, None)


def test_a_stop_ends_it_and_only_the_host_of_a_match_may_ask(world):
    ann, bob = world.match()
    assert bob.refusal("pause", paused=True) == "not_host"
    ann.do("pause", paused=True)
    ann.do("stop")
    assert bob.view.pause is None
    assert ann.refusal("pause", paused=True) == "no_match"
    ann.do("start")
    world.wait(20)
    assert bob.view.round == 2


def test_one_that_ran_out_during_a_restart_still_waits_for_the_others_picks(tmp_path):
    world = StoredWorld(tmp_path / "data")
    ann, bob = world.match(hold_ms=0)
    world.wait(19)
    ann.do("pause", paused=True)
    ann.pick(MINE)
    bob.pick(SAFE, mine=False)
    world.wait(1_790)
    world = world.after_a_stop(60)
    world.resume(ann)
    world.wait(4)
    assert world.resume(bob).last("outcome")["delta"] == 5


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 1_700)), max_size=6))
def test_a_match_lasts_its_own_time_whatever_the_pauses(spells):
    world = World()
    ann, bob = world.match(match_ms=60_000)
    for playing_s, paused_s in spells:
        world.wait(playing_s)
        ann.do("pause", paused=True)
        world.wait(paused_s)
        ann.do("pause", paused=False)
    world.wait(60 - sum(playing_s for playing_s, _ in spells) - 0.01)
    assert (bob.view.round, bob.view.standings) == (3, None)
    world.wait(0.02)
    assert bob.view.standings.reason == "time"

import pytest

from minepot.harness.load import bot
from minepot.harness.load.swarm import LAST_ANSWERS_S
from minepot.protocol import Address, Settings
from minepot.server.config import Limits
from minepot.server.sessions.session import Session
from tests.support.load import Rig, plan


def played(plan, seconds=30, **rig_options):
    rig = Rig(plan, **rig_options)
    rig.wait(seconds)
    return rig.finish()


def test_matches_restart_and_an_honest_server_passes_every_check():
    meter = played(plan(), 60)
    assert (meter.failures, meter.errors) == ({}, {})
    assert meter.counts["matches"] >= 4
    assert 0 <= meter.counts["picks"] - meter.counts["rounds"] * 4 <= 8  # the last rounds may be open
    assert meter.latency("join").count == 8
    assert meter.latency("pick").count == meter.counts["picks"]
    assert meter.latency("pick").max_ms < 0.01
    assert meter.latency("reveal").max_ms <= 1


def test_a_pause_is_no_late_reveal():
    rig = Rig(one_room := plan(rooms=1))
    rig.wait(2)
    teacher = rig.world.join("Teacher", room=one_room.address_of(0).room)
    teacher.do("pause", paused=True)
    rig.wait(100)
    assert teacher.view.pause
    assert not any(each.awaits_answer for each in rig.swarms[0]._bots)
    teacher.do("pause", paused=False)
    rig.wait(30)
    meter = rig.finish()
    assert meter.failures == {}
    assert meter.latency("reveal").max_ms <= 1


def test_joins_are_spread_over_the_ramp():
    rig = Rig(plan(rooms=10, players=10, ramp_ms=10_000))
    rig.wait(4.95)
    assert rig.swarms[0].connections == 50
    rig.wait(5)
    assert rig.swarms[0].connections == 100


def test_a_room_that_spans_workers_starts_with_everyone_in_it():
    long_hold = Settings(30, 30, 300, hold_ms=15_000)
    meter = played(plan(rooms=1, players=120, processes=3, ramp_ms=2_000, settings=long_hold), 5)
    assert (meter.failures, meter.counts["picks"]) == ({}, 120)


@pytest.mark.parametrize(("players", "processes"), [(2, 1), (8, 3)])
def test_churn_resumes_and_replaces_without_failing(players, processes):
    rig = Rig(plan(players=players, processes=processes, churn_per_s=2))
    rig.wait(61)
    rounds = rig.meter.counts["rounds"]
    rig.wait(30)
    counts = rig.finish().counts
    assert rig.meter.failures == {}
    assert set(rig.meter.errors) <= bot.RACES
    assert counts["drops"] == counts["resumes"] == pytest.approx(90, abs=3)
    assert counts["late_joins"] == pytest.approx(90, abs=6)
    assert counts["rounds"] > rounds + 20
    assert counts["matches"] > 0
    assert sum(swarm.connections for swarm in rig.swarms) == 2 * players


def test_a_bot_that_resumes_does_not_think_anew():
    settings = Settings(30, 30, 300, hold_ms=15_000)
    rig = Rig(plan(rooms=1, players=40, ramp_ms=0, think_ms=10_000, settings=settings))
    rig.wait(8)
    for end in rig.server_ends:
        end.abortConnection()
    rig.wait(2.1)
    assert (rig.meter.counts["resumes"], rig.meter.counts["picks"]) == (40, 40)


def test_bots_override_the_servers_own_settings():
    rig = Rig(plan(address=Address(room="ours"), rooms=1), settings=Settings(16, 16, 85, auto_start=2))
    rig.wait(3)
    assert rig.world.join(room="ours", spectator=True).view.settings == plan().settings
    assert rig.meter.counts["rounds"] > 0


def test_a_stall_shows_in_the_pick_latency():
    rig = Rig(plan())
    rig.wait(5)
    rig.stall()
    rig.wait(4)
    rig.recover()
    rig.wait(5)
    assert 3_000 < rig.finish().latency("pick").p99_ms <= 4_010
    (stall,) = rig.meter.stalls
    assert 5 <= stall.start_s < 6
    assert stall.end_s == pytest.approx(9, abs=0.02)


def test_a_server_that_never_answers_a_start_has_stalled(monkeypatch):
    rig, handle = Rig(plan()), Session._handle
    rig.wait(3)
    monkeypatch.setattr(Session, "_handle", lambda self, asked: asked.type == "start" or handle(self, asked))
    rig.wait(60)
    rig.swarms[0].note_longest_wait()
    assert max(stall.length_s for stall in rig.meter.stalls) > 10
    assert "every request is answered" in rig.finish().failed_checks


def test_a_stall_shows_before_any_answer_comes():
    rig = Rig(plan())
    rig.wait(5)
    rig.swarms[0].note_longest_wait()
    assert rig.meter.stalls == []
    rig.stall()
    rig.wait(4)
    rig.swarms[0].note_longest_wait()
    assert [stall.end_s for stall in rig.meter.stalls] == [pytest.approx(9)]


def test_a_pick_refused_because_the_stall_outlasted_its_round_is_timed():
    rig = Rig(plan(settings=Settings(round_ms=2_000)))
    rig.wait(5)
    rig.stall()
    rig.wait(7)
    rig.recover()
    meter = rig.finish()
    assert meter.errors["stale_round"]
    assert not meter.failures
    assert meter.latency("pick").max_ms > 4_000


def test_answers_that_never_come_are_timed_and_fail_the_test():
    rig = Rig(plan())
    rig.wait(5)
    rig.stall()
    rig.wait(2)
    meter = rig.finish()
    assert "still waiting" in "".join(meter.failures)
    assert meter.latency("pick").max_ms > (LAST_ANSWERS_S + 1) * 1000


def test_a_reveal_that_never_comes_is_timed():
    def silent_after_the_hold(message):
        return [] if message.get("round", 0) > 1 or message["type"] in ("reveal", "outcome") else [message]

    assert played(plan(), 5, tamper=silent_after_the_hold).latency("reveal").p50_ms > 7_000


def test_a_lost_connection_fails_the_test_even_though_it_resumes():
    rig = Rig(plan())
    rig.wait(5)
    rig.server_ends[3].abortConnection()
    rig.wait(5)
    assert rig.finish().failures == {"A connection ended unplanned (lost).": 1}
    assert (rig.meter.counts["lost"], rig.swarms[0].connections) == (1, 8)


def test_a_refused_join_is_counted_by_its_code():
    meter = played(plan(), 5, limits=Limits(connections=6))
    assert meter.errors == {"server_full": 2}
    assert [(message.startswith("A bot could not join"), n) for message, n in meter.failures.items()] == [
        (True, 2)
    ]


def test_a_bots_exception_fails_the_test(monkeypatch):
    monkeypatch.setattr(bot, "random_strategy", lambda view, rng: 1 / 0)
    (message,) = played(plan(), 3).failures
    assert message.startswith("A bot raised ZeroDivisionError")


def changing(kind, change):
    return lambda message: change(message) if message["type"] == kind else [message]


EARLY_PICKS = {"type": "picks", "round": 1, "tallies": [[0, 0, 1, 0]]}
REFUSAL = {"type": "error", "code": "bad_cell", "message": "No.", "request": "pick", "id": None}


@pytest.mark.parametrize(
    ("tamper", "fault"),
    [
        (changing("round", lambda m: [m, EARLY_PICKS]), "before it had made its own"),
        (changing("outcome", lambda m: [m | {"correct": not m["correct"]}]), "contradicts the revealed cell"),
        (changing("outcome", lambda m: [m | {"delta": m["delta"] + 1}]), "pot and tally"),
        (changing("outcome", lambda m: [m | {"score": m["score"] + 1}]), "last score plus"),
        (changing("outcome", lambda m: []), "got no outcome"),
        (changing("outcome", lambda m: [m, m]), "without a revealed pick"),
        (changing("reveal", lambda m: [m | {"tallies": []}]), "left out a confirmed pick"),
        (changing("reveal", lambda m: [m | {"cells": []}]), "left out a confirmed pick"),
        (changing("picked", lambda m: [m | {"mine": not m["mine"]}]), "had not made"),
        (changing("picked", lambda m: [REFUSAL]), "refused a pick: No."),
    ],
)
def test_bots_catch_a_dishonest_server(tamper, fault):
    assert fault in "".join(played(plan(), 4, tamper=tamper).failures)

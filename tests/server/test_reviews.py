"""`get_review`: who gets what and when, and what it may cost the server."""

import pytest

from minepot.runtime.jobs import InlineJobs
from minepot.server.fairness import review_cache
from minepot.server.live import review_requests
from tests.support.memory import LAYOUT, MINE, OTHER_MINE, SAFE
from tests.support.storage import StoredWorld


@pytest.fixture
def jobs(monkeypatch):
    """The workers' jobs, each with its receiver. They are done only when a test says so."""
    waiting = []
    monkeypatch.setattr(
        InlineJobs, "run", lambda _, make_job, receiver: waiting.append((make_job(), receiver))
    )
    return waiting


def finish(world, jobs):
    job, receiver = jobs.pop(0)
    receiver(job())
    world.wait(0)


def play(world, room=None, host="127.0.0.1"):
    ann, bob = [world.join(name, host, room=room) for name in ("Ann", "Bob")]
    ann.do("configure", layout=LAYOUT, hold_ms=0)
    play_again(ann, bob)
    return ann, bob


def play_again(ann, bob):
    ann.do("start")
    ann.pick(MINE)
    bob.pick(SAFE)
    ann.do("stop")
    for peer in (ann, bob):
        peer.take()


def test_a_review_has_every_call_and_goes_to_the_asker_alone(world):
    ann, bob = play(world)
    (review,) = bob.do("get_review")
    assert [(player["name"], player["calls"]) for player in review["players"]] == [
        ("Ann", [[1, 1, True, 5, 33, 0]]),
        ("Bob", [[1, 5, True, -2, 33, 0]]),
    ]
    assert [player["luck"] for player in review["players"]] == [4.7, -2.3]
    assert review["stopped_by"] == "Ann"
    assert ann.take() == []


def test_it_is_worked_out_once_when_first_asked(world, jobs):
    ann, bob = play(world)
    assert jobs == []
    for peer in (ann, bob, bob):
        peer.do("get_review")
    finish(world, jobs)
    assert [ann.take(), bob.take()] == [["review"], ["review"]]
    assert world.join(spectator=True).do("get_review")[0]["match"] == 1
    assert jobs == []


def test_a_pick_that_was_never_scored_stays_secret(world):
    ann, bob = world.match()
    ann.pick(MINE)
    ann.do("stop")
    (review,) = bob.do("get_review")
    assert review["rounds"] == []
    assert [player["calls"] for player in review["players"]] == [[], []]


def test_a_player_who_is_not_listed_gets_their_own_calls(world):
    *crowd, last = world.match(102, hold_ms=0)
    for peer in crowd:
        peer.pick(MINE)
    last.pick(SAFE)
    crowd[0].do("stop")
    last.do("get_review")
    review = last.last("review")
    assert (len(review["players"]), review["total"]) == (100, 102)
    assert review["you"]["calls"] == [[1, 5, True, -17, 33, 0]]


def test_nothing_is_sent_once_the_next_match_has_begun(world, jobs):
    ann, bob = play(world)
    bob.do("get_review", id=7)
    ann.do("start")
    finish(world, jobs)
    assert [(error["code"], error["id"]) for error in bob.all("error")] == [("match_running", 7)]
    assert bob.all("review") == []


def test_a_late_answer_is_not_taken_for_the_next_match_s(world, jobs):
    ann, bob = play(world)
    bob.do("get_review")
    play_again(ann, bob)
    bob.do("get_review")
    assert len(jobs) == 1
    finish(world, jobs)
    finish(world, jobs)
    assert [review["match"] for review in bob.all("review")] == [2]


def test_after_a_worker_has_died_it_can_be_asked_for_again(world, jobs):
    ann, _ = play(world)
    ann.do("get_review")
    jobs.pop()[1](None)
    world.wait(0)
    assert ann.last("error")["code"] == "no_review"
    ann.do("get_review")
    finish(world, jobs)
    assert ann.take() == ["error", "review"]


def test_a_modest_address_gets_the_next_worker_however_many_rooms_another_has(world, jobs):
    for number in range(4):
        play(world, f"greedy-{number}", "10.0.0.1")[0].do("get_review")
    assert len(jobs) == 2
    modest, _ = play(world, "modest", "10.0.0.2")
    modest.do("get_review")
    jobs.pop(0)[1](None)
    jobs.pop()[1](None)
    world.wait(0)
    assert modest.last("error")["code"] == "no_review"  # so the second job that failed was its own


def test_a_match_with_too_many_calls_is_let_go(world, monkeypatch):
    monkeypatch.setattr(review_requests, "MOST_PICKS", 1)
    ann, _ = play(world)
    assert ann.refusal("get_review") == "no_review"
    assert world.server.review_cache.total == 0


def test_when_memory_is_short_the_largest_holder_loses_its_oldest(world, monkeypatch):
    modest, _ = play(world, "modest", "10.0.0.2")
    monkeypatch.setattr(review_cache, "CACHE_BYTES", 4 * world.server.review_cache.total)
    greedy = [play(world, f"greedy-{number}", "10.0.0.1")[0] for number in range(5)]
    assert world.server.review_cache.total == review_cache.CACHE_BYTES
    monkeypatch.undo()
    answers = [peer.send("get_review")[0]["type"] for peer in (modest, *greedy)]
    assert answers == ["review", "error", "error", "review", "review", "review"]


def test_a_room_that_closes_gives_its_memory_back(world, jobs):
    peers = play(world, "den")
    peers[0].do("get_review")
    for peer in peers:
        peer.drop()
    world.wait(61)
    finish(world, jobs)
    assert world.server.review_cache.total == 0


def test_a_match_that_a_restart_cut_in_two_is_reviewed_whole(tmp_path):
    before = StoredWorld(tmp_path / "data")
    ann, bob = before.match(hold_ms=0)
    ann.pick(MINE)
    bob.pick(SAFE)
    after = before.after_a_crash()
    ann, bob = after.resume(ann), after.resume(bob)
    ann.pick(OTHER_MINE)
    bob.pick(OTHER_MINE)
    ann.do("stop")
    assert points_by_round(after, ann) == {"p1": {1: 5, 2: 3}, "p2": {1: -2, 2: 3}}


def test_a_match_that_ended_before_a_restart_is_reviewed(tmp_path):
    before = StoredWorld(tmp_path / "data")
    ann, bob = before.match(hold_ms=0)
    ann.pick(MINE)
    bob.pick(SAFE)
    ann.do("stop")
    after = before.after_a_crash()
    assert points_by_round(after, after.resume(ann)) == {"p1": {1: 5}, "p2": {1: -2}}


def test_a_review_says_which_players_are_the_server_s_bots(world):
    ann = world.join("Expert 9")
    ann.do("add_bot", strategy="casual")
    ann.do("start")
    ann.do("stop")
    assert [player["strategy"] for player in review_for(world, ann)["players"]] == [None, "casual"]


def review_for(world, peer):
    peer.send("get_review")
    world.wait(0)
    return peer.all("review")[-1]


def points_by_round(world, peer):
    players = review_for(world, peer)["players"]
    return {player["name"]: {call[0]: call[3] for call in player["calls"]} for player in players}

"""Bans, access, who is still to pick, and the odds on request."""

import pytest

from minepot.protocol import events
from tests.support.memory import MINE, OTHER_MINE, SAFE
from tests.support.storage import StoredWorld

TROLL = "10.0.0.9"


def test_a_ban_keeps_out_newcomers_from_that_address_and_nobody_else(world):
    ann, troll, classmate = world.join("Ann"), world.join("Troll", TROLL), world.join(host=TROLL)
    assert ann.do("check_ban", player=troll.id)[-1] == {"type": "ban_reach", "player": 2, "others": 1}
    ann.do("kick", player=troll.id, ban=True)
    assert troll.last("bye")["code"] == "kicked"
    assert classmate.last("kicked") == {
        "type": "kicked",
        "player": 2,
        "name": "Troll",
        "by": "Ann",
        "banned": True,
    }
    assert world.connect(TROLL).refusal("join", version=1) == "banned"
    assert world.connect(TROLL).refusal("join", version=1, token=troll.token) == "bad_token"
    assert world.join(host=TROLL, token=classmate.token).id == classmate.id
    assert world.join(host=TROLL, room="den").id == 1
    assert world.join(host="10.0.0.8").id == 4


def test_a_ban_covers_an_ipv6_subscriber_and_an_offline_seat(world):
    ann, troll = world.join(), world.join(host="2600::1")
    troll.drop()
    ann.do("kick", player=troll.id, ban=True)
    assert world.connect("2600::2").refusal("join", version=1) == "banned"


def test_a_ban_ends_with_the_room(world):
    ann = world.join()
    ann.do("kick", player=world.join(host=TROLL).id, ban=True)
    ann.drop()
    world.wait(60)
    assert world.join(host=TROLL).view.is_host


def test_a_room_can_be_closed_and_locked_in_a_match_and_tokens_still_resume(world):
    ann, bob = world.match()
    ann.do("set_access", closed=True, password="sesame")
    assert bob.view.access == events.Access(closed=True, locked=True)
    assert world.connect().refusal("join", version=1, password="sesame") == "room_closed"
    assert world.resume(bob).view.access == events.Access(closed=True, locked=True)
    assert world.connect().send("list_rooms")[0]["rooms"][0]["closed"] is True
    ann.do("set_access", closed=False)
    assert world.connect().refusal("join", version=1) == "bad_password"
    assert world.join(password="sesame").id == 3
    ann.do("set_access", password="")
    assert world.join().view.access == events.Access(closed=False, locked=False)


def test_a_room_has_no_password_of_its_own_on_a_server_that_has_one(tmp_path):
    ann = StoredWorld(tmp_path, password="all").join(password="all")
    assert ann.refusal("set_access", password="mine") == "bad_settings"


def test_bans_and_access_survive_a_restart(tmp_path):
    world = StoredWorld(tmp_path / "data")
    ann = world.join()
    ann.do("set_access", password="sesame")
    ann.do("kick", player=world.join(host=TROLL, password="sesame").id, ban=True)
    assert world.after_a_crash().connect(TROLL).refusal("join", version=1, password="sesame") == "banned"
    world.folder = world.folder.rename(tmp_path / "moved")
    ann.do("set_access", closed=True)
    assert world.after_a_crash().resume(ann).view.access == events.Access(closed=True, locked=True, bans=1)


def test_standings_name_whoever_stopped_the_match(world):
    ann, bob = world.match()
    ann.do("stop")
    assert (bob.view.standings.stopped_by, world.resume(bob).view.standings.stopped_by) == ("p1", "p1")


def test_the_undecided_are_told_once_half_have_picked(world):
    ann, bob, cy, dee = world.match(4)
    watcher = world.join(spectator=True)
    ann.pick(MINE)
    assert dee.synced().undecided is None
    bob.pick(SAFE)
    world.wait(1)
    told = {"type": "undecided", "round": 1, "count": 2, "players": [3, 4]}
    assert [peer.all("undecided") for peer in (ann, bob, cy, dee, watcher)] == [
        [],
        [],
        [told],
        [told],
        [told],
    ]
    cy.drop()
    assert dee.synced().undecided == events.Undecided(1, 1, (4,))
    assert world.resume(cy).synced().undecided == events.Undecided(1, 2, (3, 4))
    world.wait(20)
    assert dee.synced().undecided is None


def test_odds_are_worked_out_once_a_round_from_what_all_can_see(world, monkeypatch):
    from minepot.runtime.jobs import InlineJobs

    jobs, run = [], InlineJobs.run
    monkeypatch.setattr(InlineJobs, "run", lambda *arguments: jobs.append(arguments[1]) or run(*arguments))
    ann, bob = world.match(odds=True)
    expected = [[-1, 33, 18, 18, 18], [33, 33, 18, 18, 18], [18, 18, 18, 18, 18]]
    assert (
        ann.do("get_odds")
        == bob.do("get_odds")
        == [{"type": "odds", "match": 1, "round": 1, "percents": expected}]
    )
    ann.pick(MINE)
    bob.pick(OTHER_MINE)
    world.wait(3)
    assert ann.do("get_odds")[0]["percents"][1] == [0, 0, 10, 10, 10]
    assert len(jobs) == 2


@pytest.mark.parametrize(("round_ms", "reveal_after_s"), [(500, 5), (20_000, 8)])
def test_after_a_restart_the_first_player_back_plays_no_round_alone(tmp_path, round_ms, reveal_after_s):
    world = StoredWorld(tmp_path / "data")
    ann, _ = world.match(round_ms=round_ms)
    restarted = world.after_a_crash()
    back = restarted.resume(ann)
    back.pick(MINE)
    restarted.wait(reveal_after_s - 0.01)
    assert not back.all("reveal")
    restarted.wait(0.01)
    assert back.view.you.score == 5


def test_after_a_restart_nobody_waits_once_all_are_back(tmp_path):
    world = StoredWorld(tmp_path / "data")
    players = world.match(hold_ms=0)
    restarted = world.after_a_crash()
    for peer in players:
        (back := restarted.resume(peer)).pick(MINE)
    assert back.view.you.score == 3

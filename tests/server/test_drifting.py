"""People who come and go, where a script cannot show it: rooms without a host, drains and restarts."""

import pytest

from minepot.protocol import Settings, events
from minepot.server.config import StandingRoom
from tests.support.memory import MINE, OTHER_MINE, SAFE, World
from tests.support.storage import StoredWorld

PUBLIC = {"main": StandingRoom(settings=Settings(auto_start=2), bots=("casual",), hosted=False)}
DRAIN = events.Notice("Stopping soon.", "draining")


def test_a_match_of_bots_ends_for_a_newcomer_but_not_for_a_spectator():
    world = World(rooms=PUBLIC)
    world.join("Ann").do("leave")
    assert world.join(spectator=True).view.phase == "picking"
    bob = world.join("Bob")
    assert (bob.last("standings")["reason"], bob.last("countdown")["start_ms"]) == ("stopped", 10_000)
    world.wait(10)
    assert (bob.view.match, bob.view.can_pick) == (2, True)


@pytest.mark.parametrize(("grace", "spared_s"), [(False, 10), (True, 15)])
def test_a_player_who_might_resume_is_waited_for(grace, spared_s):
    world = World(rooms=PUBLIC)
    world.join("Ann", grace=grace).drop()
    world.wait(2)
    bob = world.join("Bob")
    world.wait(spared_s - 2.001)
    assert bob.view.standings is None
    world.wait(0.001)
    assert bob.view.standings.reason == "stopped"


def test_a_player_who_resumes_in_time_saves_the_match():
    world = World(rooms=PUBLIC)
    ann = world.join("Ann")
    ann.drop()
    bob = world.join("Bob")
    world.wait(9)
    world.resume(ann)
    world.wait(30)
    assert (bob.view.match, bob.view.standings) == (1, None)


def test_a_drain_ends_a_match_of_bots_and_calls_off_the_countdown():
    world = World(rooms=PUBLIC)
    world.join("Ann").do("leave")
    world.server.rooms.drain(DRAIN)
    assert world.server.rooms["main"].state.match is None
    bob = world.join("Bob")
    assert bob.view.starts_at is None
    world.server.rooms.cancel_drain(events.Notice("Staying.", "drain_cancelled"))
    assert bob.synced().starts_at == 10
    world.server.rooms.drain(DRAIN)
    assert bob.synced().starts_at is None


def test_a_drain_leaves_a_match_without_bots_its_minute_for_the_players_to_resume(world):
    ann, bob = world.join("Ann"), world.join("Bob")
    ann.do("start")
    ann.drop()
    bob.drop()
    world.server.rooms.drain(DRAIN)
    world.wait(59)
    assert world.resume(ann).view.can_pick


def test_a_reload_within_a_blink_does_not_cut_the_round_short():
    world = World(rooms=PUBLIC)
    ann = world.join("Ann", grace=True)
    world.wait(4)
    ann.drop()
    world.wait(4)
    ann = world.resume(ann)
    assert (ann.view.round, ann.view.phase, ann.view.reveal_at) == (1, "picking", 20)


def test_a_resume_can_ask_for_grace(world):
    ann, bob = world.match()
    world.join(token=ann.token, grace=True).drop()
    assert bob.synced().host == ann.id


def test_progress_counts_from_the_first_pick_and_names_no_cell(world):
    ann, *_ = world.match(4)
    screen, plain = world.join(spectator=True, progress=True), world.join(spectator=True)
    ann.pick(MINE)
    world.wait(1)
    assert screen.last("undecided") == {
        "type": "undecided",
        "round": 1,
        "count": 3,
        "players": [2, 3, 4],
        "picked": 1,
    }
    assert (plain.all("undecided"), screen.all("picks")) == ([], [])


def test_only_the_servers_own_bots_have_a_strategy(world):
    ann = world.join("Ann")
    world.join("Expert 1", bot=True)
    ann.do("add_bot", strategy="expert")
    assert [player.strategy for player in ann.synced().listed] == [None, None, "expert"]


def test_the_round_after_someone_goes_idle_opens_after_the_roster_and_without_undecided(world):
    ann, bob, _ = world.match(3, idle_rounds=1)
    ann.pick(MINE)
    bob.pick(MINE)
    world.wait(19)
    ann.take()
    world.wait(3)
    assert ann.take() == ["reveal", "outcome", "roster", "round"]
    assert [player.idle for player in ann.view.listed] == [False, False, True]


def test_turning_idle_rounds_off_wakes_everyone(world):
    ann, bob = world.match(idle_rounds=1)
    world.wait(20)
    ann.do("stop")
    assert bob.view.you.idle
    ann.do("configure", idle_rounds=0)
    assert not bob.view.you.idle


def test_settings_latecomers_idlers_grace_and_presenters_survive_a_restart(tmp_path):
    before = StoredWorld(tmp_path / "data")
    ann, bob = before.match(drop_in=True, idle_rounds=1, gather_ms=7_000)
    pat, cy = before.join("Pat", spectator=True, presenter=True, grace=True), before.join("Cy")
    ann.pick(SAFE)
    before.wait(20)
    ann.pick(OTHER_MINE)
    cy.pick(MINE)
    before.wait(3)

    after = before.after_a_crash()
    after.wait(299)
    view = after.resume(pat).synced()
    assert (view.settings, view.is_host, view.round) == (ann.view.settings, True, 3)
    assert [(p.name, p.role, p.score, p.idle, p.first_round) for p in view.listed] == [
        ("Pat", "spectator", 0, False, None),
        ("p1", "player", 3, False, None),
        ("p2", "player", 0, True, None),
        ("Cy", "player", 5, False, 2),
    ]
    assert bob.view.you.idle

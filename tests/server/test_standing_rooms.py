"""Rooms that the configuration keeps open."""

from attrs import evolve

from minepot.protocol import Settings
from minepot.server.config import StandingRoom
from tests.support.memory import World
from tests.support.storage import StoredWorld

PUBLIC = StandingRoom(settings=Settings(auto_start=2), bots=("casual", "random"), hosted=False)


def reload(world, **changes):
    world.server.reconfigure(evolve(world.server.config.now, **changes))
    world.wait(0)


def test_without_a_host_matches_start_by_themselves_but_only_while_someone_is_there():
    world = World(rooms={"main": PUBLIC}, other_rooms=False)
    world.wait(600)
    ann = world.join("Ann")
    assert (ann.view.match, ann.view.host, ann.names()) == (1, None, ["Ann", "Casual 1", "Random 2"])
    assert {ann.refusal(kind, player=1) for kind in ("stop", "kick", "configure", "set_access")} == {
        "not_host"
    }
    assert world.connect().refusal("join", version=1, room="den") == "bad_room"
    ann.drop()
    world.wait(600)
    state = world.server.rooms["main"].state
    assert (state.match, state.last_match_number, len(state.seats)) == (None, 1, 2)


def test_a_new_password_applies_at_once_and_new_settings_and_bots_at_the_next_lobby():
    world = World(rooms={"main": PUBLIC})
    ann = world.join("Ann")
    changed = StandingRoom(settings=Settings(rows=5, mines=5), password="sesame", bots=("expert",))
    reload(world, rooms={"main": changed})
    assert world.connect().refusal("join", version=1) == "bad_password"
    assert ann.synced().settings.rows == 9
    ann.do("stop")
    assert (ann.view.settings, ann.names()) == (changed.settings, ["Ann", "Expert 4"])


def test_a_hosts_settings_outlive_a_reload_and_a_restart_until_the_operators_change(tmp_path):
    world = StoredWorld(tmp_path / "data")
    ann = world.join()
    ann.do("configure", rows=4)
    reload(world)
    restarted = world.after_a_crash()
    assert restarted.resume(ann).view.settings.rows == 4
    assert restarted.after_a_crash(settings=Settings(rows=7)).resume(ann).view.settings.rows == 7


def test_a_restart_keeps_a_standing_rooms_bots_and_seats_no_more(tmp_path):
    world = StoredWorld(tmp_path / "data", rooms={"den": PUBLIC})
    ann = world.join("Ann", room="den")
    back = world.after_a_crash(rooms={"den": PUBLIC}).resume(ann)
    assert (back.names(), back.view.host) == (["Ann", "Casual 1", "Random 2"], None)


def test_a_room_that_no_longer_stands_closes_once_it_is_empty():
    world = World(rooms={"used": PUBLIC, "unused": PUBLIC})
    ann = world.join(room="used")
    reload(world, rooms={})
    assert ann.synced().is_host
    assert sorted(world.server.rooms) == ["main", "used"]
    ann.drop()
    world.wait(60)
    assert (list(world.server.rooms), world.server.quotas.bot_count) == (["main"], 0)


def test_a_host_cannot_lift_the_operators_password():
    ann = World(rooms={"main": StandingRoom(settings=Settings(), password="sesame")}).join(password="sesame")
    assert ann.refusal("set_access", password="") == "bad_settings"
    assert ann.do("set_access", closed=True)[0] == {
        "type": "access",
        "closed": True,
        "locked": True,
        "bans": 0,
    }


def test_a_room_that_loses_its_host_is_rid_of_all_that_the_host_did():
    hosted = evolve(PUBLIC, hosted=True, bots=(), settings=Settings(auto_start=9))
    world = World(rooms={"main": hosted})
    troll = world.join("Troll")
    troll.do("kick", player=world.join(host="10.0.0.1").id, ban=True)
    troll.do("configure", rows=2, auto_start=0)
    troll.do("add_bot")
    troll.do("set_access", closed=True, password="mine")
    reload(world, rooms={"main": evolve(hosted, hosted=False)})
    ann = world.join("Ann", "10.0.0.1")
    assert (ann.view.settings, ann.names()) == (hosted.settings, ["Troll", "Ann"])


def test_bots_that_one_restart_removed_come_back_with_the_next(tmp_path):
    quiet = evolve(PUBLIC, settings=Settings())
    world = StoredWorld(tmp_path / "data", rooms={"main": quiet})
    without = world.after_a_crash(rooms={"main": evolve(quiet, bots=())})
    assert without.after_a_crash(rooms={"main": quiet}).join().view.total == 3

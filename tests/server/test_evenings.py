"""What a room keeps while it is empty, and for how long. Each rule holds in memory and across restarts."""

import gc

import pytest

from minepot.protocol import Settings
from minepot.server.config import Limits, StandingRoom
from minepot.server.room.room import Room
from minepot.server.room.state import RoomState
from minepot.server.storage.history import iter_matches
from tests.support.club import DAY, HOUR, Club, StoredClub, key
from tests.support.memory import MINE, OTHER_MINE


@pytest.fixture(params=["in memory", "stored", "crashing"])
def club(request, tmp_path):
    world = Club() if request.param == "in memory" else StoredClub(tmp_path / "data")
    world.crashes = request.param == "crashing"
    return world


@pytest.fixture
def stored(tmp_path):
    return StoredClub(tmp_path / "data")


def later(club, seconds, *peers):
    """Everyone goes home. A crashing server goes down with them still there."""
    if getattr(club, "crashes", False):
        club = club.after_a_crash(seconds)
        club.crashes = True
    else:
        for peer in peers:
            peer.drop()
        club.wait(seconds)
    return club


def an_evening(club, room="club"):
    ann, bob = club.people("Ann", "Bob", room=room)
    club.play(ann, bob)
    return ann, bob


def test_a_room_keeps_everything_for_the_evening(club):
    ann, bob = an_evening(club, "main")
    ann.do("kick", player=club.join(host="10.0.0.9").id, ban=True)
    ann.do("set_access", password="sesame")
    club = later(club, 6 * HOUR - 30, ann, bob)
    club.wait(20)
    assert club.turned_away("Cat", room="main") == "bad_password"
    assert club.turned_away("Cat", "10.0.0.9", room="main", password="sesame") == "banned"
    bob = club.member("Bob", room="main", password="sesame")
    assert (bob.view.you.total, bob.view.settings.cols) == (-2, 5)


def test_after_the_evening_main_without_an_owner_keeps_only_its_members(club):
    ann, bob = an_evening(club, "main")
    ann.do("set_access", password="sesame")
    club = later(club, 6 * HOUR + 30, ann, bob)
    stranger = club.join("Ann")
    assert (stranger.view.you.name, stranger.id, stranger.view.settings) == ("Ann 2", 3, Settings())
    assert (club.totals(stranger), len(club.totals(stranger, "season"))) == ([], 2)


def test_an_owned_room_sums_its_evenings_and_is_forgotten_90_days_after_the_last(club):
    for week in range(1, 4):
        ann, bob = an_evening(club)
        assert (ann.view.you.total, ann.id) == (5, 3 * week - 2)
        assert club.totals(bob, "season") == [
            ("Ann", 5 * week, week, week, 1),
            ("Bob", -2 * week, week, 0, 2),
        ]
        ann.do("add_bot")
        club = later(club, 89 * DAY, ann, bob)
    ann = club.member("Ann")
    ann.do("set_access", closed=True)
    club = later(club, 89 * DAY, ann)
    assert club.turned_away("Bob") == "room_closed"
    club = later(club, 2 * DAY)
    bob = club.member("Bob")
    assert (bob.view.you.owner, bob.id, club.totals(bob, "season")) == (True, 1, [])


def test_a_room_that_a_program_made_is_forgotten_with_the_evening(club):
    maker = club.join(room="club", password="sesame")
    ann = club.member("Ann", password="sesame")
    club = later(club, 7 * HOUR, maker, ann)
    assert club.connect().send("join", version=1, room="club", token=ann.token)[0]["detail"] == "no_room"
    assert club.member("Bob").view.you.owner


def test_neither_a_bot_nor_the_big_screen_keeps_the_evening_going():
    club = Club()
    ann, bob = an_evening(club)
    bot, screen = club.join(room="club", bot=True), club.member("Screen", spectator=True, presenter=True)
    club.play(ann, bot)
    club.wait(7 * HOUR)
    assert len(club.totals(screen)) == 3
    later(club, 6 * HOUR + 10, ann, bob)
    assert (screen.take()[-1], bot.view.you.total, club.totals(screen)) == ("totals_changed", 0, [])


def test_a_machine_that_slept_for_a_week_starts_a_new_evening(stored):
    an_evening(stored)
    stored.began_at += 7 * DAY
    assert stored.member("Ann").view.you.total == 0


def test_people_who_only_sat_there_until_a_crash_keep_their_evening(stored):
    an_evening(stored)
    stored.wait(7 * HOUR)
    assert stored.after_a_crash(HOUR).member("Ann").view.you.total == 5


def test_a_match_that_a_crash_interrupted_is_counted_once(stored):
    ann, bob = an_evening(stored)
    stored.start(ann)
    ann.pick(MINE)
    bob.pick(OTHER_MINE)
    stored.wait(3)
    for down_s in (1, HOUR):
        stored = stored.after_a_crash(down_s)
        ann = stored.member("Ann")
        assert (ann.view.you.total, ann.view.you.owner) == (10, True)
    assert stored.totals(ann) == [("Ann", 10, 2, 2, 1), ("Bob", 3, 2, 1, 2)]


def test_an_empty_room_is_not_in_memory_and_opens_even_while_the_disk_fails(stored, caplog):
    def in_memory():
        gc.collect()
        return [each for each in gc.get_objects() if isinstance(each, RoomState) and each.name == "attic"]

    later(stored, 400, *an_evening(stored, "attic"))
    assert not in_memory()
    stored = stored.after_a_stop()
    assert (list(stored.server.rooms), list(stored.server.rooms.shelf)) == (["main"], ["attic"])
    stored.break_disk()
    later(stored, 400, *an_evening(stored, "attic"))
    assert stored.member("Ann", room="attic").view.you.total == 10
    caplog.clear()


def test_a_fault_in_a_room_does_not_cost_its_season(stored, monkeypatch, caplog):
    ann, _ = an_evening(stored)
    with monkeypatch.context() as broken:
        broken.setattr(Room, "handle", lambda *arguments: 1 / 0)
        ann.send("ping")
    assert ann.last("bye")["code"] == "shutdown"
    assert "closed by a fault" in caplog.text
    caplog.clear()
    assert stored.after_a_crash().member("Bob").view.you.total == -2


@pytest.mark.parametrize("down_s", [0, DAY])
def test_a_room_that_no_longer_stands_keeps_its_season(tmp_path, down_s):
    club = StoredClub(tmp_path / "data", rooms={"club": StandingRoom(settings=Settings())})
    owner = club.member("Ann", host_key=club.server.host_key.secret)
    later(club, 1, owner, *an_evening(club))
    club = club.after_a_stop(down_s)
    club.wait(DAY)
    assert len(club.totals(club.member("Ann"), "season")) == 2


def test_the_history_shows_erasures_and_renames_in_their_own_room_only(stored):
    earlier = stored.join("Old", room="club"), stored.join("Timer", room="club")
    stored.play(*earlier)
    later(stored, 61, *earlier)
    ann, rude, cat = stored.people("Ann", "Rude", "Crude")
    stored.play(rude, ann, host=ann)
    stored.start(ann)
    rude.pick(MINE)
    cat.pick(MINE)
    stored.wait(20)
    ann.do("kick", player=rude.id, erase=True)
    ann.do("rename", player=cat.id, name="Cat")
    stored = stored.after_a_crash()
    ann = stored.member("Ann")
    assert ann.names() == ["Ann", "Cat"]
    ann.do("stop")
    assert ann.do("get_review")[0]["players"][0]["calls"][0][3] == 3
    shown = [[(p.name, p.rank) for p in entry.match.players] for entry in iter_matches(stored.folder)]
    assert shown == [[("Old", 1), ("Timer", 2)], [("Cat", 1), ("Ann", 2)], [("Cat", 1), ("Ann", 2)]]


def test_an_address_past_its_kept_rooms_loses_one_in_which_nothing_was_played(tmp_path):
    limits = Limits(kept_rooms=3, kept_rooms_per_address=2, silence_ms=10**12)
    club = StoredClub(tmp_path / "data", limits=limits)
    players = club.people("Ann", "Bob", host="10.0.0.1")
    club.play(*players)
    later(club, 400, *players)
    for room, host in [("a", "10.0.0.1"), ("b", "10.0.0.1"), ("c", "10.0.0.2"), ("d", "10.0.0.3")]:
        later(club, 400, club.member("Ann", room=room, host=host))
    assert set(club.server.rooms.shelf) == set(club.after_a_crash().server.rooms.shelf) == {"club", "c", "d"}


def fill(club, room, host):
    """Ten people pass through a room, which is then kept."""
    owner = club.member("Ann", room=room)
    for number in range(10):
        club.member("Spam", key=key(number), room=room, host=host).do("leave")
    return later(club, 400, owner)


def test_an_address_has_no_more_members_in_memory_for_spreading_them_over_kept_rooms(tmp_path):
    limits = Limits(connections_per_address=1, silence_ms=10**12)
    in_memory, stored = Club(limits=limits), StoredClub(tmp_path / "data", limits=limits)
    for room in "abcd":
        fill(in_memory, room, "10.0.0.9")
        fill(stored, room, "10.0.0.9")
    assert sum(len(in_memory.server.rooms.shelf.peek(room).members) for room in "abcd") == 4 + 16
    for club in (in_memory, stored):
        for room in "abcd":
            club.member("Ann", room=room)
        assert sum(len(room.state.members) for room in club.server.rooms.values()) == 4 + 16


def test_passers_by_push_no_regular_out_of_their_addresss_share():
    club = Club(limits=Limits(connections_per_address=1, silence_ms=10**12))
    ann, bob = club.member("Ann"), club.member("Bob", host="10.0.0.9")
    club.play(ann, bob)
    bob.do("leave")
    for room in "ab":
        fill(club, room, "10.0.0.9")
    assert [row[0] for row in club.totals(ann)] == ["Ann", "Bob"]


@pytest.mark.parametrize("room", ["main", "club"])
def test_bots_that_played_between_two_evenings_are_in_neither(club, room):
    club = later(club, DAY, *an_evening(club, room))
    bots = [club.join(room=room, bot=True) for _ in range(2)]
    club.play(*bots)
    club = later(club, DAY, *bots)
    club.wait(61)
    ann = club.member("Ann", room=room)
    assert (club.totals(ann), len(club.totals(ann, "season"))) == ([], 2)


@pytest.mark.parametrize("in_a_match", [False, True])
def test_someone_who_was_erased_can_still_be_banned_but_not_named(stored, in_a_match):
    ann, bob, rude = *stored.people("Ann", "Bob"), stored.member("Rude", host="10.0.0.9")
    stored.play(ann, bob)
    if in_a_match:
        ann.do("start")
    ann.do("kick", player=rude.id, erase=True)
    stored = stored.after_a_crash()
    ann = stored.member("Ann")
    assert ann.refusal("rename", player=rude.id, name="Rudi") == "bad_player"
    assert ann.do("check_ban", player=rude.id)[-1]["others"] == 0
    assert ann.do("kick", player=rude.id, ban=True)[0]["erased"]
    assert stored.turned_away("Rude", "10.0.0.9") == "banned"
    assert [row[0] for row in stored.totals(ann, "season")] == ["Ann", "Bob"]
    assert b"Rude" not in ann.received


def test_an_address_has_a_share_of_the_members_in_all_open_rooms():
    club = Club(limits=Limits(connections_per_address=1, silence_ms=10**12))
    for number in range(40):
        room = f"room{number % 4}"
        club.member("Ann", room=room)
        club.member("Spam", key=key(number), room=room, host="10.0.0.9").do("leave")
    assert sum(len(room.state.members) for room in club.server.rooms.values()) == 4 + 16


def test_a_rude_stand_in_is_erased_from_what_they_did_too(stored):
    ann, rude, bob, _ = stored.people("Ann", "Rude", "Bob", "Cat")
    stored.start(ann)
    ann.drop()
    stored.wait(6)
    rude.do("kick", player=bob.id)
    rude.do("pause", paused=True)
    stored.member("Ann").do("kick", player=rude.id, erase=True)
    stored = stored.after_a_crash()
    ann = stored.member("Ann")
    ann.do("stop")
    ann.do("get_review")
    assert ann.all("paused")
    assert "Rude" not in str([ann.inbox, list(iter_matches(stored.folder))])

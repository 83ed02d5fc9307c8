"""Who hosts a room, what an owner and a stand-in may do, and the friendlier settings."""

from minepot.protocol import Settings
from minepot.protocol.events import Bye
from minepot.server.config import StandingRoom
from tests.support.club import Club, key


def screen(club, **fields):
    return club.member(
        "Screen", spectator=True, presenter=True, host_key=club.server.host_key.secret, **fields
    )


def test_every_seat_of_an_owner_has_the_controls(club):
    club.member("Guest")
    seats = [screen(club), screen(club), club.member("Ann", key=key("Screen"))]
    for seat in seats:
        seat.do("set_access", closed=True)
        assert seat.view.you.owner
        assert not seat.closed
    assert seats[0].refusal("kick", player=seats[2].id) == "bad_player"


def test_an_owner_passes_the_door_and_a_guest_who_dozed_off_is_no_newcomer(club):
    ann, bob, cat = club.people("Ann", "Bob", "Cat")
    ann.do("set_access", closed=True, password="sesame")
    cat.do("leave")
    ann.drop()
    bob.drop()
    club.wait(3600)
    assert club.turned_away("Cat", password="sesame") == "room_closed"
    assert club.turned_away("Bob") == "bad_password"
    assert club.member("Bob", password="sesame").view.is_stand_in
    assert club.member("Ann").view.is_host


def test_appoint_hands_ownership_to_a_member_and_only_the_role_to_anyone_else(club):
    ann, bob = club.people("Ann", "Bob")
    keyless = club.join(room="club")
    ann.do("appoint", player=bob.id)
    assert (ann.synced().is_host, bob.view.you.owner) == (False, True)
    bob.do("appoint", player=keyless.id)
    assert (keyless.synced().host, keyless.view.is_stand_in, bob.view.you.owner) == (keyless.id, False, True)


def test_wrong_host_keys_count_like_wrong_passwords_and_a_renewed_key_is_wrong(club):
    old, club.server.host_key.secret = club.server.host_key.secret, "a new one"
    peer = club.connect("10.0.0.9")
    answers = [peer.send("join", version=1, key=key("Ann"), host_key=old)[0]["code"] for _ in range(6)]
    assert answers == ["bad_host_key"] * 5 + ["too_fast"]


def test_the_operator_can_take_ownership_from_someone_who_had_a_leaked_key(club):
    ann = club.member("Ann")
    thief = screen(club)
    club.server.rooms["club"].run(lambda room, now_ms: room.kick(thief.id, Bye("kicked", ""), now_ms))
    assert ann.view.you.owner
    assert not club.member("Screen").view.you.owner


def test_the_host_key_owns_no_room_that_has_no_host():
    club = Club(rooms={"club": StandingRoom(settings=Settings(), hosted=False)})
    view = screen(club).view
    assert (view.is_host, view.settings) == (False, Settings())


def friendly(peer):
    return peer.synced().settings.idle_rounds, peer.view.settings.tiebreak


def test_a_room_that_a_member_opens_has_the_friendlier_settings(club):
    ann = club.member("Ann", room="main")
    assert [each["settings"]["idle_rounds"] for each in ann.all("settings")] == [2]
    assert friendly(ann) == friendly(club.member("Ann")) == (2, True)
    ann.do("configure", idle_rounds=0)
    assert friendly(screen(club, room="main")) == (0, True)


def test_a_room_of_programs_gets_them_only_from_an_owner_and_between_matches(club):
    bot, _ = club.match(room="club")
    assert friendly(club.member("Guest")) == friendly(screen(club)) == (0, False)
    screen(club).do("stop")
    assert friendly(bot) == (2, True)


def test_the_operators_settings_stand():
    club = Club(settings=Settings(idle_rounds=5), given_settings=frozenset({"tiebreak"}))
    assert friendly(club.member("Ann")) == (5, False)


def test_an_appointed_host_cannot_merge_their_way_to_the_ownership(club):
    ann, thief = club.people("Ann", "Thief")
    club.play(ann, thief)
    keyless = club.join(room="club")
    ann.do("appoint", player=keyless.id)
    assert keyless.refusal("merge", player=ann.id, name="Thief") == "not_owner"
    assert keyless.refusal("merge", player=thief.id, name="Ann") == "not_owner"

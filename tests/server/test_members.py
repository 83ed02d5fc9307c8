"""Members, their names and their totals."""

from minepot.server.config import Limits
from tests.support.club import Club, key
from tests.support.memory import MINE, OTHER_MINE, SAFE


def test_the_same_key_has_its_total_after_its_seat_has_expired(club):
    ann, bob = club.people("Ann", "Bob")
    club.play(ann, bob)
    bob.drop()
    club.wait(360)
    assert ann.names() == ["Ann"]
    again = club.member("Bob")
    assert (again.view.you.name, again.view.you.total, again.id) == ("Bob", -2, 3)
    assert again.view.standings.total == 2


def test_a_resume_that_gives_a_key_too_ends_the_old_token(club):
    _, bob = club.people("Ann", "Bob")
    second = club.member("Bob", token=bob.token)
    assert second.id == bob.id
    assert club.connect().refusal("join", version=1, room="club", token=bob.token) == "bad_token"
    assert club.resume(second).id == bob.id


def test_a_seat_that_only_blinks_is_free(club):
    _, bob = club.people("Ann", "Bob")
    bob.drop()
    assert club.member("Bob", if_free=True).id == bob.id


def test_a_name_is_a_members_own_once_they_have_finished_a_match(club):
    ann, bob, early = club.people("Ann", "Bob", "Eve")
    early.do("leave")
    club.play(ann, bob)
    bob.do("leave")
    assert club.member("Eve", key=key("other")).view.you.name == "Eve"
    assert club.join("BOB", room="club").view.you.name == "BOB 2"
    assert ann.do("rename", name="bob")[0]["player"]["name"] == "bob 3"
    assert club.join("Ann", room="club").view.you.name == "Ann"
    assert club.member("Bob").view.you.name == "Bob"


def test_leaving_and_rejoining_gives_no_second_pick(club):
    ann, bob, _ = club.people("Ann", "Bob", "Cat")
    club.start(ann, drop_in=True)
    bob.pick(MINE)
    bob.do("leave")
    again = club.member("Bob")
    assert again.refusal("pick", **again.pick_fields(OTHER_MINE)) == "already_picked"
    club.wait(20)
    ann.do("stop")
    assert club.totals(ann) == [("Bob", 5, 1, 1, 1), ("Ann", 0, 1, 0, 2), ("Cat", 0, 1, 0, 2)]


def test_a_member_who_was_kicked_waits_for_the_next_match_with_their_points(club):
    ann, bob, _ = club.people("Ann", "Bob", "Cat")
    club.start(ann, drop_in=True)
    bob.pick(MINE)
    club.wait(20)
    ann.do("kick", player=bob.id)
    again = club.member("Bob")
    club.wait(20)
    you = again.synced().you
    assert (you.name, you.role, you.enters, you.total) == ("Bob", "waiting", "match", 5)
    ann.do("stop")
    assert club.totals(ann)[0] == ("Bob", 5, 1, 1, 1)


def test_the_totals_have_everyone_who_played_and_come_in_pages(club):
    ann, bob = club.member("Ann"), club.join("Bob", room="club")
    club.play(ann, bob)
    bob.do("leave")
    cat = club.member("Cat")
    club.play(cat, ann, host=ann)
    club.start(ann)
    ann.do("stop")  # nothing was scored, so this counts for nothing
    assert club.totals(cat) == [("Cat", 5, 1, 1, 1), ("Ann", 3, 2, 1, 2), ("Bob", -2, 1, 0, 3)]
    (page,) = cat.do("list_totals", span="season", offset=2, limit=1)
    assert (page["total"], page["rows"][0]["player"]) == (3, bob.id)
    assert cat.do("list_totals", span="season", offset=2**62, limit=1)[0]["rows"] == []


def test_the_host_starts_a_new_evening_or_a_new_season(club):
    ann, bob = club.people("Ann", "Bob")
    club.play(ann, bob)
    ann.do("reset_totals", span="evening")
    assert (bob.view.you.total, club.totals(bob), bob.take()[-2]) == (0, [], "totals_changed")
    club.play(ann, bob)
    assert (club.totals(bob)[0], club.totals(bob, "season")[0]) == (("Ann", 5, 1, 1, 1), ("Ann", 10, 2, 2, 1))
    ann.do("reset_totals", span="season")
    assert club.totals(bob) == club.totals(bob, "season") == []


def test_a_regular_with_a_new_phone_is_merged_into_their_old_self(club):
    ann, old = club.people("Ann", "Eve")
    club.play(old, ann, host=ann)
    old.drop()
    new = club.member("Eve", key=key("new phone"))
    club.wait(10)
    club.play(new, ann, host=ann)
    assert new.view.you.name == "Eve 2"
    ann.do("merge", player=new.id, name="eve")
    assert (new.view.you.name, new.view.you.total, ann.names()) == ("Eve", 10, ["Ann", "Eve"])
    assert club.totals(ann, "season") == [("Eve", 10, 2, 2, 1), ("Ann", -4, 2, 0, 2)]
    assert club.member("Eve").id == club.member("Eve", key=key("new phone")).id == new.id


def test_an_erased_player_leaves_the_results_the_review_and_the_totals(club):
    ann, bob, rude = club.people("Ann", "Bob", "Rude")
    club.start(ann)
    rude.pick(MINE)
    bob.pick(SAFE, False)
    ann.pick(SAFE, False)
    club.wait(3)
    rude.pick(OTHER_MINE)
    club.wait(20)
    ann.do("stop")
    assert b"Rude" in str(ann.do("get_review")).encode()
    ann.do("kick", player=rude.id)
    assert ann.do("kick", player=rude.id, erase=True, ban=True)[0]["erased"]
    assert [(each.name, each.rank) for each in bob.synced().standings.players] == [("Ann", 1), ("Bob", 1)]
    assert club.totals(bob, "season") == [("Ann", 3, 1, 1, 1), ("Bob", 3, 1, 1, 1)]
    (review,) = ann.do("get_review")
    assert [(each["name"], each["rank"], each["score"]) for each in review["players"]] == [
        ("Ann", 1, 3),
        ("Bob", 1, 3),
    ]
    assert "Rude" not in str([review, bob.do("list_players", offset=0, limit=9, order="rank")])
    assert bob.view.access.bans == 1


def test_erasing_during_a_match_leaves_the_others_points_as_they_were(club):
    ann, bob, rude = club.people("Ann", "Bob", "Rude")
    club.start(ann)
    rude.pick(MINE)
    bob.pick(MINE)
    club.wait(20)
    ann.do("kick", player=rude.id, erase=True)
    assert bob.names() == ["Ann", "Bob"]
    bob.take()
    club.wait(20)
    ann.do("stop")
    (review,) = bob.do("get_review")
    assert review["players"][0]["calls"][0][3] == 3
    assert club.totals(bob) == [("Bob", 3, 1, 1, 1), ("Ann", 0, 1, 0, 2)]
    assert "Rude" not in str(bob.inbox)


def test_renaming_someone_who_has_gone_reaches_the_results_and_the_review(club):
    ann, rude = club.people("Ann", "Rude")
    club.play(ann, rude)
    ann.do("get_review")
    rude.do("leave")
    ann.do("rename", player=rude.id, name="Rudi")
    assert ann.view.standings.players[1].name == club.totals(ann)[1][0] == "Rudi"
    assert "Rude" not in str(ann.do("get_review"))


def test_a_full_room_forgets_a_passer_by_of_the_address_that_has_the_most():
    club = Club(limits=Limits(members_per_room=3, silence_ms=10**12))
    ann, bob, cat = (
        club.member("Ann"),
        club.member("Bob", host="10.0.0.1"),
        club.member("Cat", host="10.0.0.2"),
    )
    club.play(ann, bob)
    bob.do("leave")
    cat.do("leave")
    for number in range(20):
        club.member(f"Spam {number}", host="10.0.0.2").do("leave")
    assert len(club.server.rooms["club"].state.members) == 4
    assert {row[0] for row in club.totals(ann)} == {"Ann", "Bob", "Cat"}


def test_a_program_that_was_kicked_can_be_banned_afterwards_but_the_servers_bot_has_no_address(club):
    ann, program = club.member("Ann"), club.join(room="club", host="10.0.0.9", bot=True)
    ann.do("add_bot")
    for player in (program.id, program.id + 1):
        ann.do("kick", player=player)
        ann.do("kick", player=player, ban=True)
    assert club.server.rooms["club"].state.banned == {"10.0.0.9"}


def test_the_totals_give_a_strategy_only_for_the_servers_own_bots(club):
    ann, _ = club.member("Ann"), club.join("Expert 7", room="club", bot=True)
    ann.do("add_bot", strategy="casual")
    club.play(ann, club.member("Bob"))
    rows = ann.do("list_totals", span="evening", offset=0, limit=9)[-1]["rows"]
    bots = {row["name"]: row.get("strategy") for row in rows if row.get("bot")}
    assert bots == {"Expert 7": None, "Casual 3": "casual"}

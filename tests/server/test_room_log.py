import logging

import pytest

from minepot.server.ops.room_log import log_facts
from tests.support.club import HOUR, Club
from tests.support.memory import MINE, SAFE, World


@pytest.fixture
def world(caplog):
    caplog.set_level(logging.INFO)
    return World(observers=[log_facts])


def lines(caplog, *events):
    return [record.getMessage() for record in caplog.records if record.fields["event"] in events]


def test_the_log_follows_players_who_drop_in_idle_and_return(world, caplog):
    ann, bob = world.match(drop_in=True, idle_rounds=1, gather_ms=1500)
    cy = world.join(name="Cy")
    ann.pick(MINE)
    world.wait(20)
    bob.do("back")
    cy.pick(SAFE)
    assert lines(caplog, "configured")[-1].endswith("gather 1.5 s, drop-in on, idle rounds 1")
    assert lines(caplog, "entered", "idled", "returned") == [
        "main: p2 (#2) is idle",
        "main: Cy (#3) came into the running match",
        "main: p2 (#2) is no longer idle",
    ]


def test_the_log_says_who_lifted_how_many_bans(world, caplog):
    ann, bob = world.join(name="Ann"), world.join(name="Bob")
    ann.do("kick", player=bob.id, ban=True)
    ann.do("set_access", lift_bans=True)
    (line,) = lines(caplog, "access_changed")
    assert line.startswith("main: Ann (#1) at ")
    assert line.endswith("; bans lifted: 1")


def test_the_log_tells_of_owners_pauses_erasures_and_evenings(caplog):
    caplog.set_level(logging.INFO)
    club = Club(observers=[log_facts])
    ann, bob, rude = club.people("Ann", "Bob", "Rude")
    club.start(ann)
    ann.do("pause", paused=True)
    ann.do("rename", player=bob.id, name="Rob")
    ann.do("kick", player=rude.id, erase=True)
    club.wait(HOUR)
    ann.drop()
    bob.drop()
    club.wait(7 * HOUR)
    club.member("Ann")
    by_ann = "Ann (#1) at 127.0.0.1"
    assert lines(caplog, "configured")[0].endswith("idle rounds 2, tiebreak on")
    events = "owner_arrived", "paused", "pause_ended", "renamed_by_host", "erased", "evening_ended"
    assert [line.removeprefix("club: ") for line in lines(caplog, *events)] == [
        "Ann (#1) owns the room",
        f"{by_ann} paused the match",
        f"Bob (#2) was renamed Rob by {by_ann}",
        f"Rude was erased from the results by {by_ann}",
        "the pause ended",
        "the evening has ended",
    ]

"""Every route by which a pick, a mine, a token or an address could leak."""

import logging

import pytest

from minepot.server.ops.room_log import log_facts
from tests.support.memory import LAYOUT, MINE, OTHER_MINE, OTHER_SAFE, SAFE, World


def all_that_can_be_asked(world, peer):
    """Use every route, and return all that the seat was ever sent but its own token."""
    for order in ("list", "rank"):
        peer.send("list_players", offset=0, limit=500, order=order)
    peer.send("list_rooms")
    peer.send("ping")
    peer.send("pick", **peer.pick_fields((0, 0)))
    world.wait(2)
    replacement = world.resume(peer)
    replacement.drop()
    returned = world.resume(peer)
    world.wait(2)
    return (peer.received + replacement.received + returned.received).replace(peer.token.encode(), b"")


def seen_by(viewer, layout=LAYOUT, cell=MINE, mine=True, crowd=3):
    world = World()
    picker, other, undecided, *_ = world.match(crowd, layout=layout)
    picker.pick(cell, mine)
    other.pick(SAFE)
    peers = {
        "undecided": undecided,
        "waiting": world.join(),
        "spectator": world.join(spectator=True),
        "picker": other,
    }
    picker.drop()  # dropping and restoring a pick are news too
    world.resume(picker)
    return all_that_can_be_asked(world, peers[viewer])


@pytest.mark.parametrize("crowd", [3, 103])
@pytest.mark.parametrize("viewer", ["undecided", "waiting", "spectator"])
def test_nothing_sent_to_a_seat_without_a_pick_depends_on_the_picks(viewer, crowd):
    assert seen_by(viewer, cell=MINE, mine=True, crowd=crowd) == seen_by(
        viewer, cell=OTHER_SAFE, mine=False, crowd=crowd
    )


def test_a_seat_that_has_picked_does_see_the_difference():
    assert seen_by("picker", mine=True) != seen_by("picker", mine=False)


@pytest.mark.parametrize("viewer", ["undecided", "waiting", "spectator", "picker"])
def test_nothing_sent_depends_on_unrevealed_mines(viewer):
    assert seen_by(viewer, layout=LAYOUT) == seen_by(viewer, layout=["o....", "*..*.", "...*."])


def test_last_rounds_pick_does_not_show_this_rounds(world):
    ann, bob, _ = world.match(3)
    ann.pick(MINE)
    world.wait(19.99)
    bob.pick(MINE)  # its batch is still waiting at the reveal
    world.wait(0.01)
    ann.take()
    bob.pick(OTHER_MINE)
    world.wait(1)
    assert ann.do("list_players", offset=0, limit=9)[0]["calls"] == []
    assert ann.take() == ["players"]
    assert not ann.view.tallies


def test_a_stopped_matchs_open_picks_are_never_shown(world):
    ann, bob, _ = world.match(3)
    bob.pick(MINE)
    ann.do("stop")
    ann.do("start")
    world.wait(1)
    assert not {"picks", "reveal"} & set(ann.take())


def test_tokens_and_passwords_reach_no_other_seat_and_no_log(caplog):
    caplog.set_level(logging.DEBUG)
    world = World(observers=[log_facts])
    ann, bob = (world.join(name, room="den", password="sesame") for name in ("Ann", "Bob"))
    ann.do("start")
    world.resume(ann).do("stop")
    heard = all_that_can_be_asked(world, bob).decode() + caplog.text + repr(world.server.rooms["den"].state)
    assert "Ann" in caplog.text
    assert ann.token not in heard
    assert "sesame" not in heard


def test_a_token_does_not_follow_from_the_seed_nor_open_another_room():
    first, second = World(seed=7), World(seed=7)
    ann = first.join()
    assert ann.token != second.join().token
    assert len(ann.token) >= 22
    first.join(room="other")
    assert first.connect().refusal("join", version=1, room="other", token=ann.token) == "bad_token"


@pytest.mark.parametrize(
    ("host", "shown"),
    [
        ("192.168.1.9", "192.168.1.9"),
        ("::1", "::1"),
        ("fd00::7", "fd00::7"),
        ("::ffff:10.0.0.1", "10.0.0.1"),
        ("8.8.8.8", None),
        ("::ffff:8.8.8.8", None),
        ("2600::1", None),
        ("2001:0:4136:e378:8000:63bf:f7f7:f7f7", None),  # Teredo, for 8.8.8.8
        ("2002:808:808::1", None),  # 6to4, for the same
    ],
)
def test_only_private_addresses_are_shown(world, host, shown):
    ann = world.join()
    world.join(host=host)  # in memory: the address is only a label
    assert ann.synced().listed[1].address == shown


def solution(world, bots=0):
    ann, _ = world.join(), world.join()
    for _ in range(bots):
        ann.do("add_bot")
    for _ in range(2):
        ann.do("start")
        world.wait(5)
        ann.do("stop")
    return ann.view.board


def test_a_seed_fixes_the_boards_whatever_the_bots_and_without_one_they_differ():
    assert solution(World(seed=3)) == solution(World(seed=3), bots=2) != solution(World(seed=4))
    assert solution(World(seed=None)) != solution(World(seed=None))

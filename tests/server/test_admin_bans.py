"""The operator's bans and the disk: a room that is kept there, and a reply that waits for it."""

from twisted.internet.defer import Deferred

from minepot.server.ops.admin.handler import AdminHandler
from minepot.server.ops.admin.messages import Instruction
from minepot.server.ops.draining import Drain
from tests.support.storage import SlowThread, StoredWorld


def test_a_kept_room_is_unbanned_and_unlocked_for_good(tmp_path):
    world = StoredWorld(tmp_path / "data")
    host = world.join(room="den", key="k" * 22, password="pw")
    host.do("kick", player=world.join(host="2600::7", room="den", password="pw").id, ban=True)
    host.do("leave")
    world.wait(600)
    assert "den" not in world.server.rooms
    admin = AdminHandler(world.server, Drain(world.server, lambda: None), lambda: "").carry_out
    assert [(row["room"], row["address"]) for row in admin(Instruction("bans")).rows] == [
        ("den", "2600::/64")
    ]
    assert admin(Instruction("unban", address="2600::9")).message == "Unbanned 2600::/64 in den."
    world.wait(600)
    assert admin(Instruction("unlock", "den")).outcome == "done"
    world.wait(0)  # the write is made in the next turn
    assert world.after_a_crash().join(host="2600::7", room="den").id == 3


def test_a_ban_is_reported_only_once_it_is_stored(tmp_path):
    world = StoredWorld(tmp_path / "data", thread=(disk := SlowThread()))
    handler, disk.stalled = AdminHandler(world.server, Drain(world.server, lambda: None), lambda: ""), True
    replies = []
    Deferred.fromCoroutine(handler.answer(Instruction("ban", address="8.8.8.8"))).addCallback(replies.append)
    world.wait(0)
    assert replies == []
    disk.go_on()
    assert replies[0].outcome == "done"
    assert world.after_a_crash().connect("8.8.8.8").refusal("join", version=1) == "banned"

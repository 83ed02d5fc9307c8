"""The operator reaches a room that is kept on the disk, with nobody in it."""

from minepot.server.ops.admin.handler import AdminHandler
from minepot.server.ops.admin.messages import Instruction
from minepot.server.ops.draining import Drain
from tests.support.storage import StoredWorld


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
    assert world.after_a_crash().join(host="2600::7", room="den").id == 3

import subprocess
import sys
from pathlib import Path
from typing import get_args

from minepot.protocol.codes import ErrorCode
from minepot.server.room.facts import SeatChange
from tests.simulation.simulation import simulate


def test_every_check_holds_on_a_run_that_reaches_every_refusal_and_ending():
    unseen = {
        *(f"error {code}" for code in get_args(ErrorCode)),
        *(f"bye {code}" for code in ("left", "kicked", "replaced", "timeout", "too_long")),
        *(f"bye {code}" for code in ("server_full", "shutdown", "closed", "banned")),
        *("undecided", "odds", "review", "access", "ban_reach", "notice", "notice draining", "HostAppointed"),
        *("countdown", "paused", "totals", "OwnerArrived", "MembersMerged", "PlayerErased", "PlayerRenamed"),
        *("TotalsReset", "RoomUsed"),
        *("crash", "crash with writes owed", "restart", "power cut", "step in which an address waited"),
        *(f"seat {change}" for change in get_args(SeatChange)),
        *("match cleared", "match time", "match stopped", "round with a pot over 5", "RoomClosed"),
    }
    for seed in range(30):
        unseen -= simulate(seed, 1_000).keys()
        if not unseen:
            break
    assert not unseen


def test_a_seed_replays_byte_for_byte_in_another_process():
    code = "from tests.simulation.simulation import simulate; print(simulate(3, 400)['checksum'])"
    root = Path(__file__).parents[2]
    elsewhere = subprocess.run([sys.executable, "-c", code], cwd=root, capture_output=True, check=True)
    checksum = simulate(3, 400)["checksum"]
    assert int(elsewhere.stdout) == checksum
    assert simulate(4, 400)["checksum"] != checksum

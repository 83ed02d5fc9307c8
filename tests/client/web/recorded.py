"""Events that real rooms sent, for comparing what the page and the window make of them."""

import json
import subprocess
from collections import defaultdict
from functools import cache
from pathlib import Path
from unittest.mock import patch

from tests.simulation.peer import Peer
from tests.simulation.simulation import simulate
from tests.support.programs import program

SEEDS = range(4)
STEPS = 300


@cache
def simulated_streams(seed):
    """For each client, its events from its first welcome on, with their times in milliseconds."""
    recorded, read = defaultdict(list), Peer.read

    def record(peer, seen):
        lines = read(peer, seen)
        for at_s, line in lines:
            event = json.loads(line)
            if peer in recorded or event["type"] == "welcome":
                recorded[peer].append((round(at_s * 1000), event))
        return lines

    with patch.object(Peer, "read", record):
        simulate(seed, STEPS)
    return list(recorded.values())


def in_javascript(script, streams):
    command = [program("node"), Path(__file__).with_name(script)]
    return json.loads(subprocess.check_output(command, input=json.dumps(streams).encode()))

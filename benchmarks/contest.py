"""Times a contest of 20 trivial Python entries and 200 matches, from the command's start to its end.

    python benchmarks/contest.py

Exits 1 if it takes a minute or more, or if an entry has a fault.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from minepot.harness.children import minepot_command

ENTRIES = 20
MATCHES = 200
TARGET_S = 60
STARTER = Path(__file__).parents[1] / "examples" / "contest" / "python_starter.py"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for number in range(ENTRIES):
            shutil.copy(STARTER, Path(folder) / f"entry{number}.py")
        command = minepot_command("contest", folder, "--matches", MATCHES, "--seed", 1, "--json")
        started_s = perf_counter()
        ranking = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
        took_s = perf_counter() - started_s
    cpu_s = os.times().children_user + os.times().children_system
    faults = sum(row["faults"] for row in ranking)
    told_apart = 1 - sum(len(row["level_with"]) for row in ranking) / (ENTRIES * (ENTRIES - 1))
    met = took_s < TARGET_S and faults == 0
    print(f"{ENTRIES} entries, {MATCHES} matches: {took_s:.1f} s, {cpu_s:.1f} s of CPU, {faults} faults")
    print(f"pairs of these equal entries that were told apart: {told_apart:.1%}")
    print(f"under {TARGET_S} s with no fault: {'met' if met else 'MISSED'}")
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()

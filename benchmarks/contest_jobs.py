"""Times one contest with `--jobs 1` and with `--jobs 2`, each from the command's start to its end.

    python benchmarks/contest_jobs.py [MATCHES]

Its eight entries each compute for 50 ms of CPU time a move, so it needs two idle cores. It exits 1 if two
jobs are under 1.7 times as fast as one, or if the rankings differ.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from minepot.harness.children import minepot_command

ENTRIES = 8
MATCHES = 15
TARGET = 1.7
ENTRY = """from time import thread_time


def play(view, rng):
    until = thread_time() + 0.05
    while thread_time() < until:
        pass
    return *rng.choice(view.hidden_cells), False
"""


def play(folder: str, matches: int, jobs: int) -> tuple[float, list[tuple[str, float, float, int]]]:
    command = minepot_command("contest", folder, "--matches", matches, "--seed", 1, "--jobs", jobs, "--json")
    started_s = perf_counter()
    ranking = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    took_s = perf_counter() - started_s
    print(f"--jobs {jobs}: {took_s:.1f} s, {sum(row['faults'] for row in ranking)} faults")
    return took_s, [(row["name"], row["rating"], row["mean_score"], row["faults"]) for row in ranking]


def main() -> None:
    matches = int(sys.argv[1]) if sys.argv[1:] else MATCHES
    with tempfile.TemporaryDirectory() as folder:
        for number in range(ENTRIES):
            (Path(folder) / f"entry{number}.py").write_text(ENTRY)
        (one_s, ranking), (two_s, other_ranking) = (play(folder, matches, jobs) for jobs in (1, 2))
    met = one_s / two_s >= TARGET and ranking == other_ranking
    print(f"the rankings {'are the same' if ranking == other_ranking else 'DIFFER'}")
    print(f"two jobs are {one_s / two_s:.2f} times as fast, against {TARGET}: {'met' if met else 'MISSED'}")
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()

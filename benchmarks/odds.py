"""Checks and times `mine_odds` on a file of positions, beside ms-toollib in the same run.

    pip install ms-toollib
    python benchmarks/odds.py [POSITIONS.jsonl]

Each line holds `id`, `rows`, `mines` and the true `odds`. Exits 1 if a target is missed.
"""

import json
import multiprocessing
import sys
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from multiprocessing.connection import Connection
from pathlib import Path
from statistics import median
from time import process_time

import click
import psutil

from minepot.engine import mine_odds

SAMPLE = Path(__file__).parent.parent / "tests" / "engine" / "positions.jsonl"
PEER_LIMIT_S = 2.0


def best_time(work: Callable[[], object]) -> float:
    """The CPU seconds of the quickest of three runs, or of fewer if they are slow."""
    times_s: list[float] = []
    while len(times_s) < 3 and sum(times_s) < 0.15:
        started_s = process_time()
        work()
        times_s.append(process_time() - started_s)
    return min(times_s)


def largest_error(position: dict) -> float:
    odds = mine_odds(position["rows"], position["mines"])
    rows = zip(odds, position["odds"], strict=True)
    pairs = [pair for ours, true in rows for pair in zip(ours, true, strict=True)]
    return max(0 if ours == true else abs(ours - true) for ours, true in pairs)


def run_peer(position: dict, answer: Connection) -> None:
    import ms_toollib

    rows = position["rows"]
    board = [[{".": 10, "*": 14}.get(symbol) or int(symbol) for symbol in row] for row in rows]
    revealed = [(r, c) for r, row in enumerate(rows) for c, symbol in enumerate(row) if symbol == "*"]
    for row, col in revealed:  # it knows no revealed mines, so they come off the numbers and the total
        for r in range(max(row - 1, 0), min(row + 2, len(rows))):
            for c in range(max(col - 1, 0), min(col + 2, len(rows[0]))):
                board[r][c] -= rows[r][c].isdigit()
    solve = ms_toollib.cal_probability_enum if revealed else ms_toollib.cal_probability_onboard
    ms_toollib.cal_probability_onboard([[1, 10], [10, 10]], 1)  # its first call builds tables, for 0.1 s
    answer.send("started")
    answer.send(best_time(lambda: solve(board, position["mines"] - len(revealed))))


def time_peer(position: dict) -> float:
    """CPU seconds, up to the limit. It can run for minutes or abort, so it gets a process of its own."""
    answers, answer = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.Process(target=run_peer, args=(position, answer), daemon=True)
    child.start()
    answer.close()
    try:
        answers.recv()
        while not answers.poll(0.05):
            if sum(psutil.Process(child.pid).cpu_times()[:2]) > PEER_LIMIT_S:
                return PEER_LIMIT_S
        return min(answers.recv(), PEER_LIMIT_S)
    except EOFError:
        return PEER_LIMIT_S
    finally:
        child.kill()
        child.join()


def peak_megabytes() -> float:
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset / 1e6
    import resource

    return (
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    )


def summary(seconds: list[float]) -> str:
    return f"{1000 * median(seconds):10.2f}{1000 * max(seconds):10.1f}{1000 * sum(seconds):10.0f}"


@click.command(help=__doc__)
@click.argument("path", type=click.Path(exists=True, dir_okay=False, path_type=Path), default=SAMPLE)
@click.option("--peer/--no-peer", default=True, help="Whether to time ms-toollib too.")
def main(path: Path, peer: bool) -> None:
    if peer and not find_spec("ms_toollib"):
        raise click.UsageError("ms-toollib is missing: pip install ms-toollib, or pass --no-peer")
    positions = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    ours, peers = [], []
    for position in positions:  # in turn, so that a busy machine slows both alike
        ours.append(best_time(partial(mine_odds, position["rows"], position["mines"])))
        if peer:
            peers.append(time_peer(position))
    families = defaultdict(list)
    for index, position in enumerate(positions):
        families[position["id"].rsplit("-", 1)[0]].append(index)
    families[f"all {len(positions)}"] = list(range(len(positions)))

    print(f"{'CPU ms':26}{'Minepot':>30}" + f"{'ms-toollib':>30}" * peer)
    print(" " * 26 + f"{'median':>10}{'worst':>10}{'total':>10}" * (1 + peer))
    for family, indexes in families.items():
        print(
            f"{family:26}" + "".join(summary([times[i] for i in indexes]) for times in (ours, peers) if times)
        )
    targets = [
        ("largest error", max(map(largest_error, positions)), 1e-9),
        ("worst time, ms", 1000 * max(ours), 150),
        ("peak memory, MB", peak_megabytes(), 200),
    ]
    if peer:
        print(f"ms-toollib ran out of time or aborted on {peers.count(PEER_LIMIT_S)}")
        targets.append(("median / ms-toollib's", median(ours) / median(peers), 2))
        targets.append(("total / ms-toollib's", sum(ours) / sum(peers), 0.1))
    for name, found, limit in targets:
        print(f"{name:26}{found:10.3g}  at most {limit:<6g} {'met' if found <= limit else 'MISSED'}")
    sys.exit(any(found > limit for _, found, limit in targets))


if __name__ == "__main__":
    main()

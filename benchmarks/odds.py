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
from math import inf, isnan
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
    errors = [0 if ours == true else abs(ours - true) for ours, true in pairs]
    return inf if any(map(isnan, errors)) else max(errors)  # max alone can pass over a NaN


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
    answer.send(process_time())
    answer.send(best_time(lambda: solve(board, position["mines"] - len(revealed))))


def time_peer(position: dict) -> float | None:
    """Return CPU seconds up to the limit, or None if it aborts. It runs in a process that can be killed."""
    answers, answer = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.Process(target=run_peer, args=(position, answer), daemon=True)
    child.start()
    answer.close()
    try:
        started_s = answers.recv()
        while not answers.poll(0.05):
            if sum(psutil.Process(child.pid).cpu_times()[:2]) - started_s > PEER_LIMIT_S:
                return PEER_LIMIT_S
        return min(answers.recv(), PEER_LIMIT_S)
    except EOFError:
        return None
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


def summary(times: list[float | None], limit_s: float = inf) -> str:
    """A figure that includes a run stopped at the limit is only a lower bound, and is marked with >."""
    if not (seconds := sorted(time for time in times if time is not None)):
        return f"{'-':>10}" * 3
    figures = [
        (f"{1000 * median(seconds):.2f}", seconds[len(seconds) // 2]),
        (f"{1000 * seconds[-1]:.1f}", seconds[-1]),
        (f"{1000 * sum(seconds):.0f}", seconds[-1]),
    ]
    return "".join(f"{'>' * (longest >= limit_s) + text:>10}" for text, longest in figures)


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

    print(f"{'CPU ms, best of up to 3':26}{'Minepot':>30}" + f"{'ms-toollib':>30}" * peer)
    print(" " * 26 + f"{'median':>10}{'worst':>10}{'total':>10}" * (1 + peer))
    for family, indexes in families.items():
        theirs = summary([peers[i] for i in indexes], PEER_LIMIT_S) if peer else ""
        print(f"{family:26}{summary([ours[i] for i in indexes])}{theirs}")
    targets = [
        ("largest error", max(map(largest_error, positions)), 1e-9),
        ("worst time, ms", 1000 * max(ours), 150),
        ("peak memory, MB", peak_megabytes(), 200),
    ]
    if peer:
        print(f"ms-toollib was stopped at {PEER_LIMIT_S:g} s on {peers.count(PEER_LIMIT_S)} positions.")
        print(f"It aborted on {peers.count(None)}, which are left out of its figures and of the ratios.")
        if not (timed := [pair for pair in zip(ours, peers, strict=True) if pair[1] is not None]):
            raise click.ClickException("ms-toollib aborted on every position; pass --no-peer")
        own_s, peer_s = zip(*timed, strict=True)
        targets.append(("median / ms-toollib's", median(own_s) / median(peer_s), 2))
        targets.append(("total / ms-toollib's", sum(own_s) / sum(peer_s), 0.1))
    for name, found, limit in targets:
        print(f"{name:26}{found:10.3g}  at most {limit:<6g} {'met' if found <= limit else 'MISSED'}")
    sys.exit(any(found > limit for _, found, limit in targets))


if __name__ == "__main__":
    main()

"""Times match scripts in memory: a full match, and how the cost grows with steps and with clients.

    python benchmarks/scripts.py

Exits 1 if a target is missed.
"""

import gc
import sys
from time import process_time

from minepot.harness import Table

REPEATS = 3
MOST_GROWTH = 1.5  # in the cost of one step or client, at two or four times the size


def full_match(rounds: int, wait_s: float) -> str:
    """Eight players use up the nine minutes of a large board, and check their scores after every round."""
    rows = ["o" + "*" * 19, *["*" * 20] * 6, *["." * 20] * 13]
    lines = ["board", *(f"  {row}" for row in rows), "set match 9m", "p1..p8 joins", "p1 starts"]
    for number in range(1, rounds + 1):
        row, col = divmod(number, 20)
        lines += [
            f"wait {wait_s}s",
            *(f"p{p} picks {chr(ord('A') + col)}{row + 1} mine" for p in range(1, 9)),
        ]
        lines += ["wait 3s", f"expect p1..p8 score {number}"]
    return "\n".join([*lines, "expect ended time", "expect p1..p8 rank 1"])


def many_steps(steps: int) -> str:
    match = "ann starts\nann picks B1 mine\nexpect bob sees 0 picks\nbob picks B1 safe\nwait 3s\n"
    match += "expect ann score 5\nann stops\nexpect bob rank 2\n"
    return "board\n  o*\n  ..\nann joins\nbob joins\n" + match * (steps // 8)


def many_clients(clients: int) -> str:
    crowd = f"p1..p{clients}"
    return f"""
        board
          o*
          ..
        sam spectates
        {crowd} joins
        p1 starts
        {crowd} picks B1 mine
        wait 3s
        expect {crowd} score 1
        {crowd} disconnects
        expect {crowd} rank 1
    """


def cpu_s(script: str, repeats: int = REPEATS) -> float:
    """The best of a few runs, with reading the script and building the server."""
    times_s = []
    for _ in range(repeats):
        gc.collect()
        started_s = process_time()
        Table().run(script)
        times_s.append(process_time() - started_s)
    return min(times_s)


def growth(what: str, make_script, sizes: list[int], repeats: int) -> float:
    print(f"CPU time, the quickest of {repeats} runs:" if repeats > 1 else "CPU time, from one run:")
    each_s = [cpu_s(make_script(size), repeats) / size for size in sizes]
    for size, seconds in zip(sizes, each_s, strict=True):
        print(f"{size:8,} {what:8}{seconds * size:8.2f} s{seconds * 1000:8.3f} ms each")
    return max(each_s[1:]) / each_s[0]


def main() -> None:
    by_steps = growth("steps", many_steps, [10_000, 20_000, 40_000], REPEATS)
    by_clients = growth("clients", many_clients, [2_500, 5_000, 10_000], 1)
    targets = [
        ("9-minute match of 8, 27 rounds, s", cpu_s(full_match(27, 17)), 0.25),
        ("9-minute match of 8, 108 rounds, s", cpu_s(full_match(108, 2)), 0.25),
        ("cost of a step, worse of 2x and 4x", by_steps, MOST_GROWTH),
        ("cost of a client, worse of 2x and 4x", by_clients, MOST_GROWTH),
    ]
    print(f"Targets, where a match's time is the quickest of {REPEATS} runs:")
    for name, found, limit in targets:
        print(f"{name:38}{found:8.3f}  at most {limit:<6g} {'met' if found <= limit else 'MISSED'}")
    sys.exit(any(found > limit for _, found, limit in targets))


if __name__ == "__main__":
    main()

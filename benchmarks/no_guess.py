"""Times no-guess boards, each from a random first cell: `python benchmarks/no_guess.py`."""

from random import Random
from statistics import median
from time import process_time

from minepot.engine import LEVELS, Level, NoGuessError, SoloGame

TRIALS = [
    *((level, 200) for level in LEVELS.values()),
    (Level(9, 9, 32), 200),
    (Level(16, 30, 192), 30),
    (Level(100, 100, 2_000), 10),
    (Level(100, 100, 3_000), 5),
]


def summary(times_ms: list[float]) -> str:
    figures = f"{median(times_ms):10.1f}{max(times_ms):10.1f}" if times_ms else f"{'-':>10}" * 2
    return f"{len(times_ms):8}{figures}"


def main() -> None:
    print(f"{'CPU ms':24}{'made':>8}{'median':>10}{'worst':>10}{'failed':>8}{'median':>10}{'worst':>10}")
    for level, boards in TRIALS:
        made_ms, failed_ms = [], []
        for seed in range(boards):
            rng = Random(seed)
            game = SoloGame(level, rng, no_guess=True)
            started_s = process_time()
            try:
                game.plan_mines(rng.randrange(level.rows), rng.randrange(level.cols))
            except NoGuessError:
                failed_ms.append(1000 * (process_time() - started_s))
            else:
                made_ms.append(1000 * (process_time() - started_s))
        name = f"{level.name} {level.cols}x{level.rows}, {level.mines}"
        print(f"{name:24}{summary(made_ms)}{summary(failed_ms)}")


if __name__ == "__main__":
    main()

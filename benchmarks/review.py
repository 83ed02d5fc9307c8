"""Times the review of 9-minute matches of 8 on Large, and shows mean luck, which should be zero.

python benchmarks/review.py [ARENA_MATCHES]
"""

import sys
from random import Random
from statistics import fmean, median, stdev
from time import process_time

from minepot.bots.builtin import STRATEGIES
from minepot.bots.strategy import Strategy
from minepot.client.web.review_page import review_page
from minepot.engine.review import review_match
from minepot.engine.review.record import MatchRecord
from minepot.harness.script.recording import RecordingTable
from minepot.protocol import RoomView
from minepot.protocol.reviews import review_event

TIMED_MATCHES = 10


def as_one(view: RoomView, rng: Random) -> tuple[int, int, bool]:
    """Everybody takes the same cell, anywhere. That makes the most rounds, and scattered numbers."""
    row, col = Random(view.round).choice(view.hidden_cells)
    return row, col, rng.random() < 1 / 3


# Each with the seconds that a round lasts, so that the 9 minutes are used.
TABLES: dict[str, tuple[list[Strategy | str], int]] = {
    "built-in bots": ([*STRATEGIES, *STRATEGIES, "casual", "expert"], 12),
    "all on one cell": ([as_one] * 8, 3),
}


def play(seed: int, size: str, strategies: list[Strategy | str], round_s: int = 4) -> MatchRecord:
    table = RecordingTable(seed)
    table.run(f"set size {size}\nset round {round_s}s\nset hold {round_s}s")
    for seat, strategy in enumerate(strategies):
        table.add_bot(f"seat{seat}", strategy)
    table.play_match()
    return table.finished[0]


def time_reviews() -> None:
    print(f"{TIMED_MATCHES} matches each: rounds are the median, and those with no odds are the total")
    print(f"{'CPU ms, page included':24}{'rounds':>8}{'no odds':>9}{'median':>8}{'worst':>8}")
    for name, (strategies, round_s) in TABLES.items():
        times_ms, rounds, without_odds = [], [], 0
        for seed in range(TIMED_MATCHES):
            match = play(seed, "large", strategies, round_s)
            started_s = process_time()
            review = review_match(match)
            review_page(review_event(review))
            times_ms.append(1000 * (process_time() - started_s))
            rounds.append(len(review.rounds))
            without_odds += review.rounds_without_odds
        print(f"{name:24}{median(rounds):8.0f}{without_odds:9}{median(times_ms):8.0f}{max(times_ms):8.0f}")


def average_luck(matches: int) -> None:
    seats: dict[str, list[tuple[int, float]]] = {name: [] for name in STRATEGIES}
    for seed in range(matches):
        players = review_match(play(seed, "small", list(STRATEGIES))).players
        for name, player in zip(seats, sorted(players, key=lambda each: each.entrant.id), strict=True):
            seats[name].append((player.entrant.score, player.known_luck))
    print(f"\n{f'{matches:,} small matches':24}{'score':>8}{'luck':>9}{'95%':>8}")
    for name, results in seats.items():
        scores, lucks = zip(*results, strict=True)
        margin = f"±{1.96 * stdev(lucks) / matches**0.5:.2f}"
        print(f"{name:24}{fmean(scores):8.1f}{fmean(lucks):+9.2f}{margin:>8}")


if __name__ == "__main__":
    time_reviews()
    average_luck(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000)

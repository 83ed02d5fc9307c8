"""This compares the rounds a second of the PettingZoo environment with those of `arena`, in one process.

python benchmarks/env.py [MATCHES]

Both play Small with four seats that pick at random. The environment is timed twice: with four agents, whose
choosing is timed too, and with one agent against three built-in `random`. The target is 3x for the first.
"""

import sys
from collections.abc import Callable
from functools import partial
from random import Random
from statistics import median
from time import process_time
from unittest.mock import patch

from minepot.harness import run_arena
from minepot.harness.bot_match import BotMatch, PlayedMatch
from minepot.harness.env import parallel_env

SEATS = 4
REPEATS = 5


def arena_rounds(matches: int) -> int:
    rounds, play = [], BotMatch.play

    def count(match: BotMatch) -> PlayedMatch:
        played = play(match)
        rounds.append(len(played.rounds))
        return played

    with patch.object(BotMatch, "play", count):
        run_arena(["random"] * SEATS, matches, processes=1)
    return sum(rounds)


def env_rounds(agents: int, matches: int) -> int:
    env = parallel_env(players=agents, opponents=["random"] * (SEATS - agents))
    rng, rounds = Random(0), 0
    for seed in range(matches):
        seen, _ = env.reset(seed)
        while env.agents:
            seen, *_ = env.step(
                {agent: rng.choice(seen[agent]["action_mask"].nonzero()[0]) for agent in seen}
            )
            rounds += 1
    return rounds


def main(matches: int) -> None:
    players: dict[str, Callable[[int], int]] = {
        "arena": arena_rounds,
        "4 agents": partial(env_rounds, SEATS),
        "1 agent, 3 opponents": partial(env_rounds, 1),
    }
    rates: dict[str, list[float]] = {name: [] for name in players}
    for _ in range(REPEATS):  # in turns, so that a busy moment slows all alike
        for name, play in players.items():
            started_s = process_time()
            rates[name].append(play(matches) / (process_time() - started_s))
    print(f"{'':24}{'rounds/s':>10}{'to arena':>10}")
    for name, rate in rates.items():
        print(f"{name:24}{median(rate):10,.0f}{median(rate) / median(rates['arena']):9.1f}x")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100)

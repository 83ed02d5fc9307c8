"""This bot learns to play from its rewards, with NumPy alone, and saves itself as a contest entry.

    python examples/learning/learner.py my_learner
    minepot check my_learner

A number beside a hidden cell is a clue: so many mines are left among so many hidden cells. The learner
has one weight for each kind of clue, and is told nothing of what they mean.
"""

import shutil
import sys
from pathlib import Path

import numpy as np

PLANES = "012345678*."
MATCHES = 200
EXPLORATION = 0.2
LEARNING_RATE = 0.05


def neighbours(grid):
    """Return eight grids, each of which has in every cell's place one of its neighbours."""
    rows, cols = grid.shape
    padded = np.pad(grid, 1)
    return np.array(
        [padded[r : r + rows, c : c + cols] for r in range(3) for c in range(3) if (r, c) != (1, 1)]
    )


def clues(planes):
    """Return the eight clues around each cell, as indexes of the weights. 0 is no clue."""
    numbers, mines, hidden = planes[..., :9], planes[..., 9], planes[..., 10]
    left = numbers.argmax(axis=-1) - neighbours(mines).sum(axis=0)
    kinds = numbers.any(axis=-1) * (9 * left + neighbours(hidden).sum(axis=0))
    return neighbours(kinds.astype(int)).reshape(8, -1).T


def best_action(weights, planes):
    """Choose the call that the weights are surest of. An action is `2 * cell + mine`."""
    for_mine = weights[clues(planes)].sum(axis=1)
    cell = np.where(planes[..., 10].ravel(), abs(for_mine), -1).argmax()
    return 2 * cell + (for_mine[cell] > 0)


def practise(weights, seeds, learning):
    """Play a match for each seed, and return the learner's mean score and that of `random`."""
    from minepot.harness.env import parallel_env  # an entry does not need it

    env, rng, scores = parallel_env(players=1, opponents=["random"]), np.random.default_rng(0), []
    for seed in seeds:
        seen, infos = env.reset(seed)
        while env.agents:
            planes = seen["player_0"]["observation"]
            if learning and rng.random() < EXPLORATION:
                action = rng.choice(seen["player_0"]["action_mask"].nonzero()[0])
            else:
                action = best_action(weights, planes)
            seen, rewards, _, _, infos = env.step({"player_0": action})
            if learning:
                cell, called_mine = divmod(action, 2)
                was_mine = called_mine == (rewards["player_0"] > 0)
                around = clues(planes)[cell]
                belief = 1 / (1 + np.exp(-weights[around].sum()))
                np.add.at(weights, around, LEARNING_RATE * (was_mine - belief))
        scores.append(list(infos["player_0"]["scores"].values()))
    return np.mean(scores, axis=0)


def play(view, rng):
    """This is the entry, once the file is saved beside its weights."""
    planes = np.array([list(row) for row in view.board])[..., None] == list(PLANES)
    cell, mine = divmod(best_action(np.loadtxt(Path(__file__).with_name("weights.txt")), planes), 2)
    return *divmod(cell, len(view.board[0])), bool(mine)


def main(folder):
    if folder.exists():
        sys.exit(f"{folder} already exists. Remove it, or name a new folder for the entry.")
    weights = np.zeros(9 * 9)
    practise(weights, range(MATCHES), learning=True)
    learner, random = practise(weights, range(MATCHES, MATCHES + 100), learning=False)
    print(f"Mean score in 100 new matches: learner {learner:.1f}, random {random:.1f}")
    folder.mkdir(parents=True)
    np.savetxt(folder / "weights.txt", weights)
    shutil.copy(__file__, folder / "bot.py")
    print(f"Saved as the entry {folder}. Try it: minepot check {folder}")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "my_learner"))

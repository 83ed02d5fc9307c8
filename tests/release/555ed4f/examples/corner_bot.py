"""A bot of your own: minepot bots --strategy examples/corner_bot.py:near_the_corner"""

from minepot.bots import Move


def near_the_corner(view, rng):
    """Take one of the five hidden cells nearest to A1, and call it safe: two in three are."""
    nearest = sorted(view.hidden_cells, key=sum)[:5]
    row, col = rng.choice(nearest)
    return Move(row, col, mine=False)

"""Short bots that take the surest cell, to measure `expert` against.

minepot arena --seed 1 --matches 2000 --strategy expert --strategy benchmarks/rivals.py:any_surest
"""

from minepot.bots import Move, uses_odds


def surest_moves(view, odds):
    if odds is None:
        return [Move(*cell, mine=False) for cell in view.hidden_cells]
    sureness = {(row, col): abs(odds[row][col] - 0.5) for row, col in view.hidden_cells}
    best = max(sureness.values())
    return [Move(row, col, odds[row][col] > 0.5) for (row, col), sure in sureness.items() if sure == best]


@uses_odds
def any_surest(view, rng, odds):
    return rng.choice(surest_moves(view, odds))


@uses_odds
def first_surest(view, rng, odds):
    return surest_moves(view, odds)[0]


@uses_odds
def surest_mine(view, rng, odds):
    moves = surest_moves(view, odds)
    return rng.choice([move for move in moves if move.mine] or moves)


@uses_odds
def surest_safe(view, rng, odds):
    moves = surest_moves(view, odds)
    return rng.choice([move for move in moves if not move.mine] or moves)

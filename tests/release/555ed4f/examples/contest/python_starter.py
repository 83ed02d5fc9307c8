from minepot.bots import Move


def play(view, rng):
    """Pick any hidden cell, and call it what most of the hidden cells are."""
    row, col = rng.choice(view.hidden_cells)
    mines_left = view.mines - "".join(view.board).count("*")
    return Move(row, col, mine=mines_left > len(view.hidden_cells) / 2)

"""These sentences explain a hint or a loss. `_` translates them; the terminal passes `str`."""

from collections.abc import Callable, Sequence

from minepot.engine import Hint, cell_name, format_odds
from minepot.engine.proofs import Proof
from minepot.engine.solo import Cell

Translate = Callable[[str], str]

_CELLS_NAMED = 4


def why_safe(hint: Hint, rows: Sequence[str], _: Translate) -> str:
    """Explain a certain hint. A proof by two numbers is told in two steps, each on a line of its own."""
    if not any(symbol.isdigit() for row in rows for symbol in row):
        return _("The game starts there.")
    if hint.proof is None:
        return _("Its odds of a mine are 0%, though it takes more than two numbers to see why.")
    sentence = _proof_in_words(hint.proof, rows, _)
    if hint.proof.mines:
        premise = _("Other numbers put a mine at {cells}.").format(cells=_names(hint.proof.mines))
        return f"{premise} {sentence}"
    return sentence


def explain_loss(hint: Hint, rows: Sequence[str], _: Translate) -> str:
    """`hint` and `rows` are of the board before the losing click."""
    cell = cell_name(hint.row, hint.col)
    if not hint.certain:
        sentence = _("No safe move existed. The best guess was {cell}, with {odds} odds of a mine.")
        return sentence.format(cell=cell, odds=format_odds(hint.odds))
    # The lost board shows every mine, so none needs naming.
    reason = _proof_in_words(hint.proof, rows, _) if hint.proof else why_safe(hint, rows, _)
    return f"{_('A safe move existed: {cell}.').format(cell=cell)} {reason}"


def _proof_in_words(proof: Proof, rows: Sequence[str], _: Translate) -> str:
    numbers = [
        _("{number} at {cell}").format(number=rows[row][col], cell=cell_name(row, col))
        for row, col in proof.numbers
    ]
    if proof.rule == "one":
        return _("The {first} already has all its mines.").format(first=numbers[0])
    if proof.rule == "pair":
        if proof.shared_mines == 1:
            first_step = _("Step 1: the {second} needs a mine among {cells}.")
        else:
            first_step = _("Step 1: the {second} needs {count} mines among {cells}.")
        second_step = _("Step 2: that completes the {first}, so its other cells are safe.")
        return f"\n{first_step}\n{second_step}".format(
            first=numbers[0], second=numbers[1], count=proof.shared_mines, cells=_names(proof.shared)
        )
    if numbers:
        return _("Every mine that is left must lie next to {cells}.").format(cells=_names(proof.numbers))
    return _("All the mines are accounted for.")


def _names(cells: Sequence[Cell]) -> str:
    names = [cell_name(*cell) for cell in cells[:_CELLS_NAMED]]
    if len(cells) > _CELLS_NAMED:
        names.append(f"+{len(cells) - _CELLS_NAMED}")
    return ", ".join(names)

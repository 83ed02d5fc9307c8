"""This module finds a reason why a cell is safe that is short enough to tell a player.

The exact odds say which cells are safe, but not why. So the search starts again from the board as it is
shown, and looks for one deduction that reaches one of those cells. It tries the rules from the easiest to
the hardest: one number, two numbers, and then the mine counter.

Most deductions start from mines that are already known. The first pass knows only the mines that the player
has flagged correctly, so its proof can be read off the board. The second pass knows every mine that the
odds prove, and its proof names the unflagged ones that it uses. Within a rule, the deduction that uses the
fewest of those wins. A wrong flag is never used. A safe cell that needs a longer argument gets no proof.
"""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from attrs import field, frozen

from .bitboards import members
from .position import Position

Rule = Literal["one", "pair", "count"]

_MOST_FOR_TWO_NUMBERS = 16


@frozen
class Proof:
    """The `rule` is one of these.

    - `one`: the number has all its mines.
    - `pair`: the second number needs `shared_mines` among the `shared` cells, and the first needs no more.
    - `count`: the numbers, of which there may be none, need all the mines that are left.

    `mines` are those that it counts on although they have no flag. Other numbers prove them.
    """

    rule: Rule
    numbers: tuple[tuple[int, int], ...]
    mines: tuple[tuple[int, int], ...] = ()
    shared: tuple[tuple[int, int], ...] = field(default=(), eq=False)
    shared_mines: int = field(default=0, eq=False)


class _Deduction(NamedTuple):
    rule: Rule
    numbers: tuple[int, ...]
    safe: int
    shared: int = 0
    shared_mines: int = 0


def simplest_proof(shown: Position, mines: int, flags: int, choices: int) -> tuple[int, Proof] | None:
    """Return the safe cell among `choices` that is easiest to explain, with its proof.

    Nothing is deduced in `shown` yet. `mines` are the proved ones, so a wrong flag is never relied on.
    """
    unflagged = mines & shown.unknown & ~flags

    def relied_on(deduction: _Deduction) -> int:
        if deduction.rule == "count":
            return unflagged
        return unflagged & shown.touching(sum(1 << number for number in deduction.numbers))

    def pairs(cells: Iterable[int]) -> tuple[tuple[int, int], ...]:
        return tuple(divmod(cell, shown.cols) for cell in cells)

    # A proof that the player can read off the board beats one that starts from mines not yet flagged.
    for taken_as_known in (mines & flags, mines):
        position = shown.copy()
        position.settle(mines=taken_as_known & position.unknown)
        for rule in (_by_one_number, _by_two_numbers, _by_the_count):
            if found := [deduction for deduction in rule(position) if deduction.safe & choices]:
                best = min(found, key=lambda each: (relied_on(each) & taken_as_known).bit_count())
                unseen = pairs(reversed(members(relied_on(best) & taken_as_known)))
                shared = pairs(reversed(members(best.shared)))
                proof = Proof(best.rule, pairs(best.numbers), unseen, shared, best.shared_mines)
                return members(best.safe & choices)[-1], proof
    return None


def _by_one_number(position: Position) -> Iterator[_Deduction]:
    for number, (cells, need) in position.clues.items():
        if need == 0:
            yield _Deduction("one", (number,), cells)


def _by_two_numbers(position: Position) -> Iterator[_Deduction]:
    for number, (cells, need) in position.clues.items():
        for other in members(position.touching(cells) & position.numbers):
            other_cells, other_need = position.clues[other]
            if need and other_need - (other_cells & ~cells).bit_count() == need:
                yield _Deduction("pair", (number, other), cells & ~other_cells, cells & other_cells, need)


def _by_the_count(position: Position) -> Iterator[_Deduction]:
    """Numbers that share no cell need different mines. They are taken greedily, the neediest first."""
    clues = position.clues
    needy = sorted((number for number in clues if clues[number][1]), key=lambda number: -clues[number][1])
    if position.mines_left == 0:
        yield _Deduction("count", (), position.unknown)
    # Where two numbers could need every mine, each gets a turn to lead, so that no such pair is missed.
    leaders = needy if position.mines_left <= _MOST_FOR_TWO_NUMBERS else needy[:1]
    for leader in leaders:
        numbers = []
        covered = needed = 0
        for number in (leader, *needy):
            cells, need = clues[number]
            if not cells & covered:
                numbers.append(number)
                covered |= cells
                needed += need
        if needed == position.mines_left:
            yield _Deduction("count", tuple(sorted(numbers)), position.unknown & ~covered)

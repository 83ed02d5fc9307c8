"""The orders in which the steps of a `together` can reach the server.

One client's steps stay in the order in which they are written, and all others can come in any. The orders are
numbered, with the written one first, so that a failure can be run again by its number alone.
"""

from collections import Counter, deque
from collections.abc import Iterable

from .steps import ScriptError, Step, Together, Turn

MAX_ORDERS = 5_040  # those of 7 clients, which take some tens of seconds


def count_orders(script: Iterable[Step]) -> int:
    """A script's races multiply. This raises `ScriptError` past the limit."""
    orders = 1
    for step in script:
        if isinstance(step.action, Together):
            orders *= _orders_of(step.action.turns())
            if orders > MAX_ORDERS:
                raise ScriptError(
                    f"{step.where}: with this race the script has more than {MAX_ORDERS:,} orders, "
                    "which is 7 clients at once; race fewer steps, or split the script"
                )
    return orders


def take_order(race: Together, number: int) -> tuple[list[Turn], int]:
    """Return this race's part of the script's order `number`, from 0, and what is left for later races."""
    turns = list(race.turns())
    orders = _orders_of(turns)
    rest, number = divmod(number, orders)
    places: dict[str, deque[int]] = {}
    for place, turn in enumerate(turns):
        places.setdefault(turn.name, deque()).append(place)
    ordered = []
    for left in range(len(turns), 0, -1):
        for own in sorted(filter(None, places.values()), key=lambda own: own[0]):
            starting_so = orders * len(own) // left
            if number < starting_so:
                ordered.append(turns[own.popleft()])
                orders = starting_so
                break
            number -= starting_so
    return ordered, rest


def _orders_of(turns: Iterable[Turn]) -> int:
    """Counting stops once it is past the limit, since a crowd's would be a number of many pages."""
    orders, own = 1, Counter[str]()
    for count, turn in enumerate(turns, 1):
        own[turn.name] += 1
        orders = orders * count // own[turn.name]
        if orders > MAX_ORDERS:
            break
    return orders

"""A strategy is a function from the public view and a random generator to a move."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from attrs import frozen

from minepot.protocol.view import RoomView


class Move(NamedTuple):
    row: int
    col: int
    mine: bool


Odds = tuple[tuple[float | None, ...], ...]  # by row and column; None where revealed
PlainStrategy = Callable[[RoomView, Random], tuple[int, int, bool]]
OddsStrategy = Callable[[RoomView, Random, Odds | None], tuple[int, int, bool]]


@frozen
class WithOdds:
    choose: OddsStrategy | type


# A class is instantiated once for each bot, which gives it memory; its instances are then called.
Strategy = PlainStrategy | type | WithOdds


def uses_odds(strategy: OddsStrategy | type) -> WithOdds:
    """Decorate a strategy to be given the exact odds as a third argument, or None if they came too late."""
    return WithOdds(strategy)

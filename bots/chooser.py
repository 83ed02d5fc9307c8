"""A `Chooser` calls one bot's strategy, and checks what comes back."""

import inspect
import operator
from collections.abc import Callable
from random import Random
from types import CodeType, MappingProxyType
from typing import Any

from minepot.engine.cells import cell_name
from minepot.protocol.view import RoomView

from .failures import BadMove, Misuse, board_note
from .strategy import Move, Odds, Strategy, WithOdds


class Chooser:
    def __init__(self, strategy: Strategy) -> None:
        self.wants_odds = isinstance(strategy, WithOdds)
        self._function: Any = strategy.choose if isinstance(strategy, WithOdds) else strategy

    def choose(self, view: RoomView, rng: Random, odds: Odds | None) -> Move:
        """Return the move, or raise the strategy's error, `Misuse` or `BadMove`, with the board as a note."""
        try:
            return checked_move(self._ask(ReadOnlyView(view), rng, odds), view)
        except (Exception, SystemExit) as error:
            error.add_note(board_note(view))
            raise

    def _ask(self, view: RoomView, rng: Random, odds: Odds | None) -> object:
        if isinstance(self._function, type):
            self._function = _invoke(self._function, (), "a strategy's class is made without arguments")
        if self.wants_odds:
            rule = "with @uses_odds, a strategy takes (view, rng, odds)"
            answer = _invoke(self._function, (view, rng, odds), rule)
        else:
            rule = "a strategy takes (view, rng), and odds only with @uses_odds"
            answer = _invoke(self._function, (view, rng), rule)
        if inspect.iscoroutine(answer):
            answer.close()
            raise Misuse("a strategy is a plain def, not an async def", _definition(self._function))
        return answer


class ReadOnlyView(RoomView):
    """This view always shows what `view` does. It refuses a change, which would spoil the bot's picks."""

    def __init__(self, view: RoomView) -> None:
        object.__setattr__(self, "__dict__", vars(view))

    def __setattr__(self, name: str, value: object) -> None:
        raise Misuse(f"a strategy must not change the view, and this sets view.{name}")

    def __delattr__(self, name: str) -> None:
        raise Misuse(f"a strategy must not change the view, and this deletes view.{name}")

    @property
    def tallies(self) -> Any:  # type: ignore[override]
        return MappingProxyType(vars(self)["tallies"])

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is an ordinary view, which a strategy may change as it likes."""
        return RoomView, (), {**vars(self), "tallies": dict(self.tallies)}


def checked_move(answer: Any, view: RoomView) -> Move:
    try:
        row, col, mine = answer
        move = Move(operator.index(row), operator.index(col), {True: True, False: False}[mine])
    except (TypeError, ValueError, KeyError):
        raise BadMove(f"it returned {answer!r:.60}, not (row, col, True or False)") from None
    if view.is_hidden(move.row, move.col):
        return move
    if 0 <= move.row < len(view.board) and 0 <= move.col < len(view.board[0]):
        raise BadMove(f"it picked {cell_name(move.row, move.col)}, which is revealed")
    raise BadMove("it picked a cell off the board")


def _invoke(function: Callable[..., object], arguments: tuple[object, ...], rule: str) -> object:
    try:
        return function(*arguments)
    except TypeError as error:
        if _accepts(function, arguments):
            raise
        raise Misuse(f"{rule}: {error}", _definition(function)) from None


def _accepts(function: Callable[..., object], arguments: tuple[object, ...]) -> bool:
    try:
        inspect.signature(inspect.unwrap(function)).bind(*arguments)
    except TypeError:
        return False
    except ValueError:  # written in C, with no signature to ask
        pass
    return True


def _definition(function: Any) -> CodeType | None:
    function = inspect.unwrap(function)
    if isinstance(function, type):
        function = inspect.getattr_static(function, "__init__")
    elif callable(function) and not inspect.isroutine(function):
        function = function.__call__
    return getattr(function, "__code__", None)

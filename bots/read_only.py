"""The view as a strategy gets it."""

from types import MappingProxyType
from typing import Any

from minepot.protocol.view import RoomView

from .failures import Misuse


class ReadOnlyView(RoomView):
    """Always shows what `view` does. A change would spoil the bot's own picks, so it is refused."""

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

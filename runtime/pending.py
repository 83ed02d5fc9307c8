"""An action that is to happen later, for the clocks that keep their own timers."""

from collections.abc import Callable


class PendingAction:
    """It lets go of its action once fired or cancelled, so it is never part of a cycle for long."""

    __slots__ = ("action",)

    def __init__(self, action: Callable[[], object]) -> None:
        self.action: Callable[[], object] | None = action

    def active(self) -> bool:
        return self.action is not None

    def cancel(self) -> None:
        self.action = None

    def fire(self) -> None:
        action, self.action = self.action, None
        if action:
            action()

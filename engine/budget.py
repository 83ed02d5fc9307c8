"""A budget limits work, by the clock or in counted steps, and memory. The engine reads no other clock."""

from math import inf
from time import perf_counter

from .errors import OverBudgetError

MAX_HELD_BYTES = 100_000_000

_STEPS_BETWEEN_CHECKS = 1_000
_USABLE_FRACTION = 0.9  # giving up takes time too, as the tables built so far are freed


class Budget:
    """Work calls `spend` before each small piece of it. A step is about one turn of an inner loop."""

    def __init__(self, seconds: float | None = None, steps: int | None = None) -> None:
        self._seconds = seconds
        self._deadline = None if seconds is None else perf_counter() + seconds * _USABLE_FRACTION
        self._max_steps = inf if steps is None else steps
        self._next_check = 0.0
        self._held_bytes = 0
        self.spent = 0

    def spend(self, steps: int) -> None:
        self.spent += steps
        if self.spent > self._next_check:
            if self.spent > self._max_steps:
                raise OverBudgetError(f"this position needs more than {self._max_steps:,} steps")
            if self._deadline is not None and perf_counter() >= self._deadline:
                raise OverBudgetError(f"this position needs more than {self._seconds:g} s")
            self._next_check = min(self.spent + _STEPS_BETWEEN_CHECKS, self._max_steps)

    def portion(self, steps: int) -> "Budget":
        """Make a budget with the same deadline and its own steps, for an attempt that may be given up."""
        portion = Budget(self._seconds, steps)
        portion._deadline = self._deadline
        return portion

    def hold(self, estimated_bytes: int) -> None:
        """Account for memory that stays in use until the work is done."""
        self._held_bytes += estimated_bytes
        if self._held_bytes > MAX_HELD_BYTES:
            raise OverBudgetError(f"this position needs more than {MAX_HELD_BYTES // 10**6} MB of memory")

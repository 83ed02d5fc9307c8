"""Each of the engine's refusals has a type of its own, so that an interface can translate it."""


class BadBoardError(ValueError):
    """The text is not a board: ragged rows, a stray character, or a size out of range."""


class ImpossiblePositionError(ValueError):
    """No layout of mines fits the numbers, the flags and the mine total."""

    def __init__(self, message: str, cell: tuple[int, int] | None = None) -> None:
        super().__init__(message)
        self.cell = cell
        """This is the row and column of a number that cannot be met, or None if the total is at fault."""


class OverBudgetError(TimeoutError):
    """The work needs more time, steps or memory than it is allowed."""


class BadLevelError(ValueError):
    """A board's size or mine count is out of range."""


class NoGuessError(ValueError):
    """The mines are too dense for a board that logic alone clears."""

"""All that an unfinished solo game needs in order to go on, in plain values that JSON can hold."""

from math import inf

from attrs import field, frozen
from attrs.validators import deep_iterable, ge, instance_of, lt, optional

from .layout import SAFE

_ROWS = deep_iterable(instance_of(str), instance_of(list))


@frozen(kw_only=True)
class SavedGame:
    layout: list[str] = field(validator=_ROWS)
    visible: list[str] = field(validator=_ROWS)
    seconds: float = field(validator=[ge(0.0), lt(inf)])
    clicks: int = field(validator=[instance_of(int), ge(0)])
    start: int | None = field(validator=optional(instance_of(int)))  # counted along the rows
    no_guess: bool = field(validator=instance_of(bool))
    flags_win: bool = field(validator=instance_of(bool))
    assisted: bool = field(validator=instance_of(bool))
    practice: bool = field(validator=instance_of(bool))

    def __attrs_post_init__(self) -> None:
        cells = "".join(self.layout)
        if self.start is not None and not (0 <= self.start < len(cells) and cells[self.start] == SAFE):
            raise ValueError("the saved game's start is not a safe cell")

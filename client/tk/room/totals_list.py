"""This list shows the evening's or the season's totals."""

import tkinter as tk
from collections.abc import Callable

from minepot.protocol.events import TotalsRow

from ...language import _, ngettext
from ...wording import points
from ..widgets.row_list import Row, RowButton, RowList

_ROWS_IN_SIGHT = 6


class TotalsList(RowList[TotalsRow]):
    """`when_pointed_at` gives the buttons for the row under the pointer or the keyboard."""

    def __init__(self, parent: tk.Misc, when_pointed_at: Callable[[Row, TotalsRow], list[RowButton]]) -> None:
        super().__init__(parent, 36, self._draw_total)
        self._when_pointed_at = when_pointed_at
        self.canvas.configure(height=_ROWS_IN_SIGHT * self.row_height)

    def show_table(self, rows: list[TotalsRow] | None) -> None:
        self.show(rows or ())
        self.say_if_empty(_("Looking…") if rows is None else _("Nobody has finished a match yet."))

    def _draw_total(self, row: Row, total: TotalsRow) -> None:
        look, px, palette = row.look, row.look.px, row.look.palette
        if row.hovered:
            row.shade(palette.raised)
        buttons = self._when_pointed_at(row, total) if row.hovered else []
        row.text(
            px(20),
            str(total.rank),
            look.strong,
            palette.accent if total.rank == 1 else palette.muted,
            anchor="center",
        )
        right = row.width - px(10)
        right -= max(
            row.text(right, points(total.points), look.strong, palette.text, anchor="e"), px(36)
        ) + px(12)
        matches = ngettext("{count} match", "{count} matches", total.matches)
        record = f"{matches} · {ngettext('{count} win', '{count} wins', total.wins)}"
        right -= row.text(right, record, look.small, palette.muted, anchor="e")
        row.name(px(42), total.name, palette.text, buttons, until=right - px(6))

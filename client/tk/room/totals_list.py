"""This list shows the evening's or the season's totals."""

import tkinter as tk
from collections.abc import Callable

from minepot.protocol.events import TotalsRow

from ...language import _, ngettext
from ...wording import name_of, points
from ..look.look import look_of
from ..widgets.controls import change
from ..widgets.row_list import Row, RowButton, RowList

_AROUND_THE_LIST = 324  # the height of the toolbar, the rest of the dialog and the footer
_MOST_ROWS_IN_SIGHT = 14


class TotalsList(RowList[TotalsRow]):
    """`when_pointed_at` gives the buttons for the row under the pointer or the keyboard."""

    def __init__(self, parent: tk.Misc, when_pointed_at: Callable[[Row, TotalsRow], list[RowButton]]) -> None:
        super().__init__(parent, 36, self._draw_total)
        self._when_pointed_at = when_pointed_at

    def show_table(self, rows: list[TotalsRow] | None) -> None:
        spare = self.winfo_toplevel().winfo_height() - look_of(self).px(_AROUND_THE_LIST)
        change(self.canvas, height=min(spare, _MOST_ROWS_IN_SIGHT * self.row_height))
        self.show(rows or ())
        self.say_if_empty(_("Looking…") if rows is None else _("Nobody has finished a match yet."))

    def _draw_total(self, row: Row, total: TotalsRow) -> None:
        look, px, palette = row.look, row.look.px, row.look.palette
        if row.hovered:
            row.shade(palette.raised)
        buttons = self._when_pointed_at(row, total) if row.hovered else []
        ink = palette.accent if total.rank == 1 else palette.muted
        row.text(px(20), str(total.rank), look.strong, ink, anchor="center")
        right = row.width - px(10)
        points_width = row.text(right, points(total.points), look.strong, palette.text, anchor="e")
        right -= max(points_width, px(36)) + px(12)
        matches = ngettext("{count} match", "{count} matches", total.matches)
        record = f"{matches} · {ngettext('{count} win', '{count} wins', total.wins)}"
        right -= row.text(right, record, look.small, palette.muted, anchor="e")
        row.name(px(42), name_of(total), palette.text, buttons, until=right - px(6))

"""The Totals dialog shows the evening's and the season's tables, which the host can start afresh."""

from functools import partial

from attrs import evolve

from minepot.protocol.events import Player, TotalsRow
from minepot.protocol.requests import ResetTotals

from ...language import _
from ...room import commentary
from ..pages.dialogs import Dialog
from ..shell import Shell
from ..widgets.controls import Button, Choice, show
from ..widgets.row_list import Row, RowButton
from .moderation import confirm
from .person import host_buttons
from .totals_list import TotalsList
from .visit import Visit


def show_totals(visit: Visit) -> None:
    visit.session.totals.forget()  # a player may have changed their own name
    visit.shell.open_dialog(TotalsDialog, visit)


class TotalsDialog(Dialog):
    def __init__(self, shell: Shell, visit: Visit) -> None:
        super().__init__(shell, _("Totals"), width=480)
        self._visit = visit
        spans = {"evening": _("Evening"), "season": _("Season")}
        self._spans = Choice(self.body, spans, partial(setattr, visit.choices, "span"))
        self._spans.grid(sticky="ew", pady=(0, self.px(8)))
        self.list = TotalsList(self.body, self._buttons_for)
        self.list.grid(sticky="ew")
        self._reset = Button(self.panel, _("Reset Totals"), self._ask_to_reset)
        self._reset.grid(row=2, sticky="w")

    def refresh(self, now_s: float) -> None:
        session, span = self._visit.session, self._visit.choices.span
        self._spans.set(span)
        self.list.show_table(session.totals.rows(span))
        show(self._reset, session.in_full_charge)
        self.prompt = commentary.countdown(session.view, now_s)

    def _buttons_for(self, row: Row, total: TotalsRow) -> list[RowButton]:
        if total.player is None:
            return []
        player = Player(
            total.player, total.name, None, bool(total.bot), False, "player", 0, total.points, None
        )
        return host_buttons(self._visit, evolve(player, strategy=total.strategy))

    def _ask_to_reset(self) -> None:
        span = self._visit.choices.span

        def words() -> tuple[str, str, str]:
            if span == "evening":
                title = _("Start a new evening?")
                text = _("The evening's totals go back to 0. The season keeps their points.")
            else:
                title = _("Start a new season?")
                text = _("Everyone's totals go back to 0, the evening's too. This cannot be undone.")
            return title, text, _("Reset Totals")

        confirm(self._visit, words, ResetTotals(span))

"""The evening's and the season's totals are fetched when they are looked at, and again after any change."""

from collections.abc import Callable

from minepot.protocol import events
from minepot.protocol.events import Event, TotalsRow
from minepot.protocol.requests import MAX_PAGE, ListTotals, Span


class TotalsTables:
    def __init__(self, send: Callable[[ListTotals], object]) -> None:
        self._send = send
        self._arriving: dict[Span, list[TotalsRow]] = {}
        self._whole: dict[Span, list[TotalsRow]] = {}

    def rows(self, span: Span) -> list[TotalsRow] | None:
        """Return the whole table, or None while it is on its way."""
        if span not in self._arriving and span not in self._whole:
            self._arriving[span] = []
            self._send(ListTotals(span, 0, MAX_PAGE))
        return self._whole.get(span)

    def forget(self) -> None:
        self._arriving, self._whole = {}, {}

    def hear(self, event: Event) -> None:
        if isinstance(event, events.Ready | events.Standings | events.TotalsChanged):
            self.forget()
        elif isinstance(event, events.Totals):
            rows = self._arriving.get(event.span)
            if rows is None or len(rows) != event.offset:
                return  # it was asked for before a change
            rows += event.rows
            if event.rows and len(rows) < event.total:
                self._send(ListTotals(event.span, len(rows), MAX_PAGE))
            else:
                self._whole[event.span] = self._arriving.pop(event.span)

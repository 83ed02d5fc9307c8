"""The window hands a link to the user's browser, and scores to a spreadsheet."""

import threading
import webbrowser
from collections.abc import Iterator
from datetime import date

from minepot.protocol import events
from minepot.runtime.spreadsheet import spreadsheet_csv

from ...language import _
from ...room.session import News, RoomSession
from ...wording import name_of
from ..shell import Shell
from ..widgets.files import save_file


def browse(shell: Shell, link: str, if_none_opens: str) -> None:
    def open_link() -> None:
        if not webbrowser.open(link):
            shell.mailbox.post(shell.say, if_none_opens, "bad", 15)

    # Some browsers are waited for until they close.
    threading.Thread(target=open_link, name="browser", daemon=True).start()


def _rows(players: list[events.Player], evening: list[events.TotalsRow]) -> Iterator[tuple[object, ...]]:
    yield _("Nickname"), _("Rank"), _("Score"), _("Total"), _("Bot"), _("Matches"), _("Wins")
    by_id, by_name = {row.player: row for row in evening}, {row.name: row for row in evening}
    absent = dict.fromkeys(evening)
    for player in players:
        name = name_of(player) if player.strategy else player.name  # a file can hold the emoji too
        total, matches, wins = player.total, 0, 0
        if row := by_id.get(player.id) or by_name.get(player.name):
            total, matches, wins = row.points, row.matches, row.wins
            absent.pop(row, None)
        yield name, player.rank, player.score, total, int(player.bot), matches, wins
    for row in absent:
        yield row.name, "", "", row.points, int(bool(row.bot)), row.matches, row.wins


class ScoreSheet:
    """The sheet has the last match's players, and then everyone else of the evening."""

    def __init__(self, shell: Shell, session: RoomSession) -> None:
        self._shell, self._session = shell, session
        self._wanted = False  # it is saved once every page has come

    def save(self) -> None:
        session, standings = self._session, self._session.view.standings
        if standings is None:
            return
        evening, missing = session.totals.rows("evening"), session.rank_pages.next_missing(standings.total)
        self._wanted = evening is None or missing is not None
        if evening is None:
            return
        if missing:
            session.send(missing)
            return
        rows = _rows(session.rank_pages.after(standings.players, standings.total), evening)
        file_name = f"minepot-{session.view.room}-{date.today()}.csv"
        self._shell.after_idle(save_file, self._shell, spreadsheet_csv(rows), "CSV", ".csv", file_name)

    def hear(self, news: News) -> None:
        if isinstance(news, events.Welcome | events.Match):
            self._wanted = False
        elif self._wanted and isinstance(news, events.Totals | events.Players):
            self.save()

"""The window hands a link to the user's browser, and scores to a spreadsheet."""

import threading
import webbrowser
from datetime import date

from minepot.protocol.events import Player
from minepot.runtime.spreadsheet import spreadsheet_csv

from ...language import _
from ...wording import name_of
from ..shell import Shell
from ..widgets.files import save_file


def browse(shell: Shell, link: str, if_none_opens: str) -> None:
    def open_link() -> None:
        if not webbrowser.open(link):
            shell.network.mailbox.post(shell.say, if_none_opens, "bad", 15)

    # Some browsers are waited for until they close.
    threading.Thread(target=open_link, name="browser", daemon=True).start()


def save_scores(shell: Shell, players: list[Player], room: str) -> None:
    rows: list[tuple[object, ...]] = [(_("Nickname"), _("Rank"), _("Score"), _("Total"), _("Bot"))]
    for player in players:
        name = name_of(player) if player.strategy else player.name  # a file can hold the emoji too
        rows.append((name, player.rank, player.score, player.total, int(player.bot)))
    save_file(shell, spreadsheet_csv(rows), "CSV", ".csv", f"minepot-{room}-{date.today()}.csv")

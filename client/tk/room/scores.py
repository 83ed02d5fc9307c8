"""Save Scores: the last match's leaderboard, as a file that a spreadsheet opens."""

from datetime import date

from minepot.protocol.events import Player
from minepot.runtime.spreadsheet import spreadsheet_csv

from ..language import _
from ..shell import Shell
from ..widgets.files import save_file
from ..wording import name_of


def save_scores(shell: Shell, players: list[Player], room: str) -> None:
    rows: list[tuple[object, ...]] = [(_("Nickname"), _("Rank"), _("Score"), _("Total"), _("Bot"))]
    for player in players:
        name = name_of(player) if player.strategy else player.name  # a file can hold the emoji too
        rows.append((name, player.rank, player.score, player.total, int(player.bot)))
    save_file(shell, spreadsheet_csv(rows), "CSV", ".csv", f"minepot-{room}-{date.today()}.csv")

"""The window hands a review and the big screen to the user's browser, and scores to a spreadsheet."""

import threading
import webbrowser
from datetime import date

from minepot.protocol.events import Player, Review
from minepot.runtime.spreadsheet import spreadsheet_csv

from ...files.user_files import data_folder
from ...language import _
from ...web.review_page import review_page
from ...wording import name_of
from ..shell import Shell
from ..widgets.files import save_file

FILE_NAME = "review.html"


def open_review(shell: Shell, review: Review, you: int | None, room: str) -> None:
    """Save the review over the last one's file, and open it. This raises `OSError` if it cannot be saved."""
    file = (data_folder() / FILE_NAME).resolve()
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(review_page(review, you, shell.language, room=room).encode())
    shell.say(_("The review opens in your browser. It is saved as {file}.").format(file=file), seconds=8)
    browse(shell, file.as_uri(), _("No browser would open. The review is saved as {file}.").format(file=file))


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

"""Shows a review in the user's browser, with the web page's viewer."""

import threading
import webbrowser
from pathlib import Path

from minepot.protocol.events import Review

from ...files.user_files import data_folder
from ...web.review_page import review_page
from ..language import _
from ..shell import Shell

FILE_NAME = "review.html"


def open_review(shell: Shell, review: Review, you: int | None) -> None:
    """Raises OSError. Each review replaces the last one's file."""
    file = (data_folder() / FILE_NAME).resolve()
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(review_page(review, you, shell.language).encode())
    shell.say(_("The review opens in your browser. It is saved as {file}.").format(file=file), seconds=8)
    # Some browsers are waited for until they close.
    threading.Thread(target=_browse, args=(shell, file), name="browser", daemon=True).start()


def _browse(shell: Shell, file: Path) -> None:
    if not webbrowser.open(file.as_uri()):
        text = _("No browser would open. The review is saved as {file}.").format(file=file)
        shell.network.mailbox.post(shell.say, text, "bad", 15)

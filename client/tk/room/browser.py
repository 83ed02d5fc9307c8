"""What the window leaves to the user's browser: a review and the big screen."""

import threading
import webbrowser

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
    browse(shell, file.as_uri(), _("No browser would open. The review is saved as {file}.").format(file=file))


def browse(shell: Shell, link: str, if_none_opens: str) -> None:
    def open_link() -> None:
        if not webbrowser.open(link):
            shell.network.mailbox.post(shell.say, if_none_opens, "bad", 15)

    # Some browsers are waited for until they close.
    threading.Thread(target=open_link, name="browser", daemon=True).start()

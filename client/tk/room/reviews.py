"""The last match's review gives the awards, and opens in the user's browser."""

from minepot.protocol import events
from minepot.protocol.requests import GetReview
from minepot.runtime.home import data_folder
from minepot.runtime.output_files import write_output

from ...files.user_files import reporting
from ...language import _
from ...room.session import UNASKED, News, RoomSession
from ...web.review_page import review_page
from ..shell import Shell
from .exports import browse


class Reviews:
    def __init__(self, shell: Shell, session: RoomSession) -> None:
        self.awards: tuple[events.Award, ...] = ()
        self.awaited = False  # the user has asked to see it
        self._shell, self._session = shell, session

    def ask(self) -> None:
        self.awaited = True
        self._session.send(GetReview())
        self._shell.say(_("Working out the review…"))

    def hear(self, news: News) -> None:
        match news:
            case events.Welcome() | events.Match():
                self.awards, self.awaited = (), False
            case events.Standings(you=events.Player() as you) if you.score or self._session.has_called:
                # The review is too large to send to all of a crowd, so only the listed get their awards.
                if any(player.id == you.id for player in news.players):
                    self._session.send(GetReview(id=UNASKED))
            case events.Error(request=GetReview.type, id=None):
                self.awaited = False
            case events.Review() if news.match == self._session.view.match:
                self.awards = news.awards
                if self.awaited:
                    self.awaited = False
                    self._open(news)

    def _open(self, review: events.Review) -> None:
        shell, view, file = self._shell, self._session.view, (data_folder() / "review.html").resolve()
        page = review_page(review, view.you.id if view.you else None, shell.language, room=view.room)
        with reporting(shell.report_file):
            file.parent.mkdir(parents=True, exist_ok=True)
            write_output(file, page)
            saved = _("The review opens in your browser. It is saved as {file}.")
            shell.say(saved.format(file=file), seconds=8)
            no_browser = _("No browser would open. The review is saved as {file}.")
            browse(shell, file.as_uri(), no_browser.format(file=file))

"""The operator's latest notice stays on show until it is dismissed."""

from minepot.protocol import events


class Notices:
    def __init__(self) -> None:
        self.latest: events.Notice | None = None
        self.draining = False

    def hear(self, news: object) -> None:
        if isinstance(news, events.Notice):
            self.latest = news
            self.draining = news.code == "draining" if news.code else self.draining
        elif isinstance(news, events.Welcome) and (self.draining or (self.latest and self.latest.code)):
            self.latest, self.draining = None, False  # a server that still drains says so again

    def dismiss(self) -> None:
        self.latest = None

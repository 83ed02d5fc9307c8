"""The players that a broadcast leaves out are fetched a page at a time, as someone scrolls towards them."""

from collections.abc import Iterable
from math import inf

from attrs import evolve

from minepot.protocol.events import LISTED_PLAYERS, Call, Player, Players
from minepot.protocol.requests import ListPlayers, Order

PAGE = 100
LOOK_AHEAD = 20  # rows
STALE_AFTER_S = 1.0  # nobody tells us when an unlisted player changes


class PlayerPages:
    def __init__(self, order: Order) -> None:
        self._order: Order = order
        self._pages: dict[int, Players] = {}
        self._asked_at: dict[int, float] = {}

    @property
    def calls(self) -> list[Call]:
        return [call for page in self._pages.values() for call in page.calls]

    def after(self, listed: Iterable[Player], total: int) -> list[Player]:
        """Return `listed`, then everyone else fetched so far. One who has moved between pages comes once."""
        players = {player.id: player for player in listed}
        for offset in range(LISTED_PLAYERS, total, PAGE):
            if offset not in self._pages:
                break
            for player in self._pages[offset].players:
                players.setdefault(player.id, player)
        return list(players.values())[: max(total, 1)]

    def wanted(self, in_sight: range, total: int, now_s: float) -> list[ListPlayers]:
        """Return the requests that are due while these rows are on show."""
        due = [
            offset
            for offset in range(LISTED_PLAYERS, min(in_sight.stop + LOOK_AHEAD, total), PAGE)
            if offset + PAGE >= in_sight.start or offset not in self._pages
            if now_s - self._asked_at.get(offset, -inf) >= STALE_AFTER_S
        ]
        self._asked_at |= dict.fromkeys(due, now_s)
        return [ListPlayers(offset, PAGE, self._order) for offset in due]

    def next_missing(self, total: int) -> ListPlayers | None:
        """Return the request for the first page that has not come, for one who wants every player."""
        missing = (offset for offset in range(LISTED_PLAYERS, total, PAGE) if offset not in self._pages)
        return next((ListPlayers(offset, PAGE, self._order) for offset in missing), None)

    def add(self, page: Players) -> None:
        self._pages[page.offset] = page

    def new_round(self) -> None:
        self._pages = {offset: evolve(page, calls=()) for offset, page in self._pages.items()}
        self._asked_at.clear()

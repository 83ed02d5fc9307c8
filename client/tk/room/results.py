"""Game over: the whole board, and the leaderboard in a panel of its own."""

import tkinter as tk
from tkinter import ttk

from minepot.protocol.events import Player, Standings

from ..language import _
from ..look import icons
from ..look.look import look_of
from ..look.palette import MEDALS
from ..pages.page import MARGIN
from ..shell import Toast
from ..widgets.board import Board, Scene
from ..widgets.controls import Button, card, change, label
from ..widgets.row_list import Row, RowList
from ..wording import points
from .visit import Visit

_PAUSE_ON_WINNERS_S = 3


class Results(ttk.Frame):
    def __init__(self, parent: tk.Misc, visit: Visit) -> None:
        super().__init__(parent, style="Stage.TFrame")
        self._visit, self._session = visit, visit.session
        self._standings: Standings | None = None
        self._shown_at = 0.0
        px = look_of(parent).px
        panel = card(self, 20)
        panel.pack(side="right", fill="y", padx=(px(MARGIN), 0))
        panel.columnconfigure(0, minsize=px(330))
        panel.rowconfigure(2, weight=1)
        trophy = look_of(parent).icon(icons.trophy, MEDALS[1], 30)
        self._verdict = label(panel, style="Figure", image=trophy, compound="left")
        self._verdict.grid()
        self._reason = label(panel, style="Muted")
        self._reason.grid()
        self.list = RowList(panel, 44, self._draw)
        self.list.grid(sticky="nsew", pady=px(14))
        Button(panel, _("Back to Lobby"), self._dismiss, style="Accent").grid(sticky="ew", ipady=px(4))
        self.board = Board(self, {})
        self.board.pack(fill="both", expand=True)

    def refresh(self, now_s: float) -> Toast | None:
        session, standings = self._session, self._session.view.standings
        assert standings
        if standings is not self._standings:
            self._standings, self._shown_at, self.list.touched = standings, now_s, False
            self.list.scroll_to(0)
        you = standings.you
        players = session.rank_pages.after(standings.players, standings.total)
        self.list.show([(player, you is not None and player.id == you.id) for player in players])
        for request in session.rank_pages.wanted(self.list.in_sight, standings.total, now_s):
            session.send(request)
        if you and not self.list.touched and now_s - self._shown_at > _PAUSE_ON_WINNERS_S:
            self._glide_to(you, standings)
        self.board.show(Scene(standings.board))
        change(self._verdict, text=f" {_verdict(standings)}")
        reasons = {
            "cleared": _("Every cell is revealed."),
            "time": _("Time is up."),
            "stopped": _("The host stopped the match."),
        }
        change(self._reason, text=reasons[standings.reason])
        return None

    def _glide_to(self, you: Player, standings: Standings) -> None:
        """Scroll by itself until your row is in sight, if it is among the best hundred."""
        index = next((i for i, player in enumerate(standings.players) if player.id == you.id), 0)
        to_go = (index + 1) * self.list.row_height - self.list.top - self.list.canvas.winfo_height()
        if to_go > 0:
            self.list.scroll_to(self.list.top + to_go // 4 + 1)

    def _draw(self, row: Row, item: tuple[Player, bool]) -> None:
        (player, you), look = item, row.look
        px, palette, right = look.px, look.palette, row.width - look.px(12)
        if you:
            row.shade(palette.raised)
        if player.rank in MEDALS:
            row.icon(px(26), icons.medal(player.rank), palette.text, 32)
        else:
            row.text(px(26), str(player.rank), look.strong, palette.muted, anchor="center")
        score_width = row.text(right, points(player.score), look.heading, palette.text, anchor="e")
        until = right - score_width - px(34)
        name_width = row.text(
            px(54), player.name, look.strong, palette.accent if you else palette.text, until=until
        )
        if player.bot:
            row.icon(px(68) + name_width, icons.robot, palette.muted, 15)

    def _dismiss(self) -> None:
        self._visit.results_dismissed = True


def _verdict(standings: Standings) -> str:
    if standings.you is None:
        return _("Game over")
    if standings.you.rank == 1:
        shared = any(player.rank == 1 for player in standings.players[1:2])
        return _("You share first place") if shared else _("You win!")
    return _("Rank {rank} of {total}").format(rank=standings.you.rank, total=standings.total)

"""The results show the whole board, and the leaderboard in a panel of its own."""

import tkinter as tk
from functools import partial
from tkinter import ttk

from minepot.engine.solo import Cell
from minepot.protocol.events import Player, Standings
from minepot.protocol.requests import Start

from ...language import _
from ...room import commentary
from ...room.story import OwnRound, Record
from ...wording import Toast, name_of, points, signed, total_if_it_differs
from ..look import icons
from ..look.look import look_of
from ..look.palette import MEDALS
from ..look.tiles import Mark
from ..pages.page import MARGIN
from ..widgets.board import Board, Scene
from ..widgets.controls import Button, Choice, card, change, label, paragraph, show, wrappable
from ..widgets.row_list import Row, RowList
from .person import host_buttons
from .players import LOWER, UPPER
from .totals import show_totals
from .visit import Visit

_PAUSE_ON_WINNERS_S = 3


class Results(ttk.Frame):
    def __init__(self, parent: tk.Misc, visit: Visit) -> None:
        super().__init__(parent, style="Stage.TFrame")
        self._visit, self._session = visit, visit.session
        self._look = look_of(parent)
        self._standings: Standings | None = None
        self._medals = MEDALS
        self._shown_at = 0.0
        self._tab = "ranks"
        self._panel().pack(side="right", fill="y", padx=(self._look.px(MARGIN), 0))
        self.board = Board(self, {})
        self.board.pack(fill="both", expand=True)
        for key in ("Return", "KP_Enter"):
            self.board.bind_key(key, lambda: self._main_button().invoke())
        self.first_focus = self.board.canvas  # not a button, which a late Space would press

    def refresh(self, now_s: float) -> Toast | None:
        session, standings = self._session, self._session.view.standings
        assert standings
        if standings is not self._standings:
            self._standings, self._shown_at, self._tab = standings, now_s, "ranks"
            self.list.rewind()
            self.rounds.rewind()
            self._show_verdict(standings)
        self._show_ranks(standings, now_s)
        rounds: list[OwnRound | int] = list(session.story.rounds)
        if standings.you and (unseen := session.story.unseen_points(standings.you)):
            rounds.append(unseen)
        self.rounds.show(rounds)
        show(self._tabs, bool(rounds))
        won = commentary.awards_won(self._visit.reviews.awards, standings.you) if standings.you else ""
        change(self._awards, text=won)
        show(self._awards, bool(won))
        self._tabs.set(self._tab)
        show(self.list, self._tab == "ranks")
        show(self.rounds, self._tab == "rounds")
        self.board.show(Scene(standings.board, marks=self._own_calls()))
        show(self._rematch, session.in_charge)
        show(self._save, session.in_charge)
        for button in (self._back, self._totals, self._review):
            show(button, self._visit.state != "room closed")
        self._review.enable(session.online and not self._visit.reviews.awaited)
        show(self._leave, self._visit.state == "room closed")
        return commentary.countdown(session.view, now_s)

    def _panel(self) -> ttk.Frame:
        panel, px = card(self, 16), self._look.px
        panel.columnconfigure(0, minsize=px(338))
        panel.rowconfigure(4, weight=1)
        self._verdict = label(panel, style="Figure", compound="left")
        self._verdict.grid()
        self._reason = paragraph(panel)
        self._awards = paragraph(panel, style="Notice")
        for line in (self._reason, self._awards):
            line.configure(anchor="center", justify="center")
            line.grid(sticky="ew")
        self._tabs = Choice(panel, {"ranks": _("Leaderboard"), "rounds": _("Your rounds")}, self._choose_tab)
        self._tabs.grid(sticky="ew", pady=(px(10), 0))
        self.list = RowList(panel, 48, self._draw_player)
        self.rounds = RowList(panel, 32, self._draw_round)
        for rows in (self.list, self.rounds):
            rows.grid(row=4, sticky="nsew", pady=px(10))
        self._buttons(panel).grid(row=5, sticky="ew")
        return panel

    def _buttons(self, parent: ttk.Frame) -> ttk.Frame:
        column, px = ttk.Frame(parent), self._look.px
        column.columnconfigure(0, weight=1)
        self._rematch = Button(
            column, _("Rematch"), lambda: self._session.send(Start()), icons.play, "Accent"
        )
        self._rematch.guarded().grid(row=0, sticky="ew", ipady=px(4), pady=(0, px(6)))
        self._save = Button(column, _("Save Scores"), self._visit.scores.save)
        self._save.guarded().grid(
            row=0, column=1, columnspan=2, sticky="nsew", padx=(px(6), 0), pady=(0, px(6))
        )
        self._back = Button(column, _("Back to Lobby"), self._visit.toggle_results)
        self._leave = Button(column, _("Leave"), self._visit.shell.go_home)
        for button in (self._back, self._leave):
            button.guarded().grid(row=1, column=0, sticky="ew")
        self._review = Button(column, _("Review"), self._visit.reviews.ask, icons.bulb)
        self._totals = Button(column, _("Totals"), partial(show_totals, self._visit))
        for place, button in enumerate((self._totals, self._review), 1):
            button.guarded().grid(row=1, column=place, sticky="nsew", padx=(px(6), 0))
        return column

    def _main_button(self) -> Button:
        if self._visit.state == "room closed":
            return self._leave
        return self._rematch if self._session.in_charge else self._back

    def _choose_tab(self, tab: str) -> None:
        self._tab = tab

    def _show_verdict(self, standings: Standings) -> None:
        self._medals = MEDALS if commentary.was_scored(standings) else {}
        medal = self._medals.get(standings.you.rank or 0) if standings.you else None
        trophy = self._look.icon(icons.trophy, medal, 30) if medal else ""
        self._verdict.configure(text=f" {commentary.verdict(standings)}", image=trophy)
        by_time = (
            _("Time decided between equal scores.") if commentary.ranked_by_time(standings.players) else ""
        )
        self._reason.configure(text=wrappable(f"{commentary.ending(standings)} {by_time}".strip()))

    def _show_ranks(self, standings: Standings, now_s: float) -> None:
        session, you = self._session, standings.you
        players = session.rank_pages.after(standings.players, standings.total)
        your_id = you.id if you else None
        timed, record_of = commentary.ranked_by_time(players), session.story.record_of
        self.list.show([(each, each.id == your_id, record_of(each), each.id in timed) for each in players])
        for request in session.rank_pages.wanted(self.list.in_sight, standings.total, now_s):
            session.send(request)
        if you and not self.list.touched and now_s - self._shown_at > _PAUSE_ON_WINNERS_S:
            self._glide_to(you, standings)

    def _own_calls(self) -> dict[Cell, Mark]:
        rounds = self._session.story.rounds
        return {(own.pick.row, own.pick.col): "right" if own.right else "wrong" for own in rounds if own.pick}

    def _glide_to(self, you: Player, standings: Standings) -> None:
        """Scroll by itself until your row is in sight, if it is among the best hundred."""
        index = next((i for i, player in enumerate(standings.players) if player.id == you.id), 0)
        to_go = (index + 1) * self.list.row_height - self.list.top - self.list.canvas.winfo_height()
        laid_out = self.list.canvas.winfo_height() >= self.list.row_height
        if laid_out and to_go > 0:
            self.list.scroll_to(self.list.top + to_go // 4 + 1)

    def _draw_player(self, row: Row, item: tuple[Player, bool, Record | None, bool]) -> None:
        (player, you, record, ranked_by_time), look = item, row.look
        px, palette, right = look.px, look.palette, row.width - look.px(12)
        if you:
            row.shade(palette.raised)
        if player.rank in self._medals:
            row.icon(px(26), icons.medal(player.rank), palette.text, 32)
        else:
            row.text(px(26), str(player.rank), look.strong, palette.muted, anchor="center")
        total = total_if_it_differs(player)
        dy = UPPER if total else 0
        score_width = row.text(right, points(player.score), look.heading, palette.text, dy=dy, anchor="e")
        if total:
            row.text(right, total, look.small, palette.muted, dy=LOWER + 2, anchor="e")
        details = []
        if ranked_by_time:
            details.append(_("{seconds} s").format(seconds=f"{(player.time_ms or 0) / 1000:.2f}"))
        if record:
            details.append(_("{right} right · {wrong} wrong").format(right=record.right, wrong=record.wrong))
        if player.first_round:
            details.append(_("From round {round}").format(round=player.first_round))
        dy, ink = UPPER if details else 0, palette.accent if you else palette.text
        buttons = host_buttons(self._visit, player) if row.hovered else []
        end = row.name(px(54), name_of(player), ink, buttons, dy=dy, until=right - score_width - px(34))
        if player.bot:
            row.icon(end + px(14), icons.robot, palette.muted, 15, dy)
        if details:
            row.text(px(54), " · ".join(details), look.small, palette.muted, dy=LOWER, until=right - px(50))

    def _draw_round(self, row: Row, own: OwnRound | int) -> None:
        """A plain number is the points from rounds that the window did not see."""
        look, px, palette = row.look, row.look.px, row.look.palette
        if isinstance(own, int):
            row.text(px(10), _("While you were away"), look.body, palette.muted)
        else:
            row.text(px(10), _("Round {round}").format(round=own.number), look.body, palette.muted)
            row.text(
                px(110), commentary.own_call(own), look.body, palette.text if own.pick else palette.muted
            )
        gain = own if isinstance(own, int) else own.points
        colour = palette.good if gain > 0 else palette.bad if gain else palette.muted
        row.text(row.width - px(12), signed(gain), look.strong, colour, anchor="e")

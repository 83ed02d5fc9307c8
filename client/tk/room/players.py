"""The player list, and the host's controls beneath it."""

import tkinter as tk
from functools import partial
from tkinter import ttk
from typing import NamedTuple

from minepot.bots.builtin import STRATEGIES
from minepot.protocol.events import Player
from minepot.protocol.names import MAX_NICKNAME
from minepot.protocol.requests import Kick, Request, Stop

from ..language import _
from ..look import icons
from ..look.look import look_of
from ..look.palette import GREEN, RED, WHITE, Palette
from ..pages.dialogs import Message
from ..shell import Shell
from ..widgets.controls import Button, Choice, TextBox, change, label, show
from ..widgets.row_list import Row, RowList
from ..wording import displayable, points, strategy_name
from .visit import Visit

_UPPER, _LOWER = -9, 10  # a row's two lines


class Entry(NamedTuple):
    player: Player
    you: bool
    host: bool
    call: bool | None  # whether they called a mine
    can_rename: bool
    can_kick: bool


class Players(ttk.Frame):
    def __init__(self, parent: tk.Misc, shell: Shell, visit: Visit) -> None:
        self._shell, self._visit, self._session = shell, visit, visit.session
        px = look_of(parent).px
        super().__init__(parent, style="Card.TFrame", padding=(px(10), px(12), px(4), px(12)))
        self.columnconfigure(0, weight=1)
        self.rowconfigure(1, weight=1)
        self._heading = label(self, style="Strong")
        self._heading.grid(sticky="w", padx=px(8))
        label(self, _("Score / total"), "Small").grid(row=0, column=1, padx=px(18))
        self.list = RowList(self, 50, self._draw)
        self.list.grid(columnspan=2, sticky="nsew", pady=(px(6), 0))
        self.name_editor = TextBox(self.list, limit=MAX_NICKNAME)
        self.name_editor.on_enter(self._finish_renaming)
        self._controls = self._host_controls()
        self._controls.grid(columnspan=2, sticky="ew", padx=(px(2), px(8)), pady=(px(8), 0))

    def refresh(self, now_s: float) -> None:
        session, view = self._session, self._session.view
        in_lobby, in_charge = view.phase == "lobby", view.is_host and session.online
        calls = {player: mine for player, _row, _col, mine in (*session.list_pages.calls, *view.calls)}
        you = view.you.id if view.you else None
        if view.pick and you is not None:
            calls[you] = view.pick.mine
        self.list.show(
            [
                Entry(
                    player,
                    you=player.id == you,
                    host=player.id == view.host,
                    call=calls.get(player.id),
                    can_rename=player.id == you and in_lobby,
                    can_kick=player.id != you and in_charge,
                )
                for player in session.players
            ]
        )
        for request in session.list_pages.wanted(self.list.in_sight, view.total, now_s):
            session.send(request)
        if not in_lobby or self.list.top:
            self.stop_renaming()
        change(self._heading, text=_("In the room: {count}").format(count=f"{view.total:,}"))
        show(self._controls, in_charge)
        show(self._stop, not in_lobby)
        self._strategies.set(self._visit.strategy)

    def stop_renaming(self) -> None:
        if self.name_editor.winfo_manager():
            self.name_editor.place_forget()
            self.list.canvas.focus_set()

    def _host_controls(self) -> ttk.Frame:
        controls, visit, gap = ttk.Frame(self), self._visit, look_of(self).px(6)
        controls.columnconfigure(0, weight=1)
        captions = {name: strategy_name(name) for name in STRATEGIES}
        self._strategies = Choice(controls, captions, lambda name: setattr(visit, "strategy", name))
        self._strategies.grid(columnspan=2, sticky="ew", pady=(0, gap))
        Button(controls, _("Add Bot"), visit.add_bot, icons.robot).grid(sticky="ew")
        self._stop = Button(controls, _("Stop Game"), self._ask_to_stop, icons.stop)
        self._stop.grid(row=1, column=1, padx=(gap, 0))
        return controls

    def _draw(self, row: Row, entry: Entry) -> None:
        player, look = entry.player, row.look
        px, palette, right = look.px, look.palette, row.width - look.px(8)
        if entry.you:
            row.shade(palette.raised)
        self._draw_badge(row, entry)
        ink = palette.text if player.connected else palette.muted
        score_width = row.text(right, points(player.score), look.strong, ink, dy=_UPPER, anchor="e")
        total_width = row.text(right, points(player.total), look.small, palette.muted, dy=_LOWER, anchor="e")
        until = right - score_width - px(30)
        name_width = row.text(px(46), player.name, look.strong, ink, dy=_UPPER, until=until)
        if entry.can_rename:
            row.button(px(60) + name_width, icons.pencil, self._start_renaming, _UPPER)
        elif entry.can_kick and row.hovered:
            row.button(px(60) + name_width, icons.cross, partial(self._ask_to_kick, player), _UPPER)
        x, until = px(46), right - total_width - px(4)
        for text, colour in _details(entry, palette):
            if x < until - px(24):
                x += row.text(x, text, look.small, colour, dy=_LOWER, until=until) + px(7)

    def _draw_badge(self, row: Row, entry: Entry) -> None:
        """Their call if we may see it, or else what they are. A full dot is online, a ring offline."""
        px, palette = row.look.px, row.look.palette
        if entry.call is None:
            row.icon(px(23), icons.dot, palette.line, 32)
            row.icon(px(23), icons.robot if entry.player.bot else icons.person, palette.muted)
        else:
            row.icon(px(23), icons.dot, RED if entry.call else GREEN, 32)
            row.icon(px(23), icons.mine if entry.call else icons.tick, WHITE, 20)
        row.icon(px(35), icons.dot, palette.raised if entry.you else palette.surface, 13, dy=11)
        status = (icons.dot, palette.good) if entry.player.connected else (icons.ring, palette.bad)
        row.icon(px(35), *status, 9, dy=11)

    def _start_renaming(self) -> None:
        px, you = look_of(self).px, self._session.view.you
        self.list.scroll_to(0)
        self.name_editor.set(you.name if you else "")
        self.name_editor.place(
            x=px(42), y=self.list.row_height // 2, anchor="w", width=px(190), height=px(40)
        )
        self.name_editor.select_range(0, "end")
        self.name_editor.focus_set()

    def _finish_renaming(self) -> None:
        self._visit.rename(self.name_editor.get())
        self.stop_renaming()

    def _ask_to_kick(self, player: Player) -> None:
        def make(shell: Shell) -> Message:
            title = _("Remove {name}?").format(name=displayable(player.name))
            action = (_("Kick"), partial(self._confirmed, Kick(player.id)))
            return Message(shell, title, _("They lose their seat in this room."), action)

        self._shell.open_dialog(make)

    def _ask_to_stop(self) -> None:
        def make(shell: Shell) -> Message:
            action = (_("Stop Game"), partial(self._confirmed, Stop()))
            return Message(
                shell, _("Stop the match?"), _("It ends for everyone, with the scores so far."), action
            )

        self._shell.open_dialog(make)

    def _confirmed(self, request: Request) -> None:
        self._session.send(request)
        self._shell.close_dialog()


def _details(entry: Entry, palette: Palette) -> list[tuple[str, str]]:
    """The tags, then the address, each with its colour."""
    player = entry.player
    details = [
        (not player.connected, _("Offline"), palette.bad),
        (entry.host, _("Host"), palette.accent),
        (player.bot, _("Bot"), palette.muted),
        (player.role == "waiting", _("Waiting for next game"), palette.accent),
        (player.role == "spectator", _("Watching"), palette.accent),
        (player.address is not None, player.address or "", palette.muted),
    ]
    return [(text, colour) for applies, text, colour in details if applies]

"""The sidebar lists the players, with the switches and the host's controls beneath."""

import tkinter as tk
from functools import partial
from tkinter import ttk
from typing import NamedTuple

from minepot.bots.builtin import STRATEGIES
from minepot.engine import cell_name
from minepot.protocol.events import Call, Player
from minepot.protocol.names import MAX_NICKNAME
from minepot.protocol.requests import AddBot, Pause

from ...language import _
from ...room.rivals import awaited, known_calls, live_ranks
from ...wording import access_tags, name_of, points, signed, strategy_name, total_if_it_differs
from ..look import icons
from ..look.look import look_of
from ..look.palette import GREEN, RED, WHITE, Palette
from ..widgets.controls import Button, Choice, Switch, TextBox, change, label, show
from ..widgets.row_list import Row, RowButton, RowList
from .moderation import ask_to_stop
from .person import ask_to_merge, host_buttons
from .visit import Visit

UPPER, LOWER = -9, 10  # a row's two lines


class Entry(NamedTuple):
    player: Player
    you: bool
    host: bool
    stands_in: bool
    call: Call | None
    awaited: bool
    rank: int | None
    delta: int | None  # from the last round
    in_lobby: bool
    rights: tuple[bool, bool]  # the viewer's, on which the buttons depend


class Players(ttk.Frame):
    def __init__(self, parent: tk.Misc, visit: Visit) -> None:
        self._visit, self._session = visit, visit.session
        self._px = px = look_of(parent).px
        super().__init__(parent, style="Card.TFrame", padding=(px(10), px(12), px(4), px(12)))
        self.grid_propagate(False)
        self.columnconfigure(0, weight=1)
        self.rowconfigure(2, weight=1)
        self._heading = label(self, style="Strong")
        self._heading.grid(sticky="w", padx=px(8))
        label(self, _("Score"), "Small").grid(row=0, column=1, padx=px(18))
        self._access = label(self, style="Tag")
        self._access.grid(columnspan=2, sticky="w", padx=px(8))
        self.list = RowList(self, 50, self._draw, key=lambda entry: entry.player.id)
        self.list.grid(columnspan=2, sticky="nsew", pady=(px(6), 0))
        self.name_editor = TextBox(self.list, limit=MAX_NICKNAME)
        self.name_editor.on_enter(self._finish_renaming)
        self._switches().grid(columnspan=2, sticky="ew", padx=(px(2), px(8)), pady=(px(4), 0))
        self._bots = self._bot_controls()
        self._match_controls = self._pause_and_stop()
        for controls in (self._bots, self._match_controls):
            controls.grid(columnspan=2, sticky="ew", padx=(px(2), px(8)), pady=(px(4), 0))

    def refresh(self, now_s: float) -> None:
        session, view = self._session, self._session.view
        in_lobby = view.phase == "lobby"
        self.list.show(self._entries())
        for request in session.list_pages.wanted(self.list.in_sight, view.total, now_s):
            session.send(request)
        if not in_lobby or self.list.top:
            self.stop_renaming()
        change(self._heading, text=_("In the room: {count}").format(count=f"{view.total:,}"))
        tags = access_tags(view.access)
        change(self._access, text=tags)
        show(self._access, bool(tags))
        show(self._last_round, not in_lobby)
        self._last_round.set(self._visit.choices.last_round)
        self._alerts.set(self._visit.shell.preferences.current.alerts)
        show(self._bots, session.in_charge)
        show(self._match_controls, session.in_charge and not in_lobby)
        self._pause.enable(view.pause is None and not self._visit.notices.draining)
        self._strategies.set(self._visit.choices.strategy)

    def stop_renaming(self) -> None:
        if self.name_editor.winfo_manager():
            self.name_editor.place_forget()
            self.list.canvas.focus_set()

    def _entries(self) -> list[Entry]:
        session, view = self._session, self._session.view
        in_lobby, players = view.phase == "lobby", session.players
        if session.in_full_charge:
            listed = {player.id for player in players}
            players += [player for player in self._visit.kicks.removed if player.id not in listed]
        you = view.you.id if view.you else None
        calls, ranks = known_calls(view, session.list_pages.calls), live_ranks(view, session.leaders)
        # Beside one of this round's calls, the last round's points would read as its result.
        deltas = session.story.deltas if view.phase == "picking" and not calls else {}
        undecided = awaited(view)
        awaited_ids = {player.id for player in undecided.named} if undecided else set()
        return [
            Entry(
                player,
                you=player.id == you,
                host=player.id == view.host or bool(player.owner),
                stands_in=player.id == view.host and view.host_stands_in,
                call=None if in_lobby else calls.get(player.id),
                awaited=player.id in awaited_ids,
                rank=ranks.get(player.id),
                delta=deltas.get(player.id),
                in_lobby=in_lobby,
                rights=(session.in_charge, session.in_full_charge),
            )
            for player in players
        ]

    def _switches(self) -> ttk.Frame:
        row, preferences = ttk.Frame(self), self._visit.shell.preferences
        row.columnconfigure(1, weight=1)
        self._alerts = Switch(row, _("Alerts"), lambda on: preferences.change(alerts=on))
        self._alerts.grid(row=0, column=0)
        self._last_round = Switch(row, _("Last round"), lambda on: self._visit.toggle_last_round())
        self._last_round.grid(row=0, column=1, sticky="e")
        return row

    def _bot_controls(self) -> ttk.Frame:
        controls, choices, gap = ttk.Frame(self), self._visit.choices, self._px(6)
        controls.columnconfigure(0, weight=1)
        captions = {name: strategy_name(name) for name in STRATEGIES}
        self._strategies = Choice(controls, captions, partial(setattr, choices, "strategy"))
        self._strategies.grid(sticky="ew", pady=(0, gap))
        Button(
            controls, _("Add Bot"), lambda: self._session.send(AddBot(choices.strategy)), icons.robot
        ).grid(sticky="ew")
        return controls

    def _pause_and_stop(self) -> ttk.Frame:
        controls = ttk.Frame(self)
        controls.columnconfigure((0, 1), weight=1)
        self._pause = Button(controls, _("Pause"), partial(self._session.send, Pause(True)), icons.pause)
        self._pause.grid(row=0, column=0, sticky="ew", padx=(0, self._px(6)))
        stop = Button(controls, _("Stop Game"), partial(ask_to_stop, self._visit), icons.stop)
        stop.grid(row=0, column=1, sticky="ew")
        return controls

    def _draw(self, row: Row, entry: Entry) -> None:
        visit, player = self._visit, entry.player
        buttons = host_buttons(visit, player) if row.hovered else []
        if entry.you and entry.in_lobby:
            buttons.append((icons.pencil, self._start_renaming))
            if row.hovered and self._session.in_full_charge and player.role != "spectator":
                buttons.append((icons.person, partial(ask_to_merge, visit, player)))
        _draw_player(row, entry, buttons)

    def _start_renaming(self) -> None:
        px, you = self._px, self._session.view.you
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


def _draw_player(row: Row, entry: Entry, buttons: list[RowButton]) -> None:
    player, look = entry.player, row.look
    px, palette, right = look.px, look.palette, row.width - look.px(8)
    if entry.you:
        row.shade(palette.raised)
    _draw_badge(row, entry)
    ink = palette.text if player.connected else palette.muted
    taken = row.text(right, points(player.score), look.strong, ink, dy=UPPER, anchor="e")
    if entry.delta is not None:
        colour = palette.good if entry.delta > 0 else palette.bad
        taken = max(taken, px(18)) + px(8)
        taken += row.text(right - taken, signed(entry.delta), look.strong, colour, dy=UPPER, anchor="e")
    row.name(px(46), name_of(player), ink, buttons, dy=UPPER, until=right - taken - px(6))
    x, until = px(46), right
    if total := total_if_it_differs(player):
        until -= row.text(right, total, look.small, palette.muted, dy=LOWER, anchor="e") + px(4)
    for text, colour in _details(entry, palette):
        if x < until - px(24):
            x += row.text(x, text, look.small, colour, dy=LOWER, until=until) + px(7)


def _draw_badge(row: Row, entry: Entry) -> None:
    """Draw their call if we may see it, or else what they are. A full dot is online, a ring offline."""
    px, palette = row.look.px, row.look.palette
    if entry.call is None:
        row.icon(px(23), icons.dot, palette.line, 32)
        row.icon(px(23), icons.robot if entry.player.bot else icons.person, palette.muted)
    else:
        *_cell, mine = entry.call
        row.icon(px(23), icons.dot, RED if mine else GREEN, 32)
        row.icon(px(23), icons.mine if mine else icons.tick, WHITE, 20)
    if entry.rank == 1:
        row.icon(px(12), icons.crown, palette.accent, 17, dy=-15)
    row.icon(px(35), icons.dot, palette.raised if entry.you else palette.surface, 13, dy=11)
    status = (icons.dot, palette.good) if entry.player.connected else (icons.ring, palette.bad)
    row.icon(px(35), *status, 9, dy=11)


def _details(entry: Entry, palette: Palette) -> list[tuple[str, str]]:
    """Return a row's tags, each with its colour. The least needed come last, as they may not fit."""
    player, call = entry.player, entry.call
    waits_for = _("Waiting for next round") if player.enters == "round" else _("Waiting for next game")
    details = [
        (entry.rank is not None, _("#{rank}").format(rank=entry.rank), palette.text),
        (call is not None, cell_name(call[1], call[2]) if call else "", palette.text),
        (entry.awaited, _("Choosing…"), palette.accent),
        (not player.connected, _("Removed") if player.kicked else _("Offline"), palette.bad),
        (player.idle, _("Idle"), palette.muted),
        (entry.host, _("Stands in") if entry.stands_in else _("Host"), palette.accent),
        (player.bot, _("Bot"), palette.muted),
        (player.enters is not None, waits_for, palette.accent),
        (player.role not in ("player", "waiting"), _("Watching"), palette.accent),
        (entry.in_lobby and player.address is not None, player.address or "", palette.muted),
    ]
    return [(text, colour) for applies, text, colour in details if applies]

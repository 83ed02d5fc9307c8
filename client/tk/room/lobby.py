"""Between matches: your nickname, the next board, and Start Game."""

import tkinter as tk
from tkinter import ttk

from minepot.protocol import RoomView, Settings
from minepot.protocol.names import MAX_NICKNAME
from minepot.protocol.requests import Configure, Start
from minepot.protocol.settings import MIN_PLAYERS, SIZES

from ..language import _
from ..look import icons
from ..look.look import look_of
from ..pages.custom_board import ask_for_settings
from ..shell import Shell, Toast
from ..widgets.controls import (
    Button,
    Choice,
    Figure,
    Switch,
    TextBox,
    card,
    change,
    label,
    paragraph,
    show,
)
from ..widgets.preview import BoardPreview
from ..wording import clock, displayable, explain, player_count
from .visit import Visit

CELLS_A_PLAYER = 10  # with fewer, a match is over in a few rounds
_PLAYING = ("player", "waiting")


class Lobby(ttk.Frame):
    def __init__(self, parent: tk.Misc, shell: Shell, visit: Visit) -> None:
        super().__init__(parent, style="Stage.TFrame")
        self._shell, self._visit, self._session = shell, visit, visit.session
        px, send = look_of(self).px, visit.session.send
        panel = card(self)
        panel.pack(fill="both", expand=True)
        self.pack_propagate(False)
        panel.columnconfigure(0, weight=1)
        panel.rowconfigure(6, weight=1)
        label(panel, _("Next match"), "Heading").grid(sticky="w")
        names = {"small": _("Small"), "medium": _("Medium"), "large": _("Large")}
        captions = {
            size: f"{name}\n{SIZES[size]['cols']} × {SIZES[size]['rows']}" for size, name in names.items()
        }
        self._sizes = Choice(panel, captions | {"custom": f"{_('Custom')}\n…"}, self._choose_size)
        self._sizes.grid(sticky="ew", pady=px(10))
        self._summary(panel).grid(sticky="ew")
        self._odds = Switch(panel, _("Allow odds"), lambda on: send(Configure(odds=on)))
        self._odds.grid(sticky="w", pady=px(6))
        self._crowding = paragraph(panel)
        self._crowding.configure(foreground=look_of(self).palette.accent)
        self._crowding.grid(sticky="ew")
        self._preview = BoardPreview(panel)
        self._preview.grid(row=6, sticky="nsew", pady=(px(8), px(2)))
        self._name_row(panel).grid(sticky="ew", pady=px(10))
        self._start = Button(panel, _("Start Game"), lambda: send(Start()), icons.play, "Accent")
        self._start.grid(sticky="ew", ipady=px(4))

    def take_focus(self) -> None:
        self._start.focus_set()  # even while it is disabled, so that Enter starts once it can

    def refresh(self, now_s: float) -> Toast:
        view = self._session.view
        settings, players = view.settings, _players_present(view)
        in_charge = self._session.in_charge
        self._sizes.set(_size_name(settings), in_charge)
        values = (
            f"{settings.cols} × {settings.rows}",
            settings.mines,
            *map(_time, (settings.match_ms, settings.round_ms)),
        )
        for figure, value in zip(self._figures, values, strict=True):
            figure.set(value)
        self._preview.show(settings.rows, settings.cols)
        self._odds.set(settings.odds)
        self._odds.enable(in_charge)
        self._start.enable(in_charge and players >= MIN_PLAYERS)
        crowded = players >= MIN_PLAYERS and settings.rows * settings.cols < players * CELLS_A_PLAYER
        advice = _("{players} will finish this board in a few rounds. Try a larger one.")
        change(self._crowding, text=advice.format(players=player_count(players)) if crowded else "")
        show(self._crowding, crowded)
        self._show_name()
        return Toast(_waiting_for(view, players))

    def _summary(self, parent: ttk.Frame) -> ttk.Frame:
        row = ttk.Frame(parent)
        self._figures = [
            Figure(row, text, 2) for text in (_("Board"), _("Mines"), _("Match"), _("Each round"))
        ]
        for column, figure in enumerate(self._figures):
            figure.grid(row=0, column=column, sticky="w")
            row.columnconfigure(column, weight=1)
        return row

    def _name_row(self, parent: ttk.Frame) -> ttk.Frame:
        row, px = ttk.Frame(parent), look_of(self).px
        label(row, _("Nickname"), "Muted").pack(side="left")
        self.name_box = TextBox(row, on_edit=self._visit.edit_name, limit=MAX_NICKNAME)
        self.name_box.pack(side="left", fill="x", expand=True, padx=px(8))
        self._rename = Button(row, _("Rename"), lambda: self._visit.rename(self.name_box.get()))
        self._rename.pack(side="left")
        self.name_box.on_enter(self._rename.invoke)
        return row

    def _show_name(self) -> None:
        you, typed = self._session.view.you, self._visit.typed_name
        name = typed if typed is not None else displayable(you.name if you else "")
        if self.name_box.get() != name:
            self.name_box.set(name)
            self._visit.edit_name(typed)  # that was no edit
        self._rename.enable(typed is not None and self._session.online)

    def _choose_size(self, size: str) -> None:
        if size == "custom":
            ask_for_settings(self._shell, self._session.view.settings, self._session.send)
        else:
            self._session.send(Configure(size=size))


def _players_present(view: RoomView) -> int:
    """Those past the listed ones are taken to be players, unless spectators, who come last, have begun."""
    listed = view.listed
    unlisted = view.total - len(listed) if listed and listed[-1].role in _PLAYING else 0
    return len([player for player in listed if player.connected and player.role in _PLAYING]) + unlisted


def _size_name(settings: Settings) -> str:
    fits = (
        size for size, fields in SIZES.items() if all(getattr(settings, k) == v for k, v in fields.items())
    )
    return next(fits, "custom")


def _time(milliseconds: int) -> str:
    return clock(milliseconds / 1000)


def _waiting_for(view: RoomView, players: int) -> str:
    if view.settings.auto_start:
        return _("A match starts by itself once {players} are in.").format(
            players=player_count(view.settings.auto_start)
        )
    if view.is_host:
        return (
            _("You are the host. Start when everyone is in.")
            if players >= MIN_PLAYERS
            else explain("too_few_players")
        )
    host = next((player for player in view.listed if player.id == view.host), None)
    if host is None:
        return _("Waiting for players to join.")
    return _("Waiting for {name} to start the game.").format(name=displayable(host.name))

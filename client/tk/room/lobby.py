"""The lobby shows the next board. A host also has its rules and the room's code, and a guest how to play."""

import tkinter as tk
from functools import partial
from tkinter import ttk

from minepot.protocol import RoomView
from minepot.protocol.requests import Configure, Start
from minepot.protocol.settings import MIN_PLAYERS, SIZES

from ...language import _
from ...room import commentary
from ...room.links import is_this_computer
from ...room.next_match import GATHER_MS, IDLE_ROUNDS, larger_board, players_present, size_name
from ...wording import Toast, clock, displayable, explain, player_count
from ..look import icons
from ..look.look import look_of
from ..pages.custom_board import ask_for_settings
from ..pages.reference import rules_of_a_match
from ..widgets.controls import Button, Choice, Figure, Switch, card, change, label, paragraph, show, wrappable
from ..widgets.qr_code import QrCode
from .totals import show_totals
from .visit import Visit


class Lobby(ttk.Frame):
    def __init__(self, parent: tk.Misc, visit: Visit) -> None:
        super().__init__(parent, style="Stage.TFrame")
        self._visit, self._session = visit, visit.session
        px = look_of(self).px
        panel = card(self, 14)
        panel.pack(fill="both", expand=True)
        self.pack_propagate(False)
        panel.rowconfigure(3, weight=1)
        self._heading = label(panel, _("Next match"), "Heading")
        self._heading.grid(sticky="w")
        names = {"small": _("Small"), "medium": _("Medium"), "large": _("Large")}
        captions = {
            size: f"{name}\n{SIZES[size]['cols']} × {SIZES[size]['rows']}" for size, name in names.items()
        }
        self._sizes = Choice(panel, captions | {"custom": f"{_('Custom')}\n…"}, self._choose_size)
        self._sizes.grid(sticky="ew", pady=px(6))
        self._summary(panel).grid(sticky="ew")
        self._for_the_host, self._for_a_guest = self._rules_and_code(panel), ttk.Frame(panel)
        label(self._for_a_guest, _("How to play"), "Strong").pack(anchor="w", pady=(px(14), px(4)))
        paragraph(self._for_a_guest, rules_of_a_match()).pack(fill="x")
        for area in (self._for_the_host, self._for_a_guest):
            area.grid(row=3, sticky="nsew", pady=px(2))
        self._crowding = self._crowding_row(panel)
        self._crowding.grid(sticky="ew", pady=(0, px(6)))
        self._buttons(panel).grid(sticky="ew")
        self.first_focus = self._start  # even while it is disabled, so that Enter starts once it can

    def refresh(self, now_s: float) -> Toast:
        view = self._session.view
        settings, players = view.settings, players_present(view)
        in_charge = self._session.in_charge
        self._sizes.set(size_name(settings), in_charge)
        values = (
            f"{settings.cols} × {settings.rows}",
            settings.mines,
            *map(_time, (settings.match_ms, settings.round_ms)),
        )
        for figure, value in zip(self._figures, values, strict=True):
            figure.set(value)
        for setting, switch in self._switches.items():
            switch.set(bool(getattr(settings, setting)))
            switch.enable(in_charge)
        show(self._for_the_host, view.is_host)
        show(self._for_a_guest, not view.is_host)
        shared = self._visit.shared
        self._code.show(shared.link)
        change(
            self._about_code,
            text=_("This computer only") if is_this_computer(shared.host) else _("Scan to play"),
        )
        self._start.enable(in_charge and players >= MIN_PLAYERS)
        show(self._last_results, view.standings is not None)
        self._offer_larger_board(players)
        if self._visit.notices.draining:
            return Toast(explain("draining"))
        return commentary.countdown(view, now_s) or Toast(_waiting_for(view, players))

    def _offer_larger_board(self, players: int) -> None:
        larger = larger_board(self._session.view.settings, players)
        is_crowded = larger is not None and self._session.in_charge and players >= MIN_PLAYERS
        show(self._crowding, is_crowded)
        show(self._heading, not is_crowded)  # a small window has no room for both
        if larger:
            advice = _("{players} will finish this board in a few rounds. Try a larger one.")
            change(self._advice, text=wrappable(advice.format(players=player_count(players))))
            change(self._enlarge, text=_("Use {cols} × {rows}").format(cols=larger.cols, rows=larger.rows))

    def _summary(self, parent: ttk.Frame) -> ttk.Frame:
        row = ttk.Frame(parent)
        self._figures = [
            Figure(row, text, 2) for text in (_("Board"), _("Mines"), _("Match"), _("Each round"))
        ]
        for column, figure in enumerate(self._figures):
            figure.grid(row=0, column=column, sticky="w")
            row.columnconfigure(column, weight=1)
        return row

    def _rules_and_code(self, parent: ttk.Frame) -> ttk.Frame:
        area, send = ttk.Frame(parent), self._session.send
        area.pack_propagate(False)
        rules = ttk.Frame(area)
        rules.pack(side="left")
        self._switches = {
            "auto_start": Switch(rules, _("Start by itself"), self._set_auto_start),
            "drop_in": Switch(rules, _("Let latecomers play"), lambda on: send(Configure(drop_in=on))),
            "idle_rounds": Switch(
                rules,
                _("Skip idle players"),
                lambda on: send(Configure(idle_rounds=IDLE_ROUNDS if on else 0)),
            ),
            "odds": Switch(rules, _("Allow odds"), lambda on: send(Configure(odds=on))),
            "tiebreak": Switch(rules, _("Time breaks ties"), lambda on: send(Configure(tiebreak=on))),
        }
        for switch in self._switches.values():
            switch.pack(anchor="w")
        self._about_code = label(area, style="Small")
        self._about_code.pack(side="bottom")
        self._code = QrCode(area)
        self._code.pack(fill="both", expand=True)
        return area

    def _crowding_row(self, parent: ttk.Frame) -> ttk.Frame:
        row = ttk.Frame(parent)
        self._enlarge = Button(row, "", self._take_larger_board)
        self._enlarge.pack(side="right")
        self._advice = paragraph(row, style="Tag")
        self._advice.pack(fill="x", expand=True)
        return row

    def _buttons(self, parent: ttk.Frame) -> ttk.Frame:
        row, px = ttk.Frame(parent), look_of(self).px
        row.columnconfigure(0, weight=1)
        self._start = Button(row, _("Start Game"), lambda: self._session.send(Start()), icons.play, "Accent")
        self._start.guarded().grid(sticky="ew", ipady=px(4))
        self._last_results = Button(row, _("Last Results"), self._visit.toggle_results, icons.trophy)
        self._last_results.grid(row=0, column=1, sticky="ns", padx=(px(6), 0))
        totals = Button(row, _("Totals"), partial(show_totals, self._visit))
        totals.grid(row=0, column=2, sticky="ns", padx=(px(6), 0))
        return row

    def _take_larger_board(self) -> None:
        view = self._session.view
        if larger := larger_board(view.settings, players_present(view)):
            self._session.send(larger)

    def _set_auto_start(self, on: bool) -> None:
        gather_ms = self._session.view.settings.gather_ms or GATHER_MS
        self._session.send(
            Configure(auto_start=MIN_PLAYERS, gather_ms=gather_ms) if on else Configure(auto_start=0)
        )

    def _choose_size(self, size: str) -> None:
        if size == "custom":
            ask_for_settings(self._visit.shell, self._session.view.settings, self._session.send)
        else:
            self._session.send(Configure(size=size))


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

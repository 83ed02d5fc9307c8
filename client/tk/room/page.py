"""A room's page: its header, and the lobby, the match or the results beneath."""

import tkinter as tk
from collections.abc import Callable
from functools import partial
from tkinter import ttk

from minepot.protocol import Address, Closed

from ...hosting import HostedRoom
from ...room_session import Ticket
from ...saved_seats import SeatClaim
from ..language import _
from ..look import icons
from ..pages.dialogs import Dialog
from ..pages.page import MARGIN, Page
from ..pages.reference import HowToPlay
from ..shell import Shell
from ..widgets.controls import Button, Command, IconButton, Switch, change, label, paragraph, show
from ..widgets.row_list import Row, RowList
from .lobby import Lobby
from .match import Match
from .players import Players
from .results import Results
from .visit import Visit

_SIDEBAR = 316
_LONGEST_TITLE = 32


def enter_room(
    shell: Shell,
    ticket: Ticket,
    on_refused: Callable[[Closed], None],
    *,
    hosted: HostedRoom | None = None,
    claim: SeatClaim | None = None,
) -> Visit:
    """Knock, and go to the room's page once seated."""

    def show_room(visit: Visit) -> None:
        shell.go(partial(RoomPage, visit=visit))

    return Visit(shell, ticket, show_room, on_refused, hosted=hosted, claim=claim)


class RoomPage(Page):
    def __init__(self, shell: Shell, visit: Visit) -> None:
        hosted = visit.hosted
        address = hosted.addresses_to_share[0] if hosted else visit.session.ticket.address
        if hosted:
            note = _("Allow port {port} in your firewall").format(port=address.port)
        else:
            note = _("Room: {room}").format(room=address.room)
        title = str(address) if len(str(address)) <= _LONGEST_TITLE else f"{str(address)[:_LONGEST_TITLE]}…"
        super().__init__(shell, title, note, back=lambda: visit.ask_to_leave(then=shell.go_home))
        self.visit = visit
        IconButton(self.toolbar, _("Copy address"), partial(_copy, shell, address), icons.copy).pack(
            side="left"
        )
        if hosted:
            share = partial(shell.open_dialog, partial(Invitation, room=hosted))
            Button(self.toolbar, _("Invite"), share, icons.person, "Flat").pack(side="left")
        self.banner = label(self, style="Banner", anchor="center")
        self.banner.grid(row=1, sticky="ew")
        self.lobby = Lobby(self.stage, shell, visit)
        self.match = Match(self.stage, shell, visit)
        self.players = Players(self.stage, shell, visit)
        self.results = Results(self.stage, visit)
        self._lay_out_stage()
        self._showing: Lobby | Match | Results | None = None
        self.add_tool(_("How to play"), lambda: shell.open_dialog(HowToPlay), icons.question)
        self._zoom_tools = self.add_zoom_tools(self._zoom)
        slot = ttk.Frame(self.toolbar)
        slot.pack(side="right", padx=self.px(8))
        self._odds = Switch(slot, _("Odds"), lambda on: visit.toggle_odds())

    def take_focus(self) -> None:
        (self.match.board.canvas if self._showing is self.match else self).focus_set()

    def ask_to_close(self, close: Command) -> None:
        self.visit.ask_to_leave(then=close)

    def left(self) -> None:
        self.visit.end()

    def escape(self) -> None:
        self.match.board.popup.close()
        self.players.stop_renaming()

    def pressed(self, widget: tk.Misc) -> None:
        if widget is not self.match.board.canvas:
            self.match.board.popup.close()

    def refresh(self, now_s: float) -> None:
        visit, view = self.visit, self.visit.session.view
        show(self.banner, not visit.session.online)
        if visit.server_shut_down:
            change(self.banner, text=_("The server has shut down. Waiting for it to come back…"))
        else:
            change(self.banner, text=_("Connection lost. Getting your seat back…"))
        showing: Lobby | Match | Results = self.match
        if view.phase == "lobby":
            showing = self.results if view.standings and not visit.results_dismissed else self.lobby
        for part in (self.lobby, self.match, self.results):
            show(part, part is showing)
        show(self.players, showing is not self.results)
        show(self._odds, showing is self.match and view.settings.odds)
        self._odds.set(visit.show_odds)
        if showing is not self._showing:
            self._showing = showing
            for tool in self._zoom_tools:
                tool.enable(showing is not self.lobby)
            self.take_focus()
        self.prompt = showing.refresh(now_s)
        if showing is not self.results:
            self.players.refresh(now_s)

    def _zoom(self, steps: int) -> None:
        if isinstance(self._showing, Match | Results):
            self._showing.board.zoom(steps)

    def _lay_out_stage(self) -> None:
        stage = self.stage
        stage.rowconfigure(0, weight=1)
        stage.columnconfigure(0, weight=1)
        self.players.configure(width=self.px(_SIDEBAR))
        self.players.grid_propagate(False)
        self.players.grid(row=0, column=1, sticky="ns", padx=(self.px(MARGIN), 0))
        self.lobby.grid(row=0, column=0, sticky="nsew")
        self.match.grid(row=0, column=0, sticky="nsew")
        self.results.grid(row=0, column=0, columnspan=2, sticky="nsew")


class Invitation(Dialog):
    """Every address of this computer, since the likeliest may belong to a VPN or a container."""

    def __init__(self, shell: Shell, room: HostedRoom) -> None:
        super().__init__(shell, _("Invite players"), width=440)
        advice = _(
            "Others choose Join Room and type one of these addresses. The likeliest is first. "
            "If none works, allow TCP port {port} in this computer's firewall."
        )
        paragraph(self.body, advice.format(port=room.own_address.port)).grid(sticky="ew")
        self.list = RowList(self.body, 36, self._draw)
        self.list.canvas.configure(height=self.list.row_height * min(len(room.addresses_to_share), 5))
        self.list.grid(sticky="ew", pady=(self.px(10), 0))
        self.list.show(room.addresses_to_share)

    def _draw(self, row: Row, address: Address) -> None:
        if row.hovered:
            row.shade(self.look.palette.raised)
        row.icon(self.px(18), icons.copy, self.look.palette.muted)
        row.text(self.px(38), str(address), self.look.strong, self.look.palette.text, until=row.width)
        row.targets.append((range(row.width), partial(_copy, self.shell, address)))


def _copy(shell: Shell, address: Address) -> None:
    shell.window.clipboard_clear()
    shell.window.clipboard_append(str(address))
    shell.say(_("Copied {address}").format(address=address))

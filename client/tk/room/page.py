"""A room's page has a header, and beneath it the lobby, the match or the results."""

import tkinter as tk
from collections.abc import Callable
from functools import partial
from tkinter import ttk

from minepot.engine.scoring import SMALLEST_POT
from minepot.protocol import Closed
from minepot.protocol.requests import Back, Pause

from ...files.saved_seats import SeatClaim
from ...language import _
from ...room import commentary
from ...room.hosting import HostedRoom
from ...room.session import Ticket
from ...wording import displayable, explain, notice_text
from .. import desktop
from ..look import icons
from ..pages.dialogs import Message
from ..pages.page import MARGIN, Page
from ..pages.reference import HowToPlay
from ..shell import Shell
from ..widgets.controls import Button, Command, IconButton, Switch, change, label, paragraph, show
from .access import ask_for_access
from .invitation import Invitation, copy
from .lobby import Lobby
from .match import Match
from .players import Players
from .results import Results
from .visit import Visit

_SIDEBAR = 316
_LONGEST_TITLE, _LONGEST_NOTE = 26, 34


def enter_room(
    shell: Shell,
    ticket: Ticket,
    on_refused: Callable[[Closed], None],
    *,
    hosted: HostedRoom | None = None,
    claim: SeatClaim | None = None,
) -> Visit:
    """Start joining, and go to the room's page once seated."""
    return Visit(
        shell, ticket, lambda visit: shell.go(RoomPage, visit), on_refused, hosted=hosted, claim=claim
    )


class RoomPage(Page):
    def __init__(self, shell: Shell, visit: Visit) -> None:
        super().__init__(shell, "Minepot", " ", back=lambda: self.ask_to_close(shell.go_home))
        self.visit = visit
        self._showing: Lobby | Match | Results | None = None
        self._is_locked: bool | None = None
        self._add_tools()
        self._add_banners()
        self._sidebar = ttk.Frame(self.stage, style="Stage.TFrame", width=self.px(_SIDEBAR))
        self.lobby = Lobby(self.stage, visit)
        self.match = Match(self.stage, visit)
        self.players = Players(self._sidebar, visit)
        self.results = Results(self.stage, visit)
        self._lay_out_stage()

    @property
    def dock(self) -> tk.Misc | None:
        """A match does not wait, so a dialog takes the place of the list only."""
        return None if self.visit.session.view.phase == "lobby" else self._sidebar

    def ask_to_close(self, close: Command) -> None:
        def leave() -> None:
            self.visit.end()
            close()

        if stake := _at_stake(self.visit):
            self.shell.open_dialog(_leave_dialog, stake, leave)
        else:
            leave()

    def left(self) -> None:
        desktop.stop_calling(self.shell)
        self.visit.end()

    def escape(self) -> None:
        self.match.board.popup.close()
        self.players.stop_renaming()

    def pressed(self, widget: tk.Misc) -> None:
        if widget is not self.match.board.canvas:
            self.match.board.popup.close()

    def refresh(self, now_s: float) -> None:
        visit, view = self.visit, self.visit.session.view
        self._show_header()
        self._show_banners()
        showing: Lobby | Match | Results = self.match
        if view.phase == "lobby":
            showing = self.results if view.standings and visit.choices.results else self.lobby
        for part in (self.lobby, self.match, self.results):
            show(part, part is showing)
        show(self._sidebar, showing is not self.results)
        show(self.players, not self.shell.has_dialog)
        show(self._odds, showing is self.match and view.settings.odds)
        self._odds.set(visit.choices.odds)
        self.prompt = showing.refresh(now_s)
        if showing is not self.results:
            self.players.refresh(now_s)
        if showing is not self._showing:
            self._showing, self.first_focus = showing, showing.first_focus
            for tool in self._zoom_tools:
                tool.enable(showing is not self.lobby)
            self.first_focus.focus_set()
        self._call_for_attention(now_s)

    def _show_header(self) -> None:
        """A match needs no address, so that is put away."""
        visit, view = self.visit, self.visit.session.view
        in_lobby, note = view.phase == "lobby", _("Room: {room}").format(room=view.room)
        if visit.hosted and in_lobby:
            note = _("Allow port {port} in your firewall").format(port=visit.shared.port)
        change(self.title, text=_shortened(str(visit.shared), _LONGEST_TITLE) if in_lobby else "Minepot")
        change(self.subtitle, text=_shortened(displayable(note), _LONGEST_NOTE))
        show(self._copy, in_lobby)
        show(self._access, visit.session.in_full_charge)
        if (is_locked := view.access.locked or view.access.closed) != self._is_locked:
            self._is_locked = is_locked
            self._access.set_icon(icons.lock if is_locked else icons.open_lock)

    def _call_for_attention(self, now_s: float) -> None:
        window, session = self.shell, self.visit.session
        due = self.visit.alerts.due(session.view, now_s)
        if not session.can_pick or desktop.is_in_front(window):
            desktop.stop_calling(window)
        elif due and self.shell.preferences.current.alerts:
            desktop.call_user(window, _("Your pick!"))

    def _show_banners(self) -> None:
        visit = self.visit
        show(self.banner, not visit.session.online)
        if visit.state == "room closed":
            change(self.banner, text=explain("closed"))
        elif visit.state == "server down":
            change(self.banner, text=_("The server has shut down. Waiting for it to come back…"))
        else:
            change(self.banner, text=_("Connection lost. Getting your seat back…"))
        you = visit.session.view.you
        show(self._idle_bar, visit.session.online and you is not None and you.idle)
        show(self._pause_bar, (pause := visit.session.view.pause) is not None)
        show(self._resume, visit.session.in_charge)
        if pause:
            change(self._pause, text=commentary.pause(pause))
        show(self._notice_bar, visit.notices.latest is not None)
        if visit.notices.latest:
            change(self._notice, text=notice_text(visit.notices.latest))

    def _zoom(self, steps: int) -> None:
        if isinstance(self._showing, Match | Results):
            self._showing.board.zoom(steps)

    def _add_tools(self) -> None:
        shell, visit = self.shell, self.visit
        about_room = ttk.Frame(self.toolbar)
        about_room.pack(side="left")
        self._copy = IconButton(
            about_room, _("Copy address"), lambda: copy(shell, str(visit.shared)), icons.copy
        )
        self._copy.grid(row=0)
        Button(about_room, _("Invite"), self._invite, icons.person, "Flat").grid(row=0, column=1)
        self._access = IconButton(
            about_room, _("Room access"), partial(ask_for_access, shell, visit.session), icons.lock
        )
        self._access.grid(row=0, column=2)
        self.add_tool(_("How to play"), self._explain_rules, icons.question)
        self._zoom_tools = self.add_zoom_tools(self._zoom)
        slot = ttk.Frame(self.toolbar)
        slot.pack(side="right")
        self._odds = Switch(slot, _("Odds"), lambda on: visit.toggle_odds())

    def _invite(self) -> None:
        self.shell.open_dialog(Invitation, self.visit)

    def _explain_rules(self) -> None:
        self.shell.open_dialog(HowToPlay, self.visit.session.view.pot or SMALLEST_POT)

    def _add_banners(self) -> None:
        banners = ttk.Frame(self, height=1)
        banners.columnconfigure(0, weight=1)
        banners.grid(row=1, sticky="ew")
        ttk.Frame(banners, height=1).grid()  # or Tk would keep the height of the last banner to go
        self.banner = label(banners, style="Banner", anchor="center")
        self.banner.grid(sticky="ew")
        self._notice_bar, self._notice = self._add_bar(banners)
        IconButton(self._notice_bar, _("Dismiss"), self.visit.notices.dismiss, icons.cross).grid(
            row=0, column=1
        )
        self._pause_bar, self._pause = self._add_bar(banners)
        resume = partial(self.visit.session.send, Pause(False))
        self._resume = Button(self._pause_bar, _("Resume"), resume, icons.play, "Accent")
        self._resume.grid(row=0, column=1)
        self._idle_bar, _text = self._add_bar(banners, _("The room has stopped waiting for you."))
        come_back = partial(self.visit.session.send, Back())
        Button(self._idle_bar, _("I Am Back"), come_back, style="Accent").grid(row=0, column=1)

    def _add_bar(self, banners: ttk.Frame, text: str = "") -> tuple[ttk.Frame, ttk.Label]:
        bar = ttk.Frame(banners, padding=(self.px(18), 0, self.px(10), self.px(4)))
        bar.columnconfigure(0, weight=1)
        bar.grid(sticky="ew")
        words = paragraph(bar, text, "Notice")
        words.grid(sticky="ew")
        return bar, words

    def _lay_out_stage(self) -> None:
        for frame in (self.stage, self._sidebar):
            frame.rowconfigure(0, weight=1)
            frame.columnconfigure(0, weight=1)
        self._sidebar.grid_propagate(False)
        self._sidebar.grid(row=0, column=1, sticky="ns", padx=(self.px(MARGIN), 0))
        self.players.grid(sticky="nsew")
        self.lobby.grid(row=0, column=0, sticky="nsew")
        self.match.grid(row=0, column=0, sticky="nsew")
        self.results.grid(row=0, column=0, columnspan=2, sticky="nsew")


def _at_stake(visit: Visit) -> str | None:
    """Name the most that leaving would lose, or return None if it would lose nothing."""
    view, you = visit.session.view, visit.session.view.you
    if visit.state == "room closed" or you is None:
        return None
    others = view.players[1:]
    has_guests = view.total > len(view.listed) or any(player.strategy is None for player in others)
    stakes = {
        "room": visit.hosted and has_guests,
        "match": view.phase != "lobby" and you.role == "player",
        "host": view.is_host and any(player.connected for player in others),
    }
    return next((stake for stake, applies in stakes.items() if applies), None)


def _leave_dialog(shell: Shell, stake: str, leave: Command) -> Message:
    if stake == "room":
        text = _("The room runs on this computer, so leaving ends it for everyone in it.")
        return Message(shell, _("Close the room?"), text, (_("Close Room"), leave))
    if stake == "match":
        title, text = _("Leave the match?"), _("The match goes on without you.")
    else:
        title, text = _("Leave the room?"), _("You are the host. Someone else takes over.")
    return Message(shell, title, text, (_("Leave"), leave))


def _shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"

"""The Join Room page asks for a server, lists its rooms, and joins one."""

from functools import partial
from tkinter import ttk

from minepot.protocol import Closed
from minepot.protocol.events import RoomSummary

from ...language import _
from ...wording import Toast, displayable, explain_closed, player_count
from ..look import icons
from ..shell import Shell
from ..widgets.controls import Button, Switch, card, change, label
from ..widgets.form import Form
from ..widgets.row_list import Row, RowList
from .join_draft import JoinDraft
from .page import Page

_BOX_TO_MEND = {"needs_password": "password", "bad_password": "password", "bad_room": "room"}


def open_join_page(shell: Shell) -> None:
    draft = JoinDraft(shell, next(iter(shell.preferences.current.recent), ""))
    if draft.server:
        draft.list_rooms()
    shell.go(JoinPage, draft)


class JoinPage(Page):
    def __init__(self, shell: Shell, draft: JoinDraft) -> None:
        super().__init__(shell, _("Join Room"), back=shell.go_home)
        self.form = Form(draft.typed, draft.join)
        self._draft = draft
        self._failure_shown: Closed | None = None
        middle = ttk.Frame(self.stage, style="Stage.TFrame")
        middle.place(relx=0.5, rely=0.5, anchor="center")
        middle.columnconfigure((0, 1), minsize=self.px(364), uniform="card")
        middle.rowconfigure(0, minsize=self.px(410))
        for column, panel in enumerate((self._server_card(middle), self._room_card(middle))):
            panel.rowconfigure(1, weight=1)
            panel.grid(row=0, column=column, sticky="nsew", padx=self.px(7))
        self.first_focus = self.form.boxes["address"]

    def left(self) -> None:
        self._draft.abandon()

    def refresh(self, now_s: float) -> None:
        draft, rooms = self._draft, self._draft.rooms
        if (box := self.form.boxes["address"]).get() != draft.typed["address"]:
            box.set(draft.typed["address"])  # its host key has been taken out
        self.rooms.show([(room, room.room == draft.room.lower()) for room in (rooms.rooms if rooms else ())])
        self.rooms.say_if_empty(
            _("Looking…") if draft.listing else _("List a server's rooms to see them here.")
        )
        more = rooms and rooms.total > len(rooms.rooms)
        change(self._rooms_caption, text=_("The fullest rooms") if more else _("Rooms"))
        self._spectate.set(draft.spectator)
        self._join.enable(not draft.joining)
        if failure := draft.failure:
            self.prompt = Toast(explain_closed(failure, draft.tried), "bad")
            if failure is not self._failure_shown and failure.code in _BOX_TO_MEND:
                self.form.boxes[_BOX_TO_MEND[failure.code]].focus_set()
        else:
            self.prompt = Toast(_("Connecting…")) if draft.joining else None
        self._failure_shown = failure

    def _server_card(self, parent: ttk.Frame) -> ttk.Frame:
        panel, px = card(parent), self.px
        address = self.form.field(panel, "address", _("Link, or address such as 192.168.1.20:18766"))
        address.grid(sticky="ew")
        Button(address, _("List Rooms"), self._draft.list_rooms).grid(row=1, column=1, padx=(px(6), 0))
        recent = ttk.Frame(panel)
        recent.grid(sticky="nsew", pady=px(10))
        recent.pack_propagate(False)
        if addresses := self.shell.preferences.current.recent:
            label(recent, _("Recent"), "Small").pack(anchor="w")
        for text in addresses:
            Button(recent, displayable(text), partial(self._recall, text), icons.restart, "Flat").pack(
                fill="x"
            )
        self.form.field(panel, "name", _("Nickname")).grid(sticky="ew", pady=(0, px(12)))
        self.form.field(panel, "password", _("Password, if one is needed. It locks a new room.")).grid(
            sticky="ew"
        )
        return panel

    def _room_card(self, parent: ttk.Frame) -> ttk.Frame:
        panel, px, draft = card(parent), self.px, self._draft
        self._rooms_caption = label(panel, style="Small")
        self._rooms_caption.grid(sticky="w")
        self.rooms = RowList(panel, 36, self._draw_room)
        self.rooms.grid(sticky="nsew", pady=(px(3), px(10)))
        self.form.field(panel, "room", _("Room: choose one, or name a new one")).grid(sticky="ew")
        self._spectate = Switch(panel, _("Only watch"), draft.only_watch)
        self._spectate.grid(sticky="w", pady=px(8))
        self._join = Button(panel, _("Join"), draft.join, style="Accent")
        self._join.grid(sticky="ew", ipady=px(4))
        return panel

    def _draw_room(self, row: Row, item: tuple[RoomSummary, bool]) -> None:
        (room, chosen), px, palette = item, self.px, self.look.palette
        if chosen:
            row.shade(palette.raised)
        tags = [(room.closed, _("Closed")), (room.playing, _("Playing")), (True, player_count(room.players))]
        state = " · ".join(text for applies, text in tags if applies)
        state_width = row.text(row.width - px(10), state, self.look.small, palette.muted, anchor="e")
        until = row.width - state_width - px(40)
        colour = palette.accent if chosen else palette.text
        name_width = row.text(px(10), room.room, self.look.strong, colour, until=until)
        if room.locked:
            row.icon(px(22) + name_width, icons.lock, palette.muted, 14)
        row.on_click(partial(self.form.boxes["room"].set, room.room))

    def _recall(self, address: str) -> None:
        self.form.boxes["address"].set(address)
        self.form.boxes["room"].set("")
        self._draft.list_rooms()

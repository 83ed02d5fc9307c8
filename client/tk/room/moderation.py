"""With these dialogs a host kicks, bans, stops a match, and decides who may come in."""

from functools import partial
from tkinter import ttk

from minepot.protocol.events import Player
from minepot.protocol.requests import CheckBan, Kick, Request, SetAccess, Stop

from ...language import _, ngettext
from ...room.kicks import Kicks
from ...room.session import UNASKED, RoomSession
from ...wording import name_of
from ..look import icons
from ..pages.dialogs import Dialog, Message
from ..shell import Shell
from ..widgets.controls import Button, Switch, change, paragraph, show, wrappable
from ..widgets.form import Form


def ask_to_stop(shell: Shell, session: RoomSession) -> None:
    def make(shell: Shell) -> Message:
        action = (_("Stop Game"), partial(_confirmed, shell, session, Stop()))
        return Message(
            shell, _("Stop the match?"), _("It ends for everyone, with the scores so far."), action
        )

    shell.open_dialog(make)


def ask_to_kick(shell: Shell, session: RoomSession, kicks: Kicks, player: Player) -> None:
    if player.strategy is None:
        session.send(CheckBan(player.id, id=UNASKED))
    shell.open_dialog(partial(KickDialog, session=session, kicks=kicks, player=player))


def ask_for_access(shell: Shell, session: RoomSession) -> None:
    shell.open_dialog(partial(AccessDialog, session=session, typed={"password": ""}))


def _confirmed(shell: Shell, session: RoomSession, request: Request) -> None:
    session.send(request)
    shell.close_dialog()


class KickDialog(Message):
    """The server says whom else a ban would touch."""

    def __init__(self, shell: Shell, session: RoomSession, kicks: Kicks, player: Player) -> None:
        title = _("Remove {name}?").format(name=name_of(player))
        kick = (_("Kick"), partial(_confirmed, shell, session, Kick(player.id)))
        super().__init__(shell, title, _("They lose their seat in this room."), kick)
        self._kicks, self._player = kicks, player
        self._reach = paragraph(self.body)
        ban = partial(_confirmed, shell, session, Kick(player.id, ban=True))
        if player.strategy is None:  # the server's own bots have no address to ban
            paragraph(self.body, _("A ban keeps newcomers from their address out of this room.")).grid(
                sticky="ew", pady=(self.px(10), 0)
            )
            self._reach.grid(sticky="ew")
            Button(self.body, _("Kick and Ban"), ban, icons.lock).guarded().grid(sticky="ew", pady=self.px(8))

    def refresh(self, now_s: float) -> None:
        reach = self._kicks.ban_reach
        others = reach.others if reach and reach.player == self._player.id else None
        if reach and others:
            sharing = ngettext(
                "{count} other player here shares that address, and stays.",
                "{count} other players here share that address, and stay.",
                others,
            )
            if reach.yours:
                sharing += " " + _("That address is yours too: once you leave, you cannot come back.")
            change(self._reach, text=wrappable(sharing), foreground=self.look.palette.accent)
        elif others == 0:
            change(self._reach, text=_("Nobody else here shares that address."))


class AccessDialog(Dialog):
    def __init__(self, shell: Shell, session: RoomSession, typed: dict[str, str]) -> None:
        super().__init__(shell, _("Room access"))
        self._session, self._typed = session, typed
        send, px = session.send, self.px
        paragraph(self.body, _("Those who are here stay, and can come back after a lost connection.")).grid(
            sticky="ew"
        )
        self._closed = Switch(self.body, _("Closed to newcomers"), lambda on: send(SetAccess(closed=on)))
        self._closed.grid(sticky="w", pady=px(8))
        self.form = Form(typed, self._set_password)
        self.form.field(self.body, "password", _("New password")).grid(sticky="ew")
        buttons = ttk.Frame(self.body)
        buttons.columnconfigure((0, 1), weight=1)
        buttons.grid(sticky="ew", pady=(px(8), 0))
        self._set = Button(buttons, _("Set Password"), self._set_password)
        self._set.grid(row=0, column=0, sticky="ew")
        self._remove = Button(buttons, _("Remove Password"), lambda: send(SetAccess(password="")))
        self._remove.grid(row=0, column=1, sticky="ew", padx=(px(6), 0))
        self._lift = Button(self.body, "", lambda: send(SetAccess(lift_bans=True)))
        self._lift.grid(sticky="ew", pady=(px(8), 0))

    def refresh(self, now_s: float) -> None:
        access, in_charge = self._session.view.access, self._session.in_charge
        self._closed.set(access.closed)
        self._closed.enable(in_charge)
        self._set.enable(in_charge and bool(self._typed["password"]))
        self._remove.enable(in_charge and access.locked)
        self._lift.caption = ngettext("Lift {count} Ban", "Lift {count} Bans", access.bans)
        change(self._lift, text=self._lift.caption)
        self._lift.enable(in_charge)
        show(self._lift, access.bans > 0)

    def _set_password(self) -> None:
        if self._session.in_charge and self._typed["password"]:
            self._session.send(SetAccess(password=self._typed["password"]))
            self.shell.close_dialog()

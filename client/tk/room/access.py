"""With this dialog a host decides who may come in."""

from tkinter import ttk

from minepot.protocol.requests import SetAccess

from ...language import _, ngettext
from ...room.session import RoomSession
from ..pages.dialogs import Dialog
from ..shell import Shell
from ..widgets.controls import Button, Switch, change, paragraph, show
from ..widgets.form import Form


def ask_for_access(shell: Shell, session: RoomSession) -> None:
    shell.open_dialog(AccessDialog, session, {"password": ""})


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
        access, in_charge = self._session.view.access, self._session.in_full_charge
        self._closed.set(access.closed)
        self._closed.enable(in_charge)
        self._set.enable(in_charge and bool(self._typed["password"]))
        self._remove.enable(in_charge and access.locked)
        change(self._lift, text=ngettext("Lift {count} Ban", "Lift {count} Bans", access.bans))
        self._lift.enable(in_charge)
        show(self._lift, access.bans > 0)

    def _set_password(self) -> None:
        if self._session.in_full_charge and self._typed["password"]:
            self._session.send(SetAccess(password=self._typed["password"]))
            self.shell.close_dialog()

"""Invite: the room's link, its QR code, and the addresses to type."""

import io
import tkinter as tk
from contextlib import suppress
from functools import partial
from ipaddress import ip_address

import segno

from minepot.protocol import Address

from ..language import _
from ..look import icons
from ..pages.dialogs import Dialog
from ..shell import Shell
from ..widgets.controls import Button, change, label, paragraph
from ..widgets.row_list import Row, RowList
from .visit import Visit

_CODE_SIZE = 190
_ADDRESSES_IN_SIGHT = 4


class Invitation(Dialog):
    """A hosted room lists every address, since the likeliest may belong to a VPN or a container."""

    def __init__(self, shell: Shell, visit: Visit) -> None:
        super().__init__(shell, _("Invite players"), width=600)
        self._addresses = visit.addresses_to_share
        self._chosen = self._addresses[0]
        self._code: tk.PhotoImage | None = None
        self._picture = label(self.body)
        self._link = paragraph(self.body, style="Strong")
        self._advice = paragraph(self.body)
        copy_link = Button(self.body, _("Copy Link"), lambda: copy(shell, self._chosen.link), icons.copy)
        self.list = RowList(self.body, 32, self._draw)
        if self.docked:
            for part in (self._picture, self._link, copy_link):
                part.grid(sticky="" if part is self._picture else "ew", pady=self.px(3))
        else:
            self._picture.grid(row=0, column=1, rowspan=5, sticky="n", padx=(self.px(20), 0))
            self._advice.grid(row=0, sticky="ew")
            self._link.grid(row=1, sticky="ew", pady=self.px(8))
            copy_link.grid(row=2, sticky="w")
            self._list_addresses(hosted=visit.hosted is not None)
        self._show_link()

    def destroy(self) -> None:
        super().destroy()
        self._code = None  # now, or the garbage collector may free it on the reactor's thread

    def _list_addresses(self, *, hosted: bool) -> None:
        text = _("In Minepot's window, choose Join Room and type an address:")
        if hosted:
            text = _(
                "Join Room takes any of these addresses; choose one for its code. "
                "If none works, allow TCP port {port} in this computer's firewall."
            ).format(port=self._chosen.port)
        paragraph(self.body, text).grid(row=3, sticky="ew", pady=(self.px(14), self.px(4)))
        self.list.canvas.configure(
            height=self.list.row_height * min(len(self._addresses), _ADDRESSES_IN_SIGHT)
        )
        self.list.grid(row=4, sticky="new")

    def _show_link(self) -> None:
        link, file = self._chosen.link, io.BytesIO()
        code = segno.make_qr(link, error="m")
        modules = int(code.symbol_size()[0])
        code.save(file, "ppm", scale=max(self.px(_CODE_SIZE) // modules, 1))
        self._code = tk.PhotoImage(master=self, data=file.getvalue())
        self._picture.configure(image=self._code)
        change(self._link, text=link)
        if _is_this_computer(self._chosen.host):
            change(self._advice, text=_("This link works on this computer only."))
        else:
            change(self._advice, text=_("Scan the code or open the link, on any phone or computer."))
        self.list.show([(address, address == self._chosen) for address in self._addresses])

    def _draw(self, row: Row, item: tuple[Address, bool]) -> None:
        (address, chosen), palette = item, self.look.palette
        if chosen or row.hovered:
            row.shade(palette.raised)
        row.icon(self.px(18), icons.copy, palette.muted)
        row.text(self.px(38), str(address), self.look.strong, palette.text, until=row.width)
        row.on_click(partial(self._choose, address))

    def _choose(self, address: Address) -> None:
        self._chosen = address
        self._show_link()
        copy(self.shell, str(address))


def copy(shell: Shell, address: str) -> None:
    shell.window.clipboard_clear()
    shell.window.clipboard_append(address)
    shell.say(_("Copied {address}").format(address=address))


def _is_this_computer(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host.lower() == "localhost"

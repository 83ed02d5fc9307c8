"""The Invite dialog gives the room's link, its QR code, the big screen, and the addresses to type."""

from functools import partial
from tkinter import ttk

from minepot.protocol import Address

from ...language import _
from ...room.links import is_this_computer
from ..look import icons
from ..pages.dialogs import Dialog
from ..shell import Shell
from ..widgets.controls import Button, change, paragraph
from ..widgets.qr_code import QrCode
from ..widgets.row_list import Row, RowList
from .exports import browse
from .visit import Visit

_CODE_SIZE = 190
_ADDRESSES_IN_SIGHT = 4


class Invitation(Dialog):
    """A hosted room lists every address, since the likeliest may belong to a VPN or a container."""

    def __init__(self, shell: Shell, visit: Visit) -> None:
        super().__init__(shell, _("Invite players"), width=600)
        self._visit = visit
        self._code = QrCode(self.body, _CODE_SIZE)
        self._link = paragraph(self.body, style="Strong")
        self._advice = paragraph(self.body)
        buttons = ttk.Frame(self.body)
        copy_link = Button(buttons, _("Copy Link"), lambda: copy(shell, visit.shared.link), icons.copy)
        copy_link.pack(side="left", padx=(0, self.px(6)))
        Button(buttons, _("Big screen"), self._open_big_screen, icons.play).pack(side="left")
        self.list = RowList(self.body, 32, self._draw)
        if self.docked:
            for part in (self._code, self._link, buttons):
                part.grid(sticky="ew", pady=self.px(3))
        else:
            self._code.grid(row=0, column=1, rowspan=5, sticky="n", padx=(self.px(20), 0))
            self._advice.grid(row=0, sticky="ew")
            self._link.grid(row=1, sticky="ew", pady=self.px(8))
            buttons.grid(row=2, sticky="w")
            self._list_addresses(hosted=visit.hosted is not None)

    def refresh(self, now_s: float) -> None:
        shared = self._visit.shared
        self._code.show(shared.link)
        change(self._link, text=shared.link)
        if is_this_computer(shared.host):
            change(self._advice, text=_("This link works on this computer only."))
        else:
            change(self._advice, text=_("Scan the code or open the link, on any phone or computer."))
        self.list.show([(address, address == shared) for address in self._visit.addresses_to_share])

    def _open_big_screen(self) -> None:
        link = f"{self._visit.shared.link}?screen"
        self.shell.say(_("The big screen opens in your browser, at {link}").format(link=link), seconds=8)
        browse(self.shell, link, _("No browser would open. The big screen is at {link}").format(link=link))

    def _list_addresses(self, *, hosted: bool) -> None:
        text = _("In Minepot's window, choose Join Room and type an address:")
        if hosted:
            text = _(
                "Join Room takes any of these addresses; choose one for its code. "
                "If none works, allow TCP port {port} in this computer's firewall."
            ).format(port=self._visit.shared.port)
        paragraph(self.body, text).grid(row=3, sticky="ew", pady=(self.px(14), self.px(4)))
        self.list.canvas.configure(
            height=self.list.row_height * min(len(self._visit.addresses_to_share), _ADDRESSES_IN_SIGHT)
        )
        self.list.grid(row=4, sticky="new")

    def _draw(self, row: Row, item: tuple[Address, bool]) -> None:
        (address, chosen), palette = item, self.look.palette
        if chosen or row.hovered:
            row.shade(palette.raised)
        row.icon(self.px(18), icons.copy, palette.muted)
        row.text(self.px(38), str(address), self.look.strong, palette.text, until=row.width)
        row.on_click(partial(self._choose, address))

    def _choose(self, address: Address) -> None:
        self._visit.shared = address
        copy(self.shell, str(address))


def copy(shell: Shell, address: str) -> None:
    shell.clipboard_clear()
    shell.clipboard_append(address)
    shell.say(_("Copied {address}").format(address=address))

"""As the window opens, it offers back a seat that was left behind, or joins a given address."""

from collections.abc import Callable
from contextlib import suppress

from minepot.protocol import Address, Closed

from ...files.saved_seats import SavedSeat, take_abandoned_seat
from ...language import _
from ...wording import displayable
from ..shell import Shell
from ..widgets.controls import Button, Command, label, paragraph
from .join import JoinPage
from .join_draft import JoinDraft
from .page import Page


def arrive(
    shell: Shell,
    address: Address | None,
    on_failure: Callable[[Closed], None] | None = None,
    host_key: str | None = None,
) -> None:
    """Choose the first page. `on_failure` hears if `address` cannot be joined."""

    def start_afresh() -> None:
        if address:
            draft = JoinDraft(shell, str(address), on_failure, host_key)
            shell.go(JoinPage, draft)
            draft.join()
        else:
            shell.go_home()

    if not host_key and (found := take_abandoned_seat(address)):  # a resume would not read the host key
        claim, seat = found

        def take_back() -> None:
            draft = JoinDraft(shell, str(seat.address))
            shell.go(JoinPage, draft)
            draft.take_back(seat, claim)

        def decline() -> None:
            with suppress(OSError):
                claim.forget()
            start_afresh()

        shell.go(SeatOffer, seat, take_back, decline)
    elif address:
        start_afresh()


class SeatOffer(Page):
    def __init__(self, shell: Shell, seat: SavedSeat, take_back: Command, decline: Command) -> None:
        super().__init__(shell, "Minepot")
        panel = self.centred_card(360)
        label(panel, _("Welcome back"), "Heading").grid(sticky="w")
        text = _("Minepot closed while you were {name} at {address}. Your seat and score may still be there.")
        paragraph(panel, displayable(text.format(name=seat.name, address=seat.address))).grid(
            sticky="ew", pady=self.px(12)
        )
        self.first_focus = Button(panel, _("Take My Seat Back"), take_back, style="Accent")
        self.first_focus.grid(sticky="ew", ipady=self.px(4), pady=self.px(8))
        Button(panel, _("No, Thanks"), decline).grid(sticky="ew", ipady=self.px(4))

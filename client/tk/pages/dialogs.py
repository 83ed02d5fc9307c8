"""A dialog lies over a page. It opens no window and starts no loop, so the game goes on beneath."""

from tkinter import ttk

from ...language import _
from ..shell import Shell
from ..widgets.controls import Button, Command, card, paragraph
from .page import Page


class Dialog(Page):
    """A dialog's content is gridded into `body`. With an `action`, the other button cancels.

    It fills the window, unless the page beneath has a dock for it: then it is `docked`, and narrow.
    """

    def __init__(self, shell: Shell, title: str, action: tuple[str, Command] | None = None, width: int = 380):
        super().__init__(shell, "Minepot", back=shell.close_dialog)
        self.docked = shell.page.dock is not None
        self.panel = panel = self._docked_card() if self.docked else self.centred_card(width)
        paragraph(panel, title, "Heading").grid(sticky="ew")
        self.body = ttk.Frame(panel)
        self.body.columnconfigure(0, weight=1)
        self.body.grid(
            sticky="ew", pady=(self.px(6), self.px(8)) if self.docked else (self.px(10), self.px(16))
        )
        buttons = ttk.Frame(panel)
        buttons.grid(sticky="e")
        self.first_focus = Button(buttons, _("Cancel") if action else _("Close"), shell.close_dialog)
        self.first_focus.pack(side="left", ipadx=self.px(10))
        if action:
            Button(buttons, *action, style="Accent").guarded().pack(padx=(self.px(8), 0), ipadx=self.px(10))

    def _docked_card(self) -> ttk.Frame:
        self.toolbar.grid_remove()
        self.stage.grid_remove()
        panel = card(self, 14)
        panel.place(relwidth=1, relheight=1)
        return panel


class Message(Dialog):
    def __init__(
        self, shell: Shell, title: str, text: str, action: tuple[str, Command] | None = None
    ) -> None:
        super().__init__(shell, title, action)
        paragraph(self.body, text).grid(sticky="ew")

"""A dialog lies over a page. It opens no window and starts no loop, so the game goes on beneath."""

from collections.abc import Callable, Mapping
from tkinter import ttk

from ...language import _
from ..shell import Shell
from ..widgets.controls import Button, Command, card, paragraph
from ..widgets.form import Form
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


class NumbersDialog(Dialog):
    """This dialog asks for numbers. `apply` reads them with `number`, which may raise, and closes it."""

    def __init__(
        self,
        shell: Shell,
        captions: Mapping[str, str],
        typed: dict[str, str],
        apply: Callable[["NumbersDialog"], None],
        on_refresh: Callable[["NumbersDialog"], None] = lambda dialog: None,
    ) -> None:
        super().__init__(shell, _("Custom board"), (_("Apply"), self._submit))
        self.form = Form(typed, self._submit)
        self._captions, self._typed, self._apply, self._on_refresh = captions, typed, apply, on_refresh
        self.body.columnconfigure((0, 1, 2), weight=1, uniform="field")
        for index, (key, caption) in enumerate(captions.items()):
            row, column = divmod(index, 3)
            field = self.form.field(self.body, key, caption)
            field.grid(row=row, column=column, sticky="ew", padx=self.px(3), pady=self.px(4))
        self.first_focus = next(iter(self.form.boxes.values()))

    def refresh(self, now_s: float) -> None:
        self._on_refresh(self)

    def number(self, key: str, lowest: float, highest: float, *, whole: bool = True) -> float:
        try:
            value = int(self._typed[key]) if whole else float(self._typed[key].replace(",", "."))
            if lowest <= value <= highest:
                return value
        except ValueError:
            pass
        self.form.boxes[key].focus_set()
        remedy = _("{field}: type a number from {lowest:g} to {highest:g}.")
        raise ValueError(remedy.format(field=self._captions[key], lowest=lowest, highest=highest))

    def _submit(self) -> None:
        self.shell.hush()
        try:
            self._apply(self)
        except ValueError as mistake:
            self.shell.say(str(mistake), "bad", seconds=8)

"""Every page has a toolbar, a stage, and a line at the bottom for prompts and toasts."""

from collections.abc import Callable
from tkinter import ttk

from ...language import _
from ...wording import Toast
from ..look import icons
from ..look.icons import Icon
from ..shell import Screen, Shell
from ..widgets.controls import Button, Command, IconButton, card, change, label

MARGIN = 12
FOOTER = 46


class Page(Screen):
    def __init__(self, shell: Shell, title: str, subtitle: str = "", back: Command | None = None) -> None:
        super().__init__(shell, style="Stage.TFrame")
        self.shell = shell
        self.look = shell.look
        self.px = px = self.look.px
        self.first_focus = self
        self._back = back
        self.prompt: Toast | None = None  # shown while there is no toast
        self.toolbar = ttk.Frame(self, padding=(px(10), 0), height=px(54))
        self.toolbar.pack_propagate(False)
        self.stage = ttk.Frame(self, style="Stage.TFrame")
        self.stage.grid_propagate(False)
        self.toolbar.grid(row=0, sticky="ew")
        self.stage.grid(row=2, sticky="nsew", padx=px(MARGIN), pady=(px(MARGIN), px(FOOTER)))
        self.grid_propagate(False)
        self.rowconfigure(2, weight=1)
        self.columnconfigure(0, weight=1)
        self.footer = label(self, justify="center")
        self._fill_toolbar(title, subtitle, back)

    def show_toast(self, toast: Toast | None) -> None:
        if toast := toast or self.prompt:
            style, width = f"{toast.tone}.Toast.TLabel", max(self.winfo_width() - self.px(60), self.px(600))
            change(self.footer, text=toast.text, style=style, wraplength=width)
            if not self.footer.winfo_manager():
                self.footer.place(relx=0.5, rely=1, y=-self.px(8), anchor="s")
        else:
            self.footer.place_forget()

    def escape(self) -> None:
        if self._back:
            self._back()

    def add_tool(self, caption: str, command: Command, icon: Icon) -> IconButton:
        """Tools are added from right to left."""
        tool = IconButton(self.toolbar, caption, command, icon)
        tool.pack(side="right", padx=self.px(1), before=self._titles)
        return tool

    def add_zoom_tools(self, zoom: Callable[[int], None]) -> list[IconButton]:
        return [
            self.add_tool(_("Zoom in"), lambda: zoom(1), icons.plus),
            self.add_tool(_("Zoom out"), lambda: zoom(-1), icons.minus),
        ]

    def centred_card(self, width: int) -> ttk.Frame:
        """Add a card in the middle of the stage, with one column of this width."""
        panel = card(self.stage, 22)
        panel.columnconfigure(0, minsize=self.px(width))
        panel.place(relx=0.5, rely=0.5, anchor="center")
        return panel

    def _fill_toolbar(self, title: str, subtitle: str, back: Command | None) -> None:
        shell, px = self.shell, self.px
        if back:
            # A dialog's arrow lies over this one, so a double click would press both.
            IconButton(self.toolbar, _("Back"), back, icons.back).guarded().pack(side="left")
        chinese = "Chinese" if shell.why_no_chinese else "中文"
        other_language = "English" if shell.language == "zh" else chinese
        Button(self.toolbar, other_language, shell.switch_language, icons.globe, "Flat").pack(side="right")
        self._titles = ttk.Frame(self.toolbar)
        self._titles.pack(side="left", padx=px(8))
        self.title = label(self._titles, title, "Strong" if subtitle else "Heading")
        self.title.pack(anchor="w")
        self.subtitle = label(self._titles, subtitle, "Small")
        if subtitle:
            self.subtitle.pack(anchor="w")
        if shell.preferences.current.theme == "dark":
            self.add_tool(_("Light theme"), shell.switch_theme, icons.sun)
        else:
            self.add_tool(_("Dark theme"), shell.switch_theme, icons.moon)

"""The start screen offers a solo game, or a room to create or join."""

from tkinter import ttk

from minepot.engine import LEVELS

from ...language import _
from ...wording import board_size, clock, level_name
from ..look import icons
from ..look.icons import Icon
from ..shell import Shell
from ..solo.controller import SoloController
from ..solo.records import LEVEL_NAMES, RecordsDialog
from ..widgets.controls import Button, Choice, Switch, card, change, label, paragraph, show
from .create import open_create_page
from .custom_board import ask_for_level
from .join import open_join_page
from .page import Page
from .reference import HowToPlay


class StartPage(Page):
    def __init__(self, shell: Shell, solo: SoloController) -> None:
        super().__init__(shell, "")
        self._solo = solo
        self._unfinished = {kind: game for kind, game in solo.waiting_games().items() if game.paused}
        self.add_tool(_("How to play"), lambda: shell.open_dialog(HowToPlay), icons.question)
        self.add_tool(_("Best times"), lambda: shell.open_dialog(RecordsDialog), icons.trophy)
        middle = ttk.Frame(self.stage, style="Stage.TFrame")
        middle.place(relx=0.5, rely=0.5, anchor="center")
        middle.columnconfigure((0, 1), minsize=self.px(364), uniform="card")
        self._masthead(middle).grid(columnspan=2, pady=(0, self.px(22)))
        self._alone(middle).grid(row=1, column=0, sticky="nsew", padx=self.px(7))
        self._together(middle).grid(row=1, column=1, sticky="nsew", padx=self.px(7))

    def refresh(self, now_s: float) -> None:
        preferences = self.shell.preferences.current
        name = preferences.level.name
        self._levels.set(name if name in LEVEL_NAMES else "custom")
        for key, button in self._levels.buttons.items():
            level = LEVELS.get(key) or (None if name in LEVEL_NAMES else preferences.level)
            if level and (game := self._unfinished.get((level, preferences.no_guess))):
                detail = _("Unfinished, at {time}").format(time=clock(int(game.elapsed_s(now_s))))
            else:
                detail = board_size(level) if level else _("Any size")
            change(button, text=f"{level_name(key)}\n{detail}")
        self._no_guess.set(preferences.no_guess)
        unfinished = (preferences.level, preferences.no_guess) in self._unfinished
        show(self._open_game, not unfinished)
        show(self._continue_game, unfinished)

    def _masthead(self, parent: ttk.Frame) -> ttk.Frame:
        masthead = ttk.Frame(parent, style="Stage.TFrame")
        logo = label(masthead, style="Tagline", image=self.look.icon(icons.logo, size=80))
        logo.grid(rowspan=2, padx=(0, self.px(18)))
        label(masthead, "Minepot", "Giant").grid(row=0, column=1, sticky="sw")
        tagline = label(masthead, _("One board, secret calls, and a pot for those who are right."), "Tagline")
        tagline.grid(row=1, column=1, sticky="nw")
        return masthead

    def _alone(self, parent: ttk.Frame) -> ttk.Frame:
        panel = self._card(parent, _("Play alone"), icons.flag)
        captions = {name: level_name(name) for name in (*LEVEL_NAMES, "custom")}
        self._levels = Choice(panel, captions, self._choose, columns=2)
        self._levels.grid(sticky="new")
        self._no_guess = Switch(panel, _("No guessing needed"), self._set_no_guess)
        self._no_guess.grid(sticky="w", pady=self.px(8))
        self._open_game = Button(panel, _("Open Game"), self._solo.open_game, icons.play, "Accent")
        self._continue_game = Button(panel, _("Continue Game"), self._solo.open_game, icons.play, "Accent")
        for button in (self._open_game, self._continue_game):
            button.grid(row=3, sticky="ew", ipady=self.px(4))
        return panel

    def _together(self, parent: ttk.Frame) -> ttk.Frame:
        shell, panel = self.shell, self._card(parent, _("Play together"), icons.person)
        steps = ttk.Frame(panel)
        steps.columnconfigure(1, weight=1)
        steps.grid(sticky="new")
        for row, (icon, colour, text) in enumerate(
            [
                (icons.mine, self.look.palette.bad, _("Each round, call one cell: mine or not.")),
                (icons.tick, self.look.palette.good, _("Right calls on a cell share the pot.")),
                (icons.robot, self.look.palette.accent, _("Play with friends, bots or both.")),
            ]
        ):
            label(steps, image=self.look.icon(icon, colour, 20)).grid(row=row, pady=self.px(8))
            paragraph(steps, text).grid(row=row, column=1, sticky="ew", padx=(self.px(10), 0))
        create = Button(panel, _("Create Room"), lambda: open_create_page(shell), icons.plus)
        create.grid(sticky="ew", ipady=self.px(4), pady=self.px(8))
        join = Button(panel, _("Join Room"), lambda: open_join_page(shell), icons.person, "Accent")
        join.grid(sticky="ew", ipady=self.px(4))
        return panel

    def _card(self, parent: ttk.Frame, title: str, icon: Icon) -> ttk.Frame:
        panel = card(parent)
        panel.rowconfigure(1, weight=1)
        heading = label(panel, f" {title}", "Heading", image=self.look.icon(icon, size=20), compound="left")
        heading.grid(sticky="w", pady=(0, self.px(12)))
        return panel

    def _set_no_guess(self, on: bool) -> None:
        self.shell.hush()  # a refusal of the last choice no longer holds
        self.shell.preferences.change(no_guess=on)

    def _choose(self, name: str) -> None:
        self.shell.hush()
        if name == "custom":
            ask_for_level(self.shell)
        else:
            self.shell.preferences.change(level=LEVELS[name])

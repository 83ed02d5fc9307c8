"""This module draws the ttk theme. Ready-made ones are bitmaps, whose controls come out half size at 200%."""

import tkinter as tk
from tkinter import ttk
from typing import Any

from .look import Look
from .palette import GOLD, GREEN, INK, PALETTES, RED, WHITE, mix

Fills = dict[str, tuple[str, str | None]]  # a ttk state, or "" for any other: the fill and the edge

_FOCUS_RING = "ring"  # in place of an edge's colour


def use_theme(root: tk.Tk, look: Look, name: str) -> None:
    look.palette = PALETTES[name]
    style = ttk.Style(root)
    if name not in style.theme_names():
        style.theme_create(name, parent="clam")
        style.theme_use(name)
        builder = _Builder(style, look)
        for build in (builder.frames, builder.labels, builder.buttons, builder.entries, builder.scrollbars):
            build()
    style.theme_use(name)
    root.configure(background=look.palette.backdrop)


class _Builder:
    def __init__(self, style: ttk.Style, look: Look) -> None:
        self._style: Any = style
        self._look = look
        self._palette = look.palette

    def frames(self) -> None:
        palette, configure = self._palette, self._style.configure
        configure(".", background=palette.surface, foreground=palette.text, font=self._look.body)
        configure("Stage.TFrame", background=palette.backdrop)
        self._rounded("Card.TFrame", {"": (palette.surface, None)}, on=palette.backdrop, radius=14)

    def labels(self) -> None:
        look, palette, configure = self._look, self._palette, self._style.configure
        configure("Muted.TLabel", foreground=palette.muted)
        configure("Small.TLabel", foreground=palette.muted, font=look.small)
        configure("Tag.TLabel", foreground=palette.accent, font=look.small)
        configure("Notice.TLabel", foreground=palette.accent, font=look.strong)
        configure("Strong.TLabel", font=look.strong)
        configure("Heading.TLabel", font=look.heading)
        configure("Figure.TLabel", font=look.figure)
        configure("Giant.TLabel", font=look.giant, background=palette.backdrop)
        configure("Tagline.TLabel", foreground=palette.muted, background=palette.backdrop)
        configure("Banner.TLabel", background=GOLD, foreground=INK, font=look.strong, padding=look.px(6))
        configure("Tip.TLabel", background=palette.text, foreground=palette.surface, padding=look.px(4))
        for tone, fill, ink in (
            ("quiet", palette.backdrop, palette.muted),
            ("plain", palette.text, palette.surface),
            ("gold", GOLD, INK),
            ("good", GREEN, WHITE),
            ("bad", RED, WHITE),
        ):
            name, font = f"{tone}.Toast.TLabel", look.body if tone == "quiet" else look.strong
            self._rounded(name, {"": (fill, None)}, "Label.label", on=palette.backdrop, radius=12)
            configure(name, foreground=ink, background=fill, font=font, padding=(look.px(14), look.px(5)))

    def buttons(self) -> None:
        look, palette, configure = self._look, self._palette, self._style.configure
        tinted = mix(palette.surface, GOLD, 0.16)
        for name, fill in (("TButton", palette.raised), ("Flat.TButton", palette.surface)):
            fills: Fills = {
                "": (fill, None),
                "selected focus": (mix(palette.surface, GOLD, 0.3), _FOCUS_RING),
                "selected": (tinted, GOLD),
                "disabled": (mix(fill, palette.surface, 0.5), None),
                "pressed": (palette.line, None),
                "focus": (fill, _FOCUS_RING),
                "active": (mix(palette.raised, palette.line, 0.5), None),
            }
            self._rounded(name, fills, "Button.label")
        fills = {
            "": (GOLD, None),
            "disabled": (palette.raised, None),
            "pressed": (mix(GOLD, INK, 0.12), None),
            "focus": (GOLD, _FOCUS_RING),
            "active": (mix(GOLD, WHITE, 0.2), None),
        }
        self._rounded("Accent.TButton", fills, "Button.label")
        configure("TButton", padding=(look.px(10), look.px(6)), anchor="center", justify="center", width=0)
        configure("Flat.TButton", padding=(look.px(7), look.px(5)), anchor="w")
        configure("Accent.TButton", foreground=INK, font=look.strong)
        self._style.map("TButton", foreground=[("disabled", palette.muted)])

    def entries(self) -> None:
        look, palette = self._look, self._palette
        fill = mix(palette.surface, palette.backdrop, 0.4)
        self._rounded("TEntry", {"": (fill, palette.line), "focus": (fill, GOLD)}, "Entry.textarea")
        self._style.configure(
            "TEntry",
            padding=(look.px(9), look.px(6)),
            insertcolor=palette.text,
            insertwidth=look.px(1),
            selectbackground=GOLD,
            selectforeground=INK,
        )

    def scrollbars(self) -> None:
        look, palette = self._look, self._palette
        for prefix, on in (("", palette.surface), ("Stage.", palette.backdrop)):
            for axis, shape, along in (("Vertical", (8, 32), "ns"), ("Horizontal", (32, 8), "ew")):
                name = f"{prefix}{axis}.TScrollbar"
                rest, active, hidden = (
                    look.plate(look.px(shape[0]), look.px(shape[1]), fill, radius=4, on=on)
                    for fill in (mix(palette.line, palette.muted, 0.3), palette.muted, on)
                )
                states = ("disabled", hidden), ("active", active)
                self._style.element_create(f"{name}.thumb", "image", rest, *states, border=look.px(3))
                thumb = (f"{name}.thumb", {"expand": 1, "sticky": "nswe"})
                self._style.layout(
                    name, [(f"{axis}.Scrollbar.trough", {"sticky": along, "children": [thumb]})]
                )
                self._style.configure(name, troughcolor=on, bordercolor=on, background=on)

    def _rounded(
        self, name: str, fills: Fills, content: str | None = None, on: str | None = None, radius: int = 8
    ) -> None:
        """Lay a style out as a rounded box, stretched around its content."""
        look = self._look
        size = (look.px(96), look.px(48 if content else 96))
        on = on or self._palette.surface
        plates = {
            state: look.focus_plate(*size, fill, radius, on)
            if edge == _FOCUS_RING
            else look.plate(*size, fill, edge, radius, on)
            for state, (fill, edge) in fills.items()
        }
        states = [(*state.split(), plate) for state, plate in plates.items() if state]
        box = f"{name}.box"
        stretching = {"border": look.px(radius), "padding": 0, "width": 0, "height": 0, "sticky": "nswe"}
        self._style.element_create(box, "image", plates[""], *states, **stretching)
        layout: dict[str, object] = {"sticky": "nswe"}
        if content:
            layout["children"] = [
                ("padding", {"sticky": "nswe", "children": [(content, {"sticky": "nswe"})]})
            ]
        self._style.layout(name, [(box, layout)])

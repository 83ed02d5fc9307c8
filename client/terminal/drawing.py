"""This module draws boards and odds. Colour only repeats what the characters say."""

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from minepot.engine import cell_name, format_odds
from minepot.engine.cells import column_name
from minepot.engine.odds import Odds
from minepot.engine.proofs import Proof
from minepot.engine.solo import Cell

Tile = tuple[str, str]
"""A tile is what a cell shows, and its style."""

_STYLES = {
    "1": "bright_blue",
    "2": "green",
    "3": "red",
    "4": "magenta",
    "5": "yellow",
    "6": "cyan",
    "7": "bold",
    "8": "bold",
    "F": "bold bright_white on blue",
    "*": "bold",
    "!": "bold bright_white on red",
    "X": "bold black on yellow",
}
_SAFE_STYLE = "bold color(231) on color(28)"
_PROOF_STYLE = "bold black on yellow"
_MINE_STYLE = "bold color(231) on color(124)"
_RISK_STYLES = [f"color(16) on color({shade})" for shade in (157, 193, 229, 223, 217, 210)]
_CELLS_NAMED = 12


class Terminal:
    def __init__(self, console: Console | None = None) -> None:
        self._console = console or Console(soft_wrap=True)

    def say(self, text: str = "", style: str = "") -> None:
        self._console.print(Text(text, style))  # as Text, nothing that the player typed is read as markup

    def explain(self, text: str) -> None:
        """Wrap long sentences, which a terminal would break in the middle of a word."""
        self._console.print(Text(text), soft_wrap=not self._console.is_terminal)

    def clear(self) -> None:
        self._console.clear()

    def draw_board(self, rows: Sequence[str], chosen: Cell | None = None, proof: Proof | None = None) -> None:
        """The `chosen` cell is a safe one, and the cells of its `proof` are marked too."""
        width = 3 if 3 * len(rows[0]) + 10 <= self._console.width else 2
        tiles = [[_tile(symbol) for symbol in row] for row in rows]
        marks = {">{}": proof.numbers, "?": proof.shared, "*": proof.mines} if proof else {}
        for mark, cells in marks.items():
            for row, col in cells:
                tiles[row][col] = mark.format(rows[row][col]), _PROOF_STYLE
        if chosen:
            tiles[chosen[0]][chosen[1]] = "o", _SAFE_STYLE
        self._draw(tiles, width)

    def draw_odds(self, rows: Sequence[str], odds: Odds) -> None:
        tiles = []
        hidden = []
        for row, symbols in enumerate(rows):
            tiles.append([_tile(symbol) for symbol in symbols])
            for col, chance in enumerate(odds[row]):
                if chance is not None and symbols[col] == ".":
                    tiles[row][col] = _odds_tile(chance)
                    hidden.append((cell_name(row, col), chance))
        self._draw(tiles, width=5)
        if hidden:
            self._sum_up(hidden)

    def _sum_up(self, hidden: list[tuple[str, float]]) -> None:
        lowest = min(chance for _, chance in hidden)
        if lowest < 1:
            label = f"Safest, at {format_odds(lowest)}" if lowest else "Safe"
            self.say(f"{label}: {_listed([name for name, chance in hidden if chance == lowest])}")
        if mines := [name for name, chance in hidden if chance == 1]:
            self.say(f"Mines: {_listed(mines)}")

    def _draw(self, tiles: list[list[Tile]], width: int) -> None:
        """A board wider than the terminal is drawn in bands of columns, since wrapped rows are unreadable."""
        cols = len(tiles[0])
        margin = len(str(len(tiles)))
        band = max(1, (self._console.width - 2 * margin - 5) // width) if self._console.is_terminal else cols
        for start in range(0, cols, band):
            names = [column_name(col) for col in range(start, min(start + band, cols))]
            for heading in _headings(names, width):
                self.say(" " * (margin + 2) + heading, "dim")
            for number, row in enumerate(tiles, 1):
                shown = [(_pad(text, width), style) for text, style in row[start : start + band]]
                labels = (f"{number:>{margin}} |", "dim"), (f" | {number}", "dim")
                self._console.print(Text.assemble(labels[0], *shown, labels[1]))
            self.say()


def _pad(text: str, width: int) -> str:
    return f"{text:>2} " if width == 3 else text.rjust(width)


def _headings(names: list[str], width: int) -> list[str]:
    """Where `AA` would touch its neighbour, its letters are stacked."""
    if len(names[-1]) < width:
        return ["".join(_pad(name, width) for name in names)]
    return ["".join(_pad(name.rjust(2)[line], width) for name in names) for line in (0, 1)]


def _tile(symbol: str) -> Tile:
    return " " if symbol == "0" else symbol, _STYLES.get(symbol, "")


def _odds_tile(chance: float) -> Tile:
    if chance in (0, 1):
        return format_odds(chance), _MINE_STYLE if chance else _SAFE_STYLE
    # The square root spreads the shades over the low odds, where the choices are made.
    return format_odds(chance), _RISK_STYLES[min(int(chance**0.5 * len(_RISK_STYLES)), len(_RISK_STYLES) - 1)]


def _listed(names: list[str]) -> str:
    more = len(names) - _CELLS_NAMED
    return " ".join(names[:_CELLS_NAMED]) + (f" and {more} more" if more > 0 else "")

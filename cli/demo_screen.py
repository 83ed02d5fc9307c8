"""Draws the demo's match. Nothing depends on colour, so piped output says the same."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from minepot.engine.cells import cell_name, column_name
from minepot.protocol.events import Rows, Standings
from minepot.protocol.view import RoomView

_SHOWN_PLAYERS = 12
_CELL_STYLES = {".": "dim", "*": "bold red", "0": "dim", "1": "bright_blue", "2": "green", "3": "magenta"}
_MEDALS = {1: ("gold", "bold yellow"), 2: ("silver", "bold"), 3: ("bronze", "dark_orange3")}
_ENDINGS = {"cleared": "the board is cleared", "time": "time is up", "stopped": "the match was stopped"}


def round_screen(view: RoomView) -> RenderableType:
    reveal = view.last_reveal
    title = f"Round {reveal.round}, pot {reveal.pot}" if reveal else f"The opening: {view.mines} mines"
    picked = {(row, col) for row, col, _, _ in reveal.tallies} if reveal else set()
    side_by_side = Table.grid(padding=(0, 3))
    side_by_side.add_row(_board(view.board, picked), _scores(view))
    return Group(Text(title, "bold"), side_by_side, Text())


def leaderboard(view: RoomView, standings: Standings) -> RenderableType:
    table = _table("Rank", "Player", "Score", "")
    for player in standings.players[:_SHOWN_PLAYERS]:
        medal, style = _MEDALS.get(player.rank or 0, ("", ""))
        table.add_row(str(player.rank), Text(player.name), str(player.score), medal, style=style)
    if standings.total > _SHOWN_PLAYERS:
        table.add_row("", f"and {standings.total - _SHOWN_PLAYERS} more")
    ending = Text(f"After {view.round} rounds, {_ENDINGS[standings.reason]}.", "bold")
    return Group(ending, _board(standings.board, set()), Text("\nLeaderboard", "bold"), table)


def _board(rows: Rows, picked: set[tuple[int, int]]) -> Text:
    """The cells picked this round are in brackets, where the board is narrow enough for them."""
    roomy = len(rows[0]) <= 9
    letters = [column_name(col) for col in range(len(rows[0]))]
    text = Text(no_wrap=True)
    text.append("   " + "".join(f" {letter} " if roomy else f"{letter} " for letter in letters), "dim")
    for row, cells in enumerate(rows):
        text.append(f"\n{row + 1:>2} ", "dim")
        for col, cell in enumerate(cells):
            is_picked = (row, col) in picked
            padded = f"[{cell}]" if is_picked else f" {cell} "
            style = _CELL_STYLES.get(cell, "yellow") + (" reverse" if is_picked else "")
            text.append(padded if roomy else f"{cell} ", style)
    return text


def _scores(view: RoomView) -> Table:
    reveal = view.last_reveal
    calls = {
        player: f"{cell_name(row, col)} {'mine' if mine else 'safe'}"
        for player, row, col, mine in (reveal.calls if reveal else ())
    }
    deltas = {player: delta for player, delta, _, _ in (reveal.scores if reveal else ())}
    table = _table("Player", "Pick", "Won", "Score")
    players = [player for player in view.listed if player.role == "player"]
    for player in sorted(players, key=lambda player: (-player.score, player.name))[:_SHOWN_PLAYERS]:
        delta = deltas.get(player.id)
        won = Text() if delta is None else Text(f"{delta:+}", "green" if delta > 0 else "red")
        table.add_row(Text(player.name), calls.get(player.id, ""), won, str(player.score))
    return table


def _table(*headers: str) -> Table:
    table = Table(box=None, padding=(0, 1), pad_edge=False)
    for header in headers:
        table.add_column(
            header, justify="right" if header in ("Rank", "Won", "Score") else "left", no_wrap=True
        )
    return table

"""`minepot history` lists the finished matches as it reads them, or prints one as a script."""

import json
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import click
from attrs import asdict

from minepot.harness.replay import match_script
from minepot.server.storage.history import HistoryEntry, iter_matches, read_match

from . import params
from .folders import data_option, stored_data
from .output import out_option, put_out

_SHOWN_PLAYERS = 10
_CAUSES = {
    "newcomer": "its players had left and someone was waiting",
    "drain": "the server was shutting down",
    "empty": "everyone had left",
    "interrupted": "the server was interrupted",
    "closed": "the room was closed",
}


@click.command("history")
@data_option
@click.option("--room", type=params.TEXT, help="Only this room's matches.")
@click.option("--last", type=click.IntRange(1, 2**31), metavar="N", help="Only the newest N.")
@click.option("--json", "as_json", is_flag=True, help="Print a list, with every player.")
@click.option(
    "--script",
    "script_id",
    type=click.IntRange(1, 2**62),
    metavar="ID",
    help="Print this match as a .match file.",
)
@out_option
def command(
    data: Path | None,
    room: str | None,
    last: int | None,
    as_json: bool,
    script_id: int | None,
    out: Path | None,
) -> None:
    """List a server's finished matches, or print one as a script."""
    if as_json and script_id:
        raise click.UsageError("--script prints a script, not JSON. Give one or the other.")
    with stored_data(data) as folder:
        if script_id:
            put_out(match_script(*read_match(folder, script_id)), out)
            return
        entries = iter_matches(folder, room=room and room.lower(), last=last)
        first = next(entries, None)  # so that a wrong folder is found before --out is emptied
        if first is None:
            put_out("[]\n" if as_json else "No finished matches.\n", out)
        else:
            put_out((_json_pieces if as_json else _text_pieces)(first, entries), out)


def _json_pieces(first: HistoryEntry, rest: Iterator[HistoryEntry]) -> Iterator[str]:
    yield f"[{json.dumps(_as_dict(first))}"
    yield from (f", {json.dumps(_as_dict(entry))}" for entry in rest)
    yield "]\n"


def _text_pieces(first: HistoryEntry, rest: Iterator[HistoryEntry]) -> Iterator[str]:
    yield f"{_as_text(first)}\n"
    yield from (f"\n{_as_text(entry)}\n" for entry in rest)


def _as_dict(entry: HistoryEntry) -> dict[str, object]:
    match = entry.match
    return {
        "id": entry.id,
        "room": entry.room,
        "match": match.number,
        "ended_at": datetime.fromtimestamp(match.ended_at, UTC).isoformat(),
        "reason": match.reason,
        "rounds": match.rounds,
        "settings": asdict(match.settings),
        "players": [asdict(player) for player in match.players],
        "stopped_by": match.stopped_by,
        "cause": match.cause,
    }


def _as_text(entry: HistoryEntry) -> str:
    match, board = entry.match, entry.match.settings
    ended = datetime.fromtimestamp(match.ended_at)
    lines = [
        f"#{entry.id}  {ended:%Y-%m-%d %H:%M}  {entry.room}, match {match.number}: "
        f"{board.rows}x{board.cols} with {board.mines} mines, ended in round {match.rounds} ({match.reason})"
    ]
    if match.stopped_by:
        lines[0] += f", by {match.stopped_by}"
    elif match.cause:
        lines[0] += f", as {_CAUSES[match.cause]}"
    shares_score = Counter(player.score for player in match.players)
    for player in match.players[:_SHOWN_PLAYERS]:
        lines.append(f"{player.rank:>5}. {player.score:>+6}  {player.name}{' (bot)' if player.bot else ''}")
        if player.time_ms is not None and shares_score[player.score] > 1:
            lines[-1] += f", in {player.time_ms / 1000:.3f} s"
        if player.first_round > 1:
            lines[-1] += f", from round {player.first_round}"
    if len(match.players) > _SHOWN_PLAYERS:
        lines.append(f"{'':>15}and {len(match.players) - _SHOWN_PLAYERS} more")
    for player in [player for player in match.players if player.kick][:_SHOWN_PLAYERS]:
        assert player.kick
        verb, by = "banned" if player.kick.banned else "kicked", player.kick.by or "the operator"
        lines.append(f"{'':>7}{player.name} was {verb} by {by} in round {player.kick.round}")
    return "\n".join(lines)

"""`minepot review` shows what was skill in a match, and what was luck."""

import json
from datetime import date
from pathlib import Path

import click
from attrs import evolve

from minepot.client.web.review_page import review_page
from minepot.engine.review import DEFAULT_BUDGET_S, review_match
from minepot.engine.review.record import MatchRecord
from minepot.harness.script.recording import RecordingTable
from minepot.harness.script.steps import ScriptError, ScriptFailure
from minepot.protocol.names import name_key, printable
from minepot.protocol.reviews import review_event
from minepot.server.storage.history import read_match
from minepot.server.storage.reviewing import stored_record

from . import params
from .folders import data_option, stored_data
from .output import put_out, warn
from .review_report import as_dict, as_text

_PAGE_SUFFIXES = (".html", ".htm")
_LONGEST_ID = 18  # digits, to fit SQLite's integer


@click.command("review")
@click.argument("source", metavar="FILE.match|ID")
@data_option
@click.option(
    "--match",
    "nth",
    type=click.IntRange(min=1),
    metavar="N",
    help="Which of a script's matches, from 1.  [default: the last]",
)
@click.option("--player", type=params.TEXT, metavar="NAME", help="Follow this player in the table or page.")
@params.duration_option(
    "--time", "budget_ms", default=f"{DEFAULT_BUDGET_S}s", help="The longest that all the odds may take."
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.html",
    help="Write one self-contained page. FILE.txt takes the table instead, and FILE.json the JSON.",
)
def command(
    source: str,
    data: Path | None,
    nth: int | None,
    player: str | None,
    budget_ms: int,
    as_json: bool,
    out: Path | None,
) -> None:
    """Show what was skill in a finished match, and what was luck.

    Give a script, or the ID of a match that `minepot history` lists.
    """
    suffix = out.suffix.lower() if out else None
    if suffix not in (None, *_PAGE_SUFFIXES, ".json", ".txt"):
        raise click.UsageError(f"--out writes a page (.html), JSON (.json) or a table (.txt), not {out}.")
    is_stored = data or (source.removeprefix("#").isdecimal() and not Path(source).is_file())
    if is_stored and nth:
        raise click.UsageError("--match chooses among a script's matches. A stored match has an ID instead.")
    match, day = _stored(data, source) if is_stored else (_scripted(Path(source), nth), date.today())
    if not match.players:
        raise click.UsageError("Every player of this match was erased, so there is nothing to review.")
    followed = None if player is None else _find_player(match, player)
    review = review_match(match, budget_ms / 1000)
    if suffix in _PAGE_SUFFIXES:
        put_out(review_page(review_event(review, followed), followed, room=match.room, day=day), out)
        if as_json:
            put_out(json.dumps(as_dict(review)) + "\n")
    elif as_json or suffix == ".json":
        put_out(json.dumps(as_dict(review)) + "\n", out)
    else:
        put_out(as_text(review, followed), out)
    if review.rounds_without_odds:
        rounds = f"{review.rounds_without_odds:,} of {len(review.rounds):,} rounds"
        warn(f"the odds ran out of time in {rounds}. A longer --time may reach more.")


def _stored(data: Path | None, source: str) -> tuple[MatchRecord, date]:
    digits = source.removeprefix("#")  # as `history` prints it
    if not digits.isdecimal() or len(digits) > _LONGEST_ID:
        raise click.UsageError(
            f"With --data, give a match's ID, not {source!r}. `minepot history` lists them."
        )
    with stored_data(data) as folder:
        entry, rounds = read_match(folder, int(digits))
    match = evolve(stored_record(entry.match, rounds), room=entry.room)
    return match, date.fromtimestamp(entry.match.ended_at)


def _scripted(path: Path, nth: int | None) -> MatchRecord:
    name = printable(str(path))
    table = RecordingTable()
    try:
        table.run_file(path)
    except ScriptError as error:
        raise click.UsageError(printable(str(error))) from None
    except ScriptFailure as failure:
        click.echo(str(failure), err=True)
        raise click.ClickException(f"{name} fails, so it is not reviewed.") from None
    matches = table.finished
    if not matches and table.match_is_running:
        raise click.UsageError(
            f"{name} plays no match to its end. Let the host stop it, or wait until its time is up."
        )
    if not matches:
        raise click.UsageError(f"{name} plays no match, so there is nothing to review.")
    if nth and nth > len(matches):
        raise click.UsageError(f"There is no match {nth}: the last that {name} finishes is {len(matches)}.")
    if table.match_is_running and not nth:
        warn(f"{name} ends during a match, so this is the last one that it finishes.")
    return matches[(nth or len(matches)) - 1]


def _find_player(match: MatchRecord, name: str) -> int:
    for player in match.players:
        if name_key(player.name) == name_key(name):
            return player.id
    raise click.UsageError(f"Nobody called {name!r} played this match. Leave out --player to see who did.")

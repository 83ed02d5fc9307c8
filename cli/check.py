"""`minepot check` tries one entry as a contest would."""

import sys
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any, BinaryIO

import click

from minepot.bots.builtin import STRATEGIES
from minepot.bots.entries.confinement import Confinement
from minepot.bots.entries.finding import is_passed_over
from minepot.bots.entries.hand_ins import hand_in_at
from minepot.bots.failures import BadMove, read_board_note
from minepot.bots.programs.program import ProgramLimits
from minepot.bots.programs.turns import position_view
from minepot.bots.strategy import Move, Odds
from minepot.client.web.review_page import review_page
from minepot.engine import BadBoardError, ImpossiblePositionError, OverBudgetError, mine_odds
from minepot.engine.board import HIDDEN, MINE
from minepot.engine.cells import cell_name
from minepot.engine.formats import read_position
from minepot.engine.position import FLAG, check_shape
from minepot.harness.confidence import percent
from minepot.harness.contest.contestant import Contestant
from minepot.harness.contest.entries import Entry, with_yardsticks
from minepot.harness.contest.entry_files import EntryFiles, Fault
from minepot.harness.contest.report import write_results
from minepot.harness.contest.run import Contest, ContestPlan
from minepot.protocol.names import printable
from minepot.protocol.view import RoomView
from minepot.runtime.plural import counted

from .bot_params import confine, confinement_options, limit_options, saving, seed_option, size_option
from .odds import mine_total, read_board_text
from .progress import progress_bar


@click.command("check")
@click.argument("path", metavar="ENTRY", type=click.Path(path_type=Path))
@click.option("--matches", type=click.IntRange(min=1), default=5, show_default=True)
@click.option("--board", type=click.File("rb"), help="Show its move in this position, and play no match.")
@click.option("--mines", type=click.IntRange(min=0), help="All mines of --board, if the file does not say.")
@size_option
@seed_option
@limit_options
@confinement_options
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keep its output, faults and reviews in this folder, as a contest does.",
)
def command(
    path: Path,
    matches: int,
    board: BinaryIO | None,
    mines: int | None,
    size: str,
    seed: int,
    allow_read: tuple[Path, ...],
    trust_entries: bool,
    out: Path | None,
    **limits: Any,
) -> None:
    """Try one entry as a contest would.

    ENTRY is NAME.py, or a folder or zip with your bot and its files. It plays the built-in bots, under the
    limits of a contest, confined if this system can do that. The exit status is 1 if it has a fault.
    """
    if board and out:
        raise click.UsageError("--board plays no match, so there is nothing to keep; leave --out out")
    if mines is not None and not board:
        raise click.UsageError("--mines is for a position; add --board FILE, or use --size for matches")
    confinement = confine([path, out], allow_read, trust=trust_entries, needed=False)
    try:
        hand_in = hand_in_at(path)
    except (ValueError, OSError) as error:
        raise click.BadParameter(printable(f"{path}: {error}"), param_hint="'ENTRY'") from None
    entry = Entry(hand_in.name, hand_in)
    if board:
        faults = _show_move(entry, ProgramLimits(**limits), confinement, board, mines, seed)
    elif is_passed_over(path.resolve()):
        faults = [Fault(f"A contest passes over anything named like {path.resolve().name}: rename it.", "")]
    else:
        entries = with_yardsticks([entry], STRATEGIES)
        plan = ContestPlan(
            matches=matches,
            seats=len(entries),
            size=size,
            seed=seed,
            limits=ProgramLimits(**limits),
            out=out,
            confinement=confinement,
            seed_alone=True,
        )
        with saving():
            faults = _play_matches(Contest(entries, plan, warn=lambda _: None), entry.name)
    if faults:
        _say(faults[0].line, *faults[0].details.splitlines())
        raise click.exceptions.Exit(1)


def _play_matches(contest: Contest, name: str) -> list[Fault]:
    plan = contest.plan
    with progress_bar("Playing", plan.matches) as advance:
        contest.play(advance, needed=name)
    ranking = contest.ranking()
    row = next(row for row in ranking if row.name == name)
    if not (row.matches or row.sat_out):
        raise click.UsageError("the built-in bots cannot start within these limits; raise --start-time")
    if not row.matches:
        _say(f"{name} would not be accepted, as it cannot load.")
    else:
        if row.sat_out:
            _say(f"{name} would not be accepted: it would sit out, as {row.sat_out}")
        else:
            faults = (
                f"but it lost {counted(row.faults, 'round')} to faults" if row.faults else "with no faults"
            )
            _say(f"{name} would be accepted, {faults}.")
        by_score = sorted((each for each in ranking if each.matches), key=lambda each: -each.mean_score)
        scores = ", ".join(f"{each.name} {each.mean_score:.1f}" for each in by_score)
        _say(
            f"Mean scores in {counted(row.matches, 'match', 'matches')} "
            f"on the {plan.size} board, seed {plan.seed}: {scores}",
            f"It made {row.right:,} right calls and {row.wrong:,} wrong ones. "
            f"Its slowest move took {row.slowest_move_ms:,.0f} of the {plan.limits.move_ms:,} ms allowed.",
        )
    if plan.out:
        write_results(contest, review_page)
        _say(f"Its output and reviews are in {contest.files[name].folder}.")
    if row.faults:
        _say("", "Its first fault:")
    return contest.files[name].faults


class _ShownOutput(EntryFiles):
    def add_output(self, output: bytes) -> None:
        sys.stderr.write(output.decode(errors="replace"))


def _show_move(
    entry: Entry,
    limits: ProgramLimits,
    confinement: Confinement | None,
    file: BinaryIO,
    mines: int | None,
    seed: int,
) -> list[Fault]:
    view, odds = _read_board(file, mines, entry.name)
    files = _ShownOutput(None, entry.name)
    contestant = Contestant(entry, entry.name, limits, files, lambda _: None, confinement)
    try:
        contestant.prepare()
        contestant.start()
        move = contestant.move(1, view, Random(seed), odds)
    except BadMove:
        return files.faults
    finally:
        contestant.stop()
    _say(f"{entry.name} calls {_call_text(move)}, with seed {seed}.")
    if odds is None:
        _say("The position is too hard for exact odds.")
        return []
    chances = {
        Move(row, col, mine): chance if mine else 1 - chance
        for row, cells in enumerate(odds)
        for col, chance in enumerate(cells)
        if chance is not None
        for mine in (False, True)
    }
    best = max(chances, key=chances.__getitem__)
    _say(f"Its chance of being right is {percent(chances[move])}.")
    if chances[best] - chances[move] > 1e-9:
        _say(f"The surest call is {_call_text(best)}, at {percent(chances[best])}.")
    return []


def _read_board(file: BinaryIO, given_mines: int | None, name: str) -> tuple[RoomView, Odds | None]:
    text, noted_mines, round = read_board_note(read_board_text(file))
    try:
        rows, stated_mines = read_position(text)
        check_shape(rows)
        rows = [row.replace(FLAG, MINE) for row in rows]  # a match has no flags, and the odds trust them
        mines = mine_total(noted_mines if stated_mines is None else stated_mines, given_mines)
        if HIDDEN not in "".join(rows):
            raise BadBoardError("the board has no hidden cell, so there is no move; write . for one")
        view = position_view(rows, mines, round, name)
        with suppress(OverBudgetError):
            return view, tuple(map(tuple, mine_odds(rows, mines)))
        return view, None
    except (BadBoardError, ImpossiblePositionError) as mistake:
        raise click.UsageError(str(mistake)) from None


def _call_text(move: Move) -> str:
    return f"{cell_name(move.row, move.col)} {'a mine' if move.mine else 'safe'}"


def _say(*lines: str) -> None:
    for line in lines:
        click.echo(printable(line))

"""A contest's result is shown as the cells of a table, and as the files of `--out`."""

import json
from collections.abc import Sequence
from importlib.resources import files

from attrs import asdict
from jinja2 import Environment, StrictUndefined

from minepot.bots.entries.hand_ins import ENTRIES_FOLDER
from minepot.runtime.output_files import write_output
from minepot.runtime.plural import counted
from minepot.runtime.spreadsheet import spreadsheet_csv

from ..confidence import percent
from .entry_files import RANKING_CSV, RANKING_JSON, RANKING_PAGE, PageMaker
from .ranking import RankingRow
from .run import Contest

FIGURES = (
    "Rating",
    "Level",
    "Mean score",
    "Wins",
    "Mean right",
    "Mean wrong",
    "Mean shared",
    "Move ms",
    "Faults",
)
KEY = (
    "Level: the ranks that cannot be told apart from it. More --matches narrow them.",
    "The means are for one match, and Move ms for one move. A yardstick has no rank.",
)


def headline(contest: Contest) -> str:
    plan, played = contest.plan, contest.matches_played
    fewest, most = min(contest.table_sizes, default=0), max(contest.table_sizes, default=0)
    seats = f"{fewest} to {most}" if fewest < most else most
    matches = counted(played, "match", "matches") + (f" with {seats} seats" if played else "")
    line = f"{matches} on the {plan.size} board, seed {plan.seed}"
    return line if played == plan.matches else f"{line} (stopped early: {plan.matches:,} were planned)"


def figures(row: RankingRow, ranking: Sequence[RankingRow]) -> list[str]:
    rating = f"{row.rating:.0f} ±{row.uncertainty:.0f}" if row.is_rated else "no match"
    level = sorted(
        {other.rank for other in ranking if other.rank and other.name in (row.name, *row.level_with)}
    )
    averages = ["-"] * 6
    if row.matches:
        calls = (f"{count / row.matches:.1f}" for count in (row.right, row.wrong, row.shared))
        averages = [f"{row.mean_score:.1f}", percent(row.win_share, 0), *calls, f"{row.move_ms:.1f}"]
    level_ranks = "" if level == [row.rank] else "-".join(map(str, level[:1] + level[1:][-1:]))
    return ["sat out" if row.sat_out else rating, level_ranks, *averages, str(row.faults)]


def trouble(row: RankingRow) -> str | None:
    if row.sat_out:
        return f"{row.name} sat out, as {row.sat_out}"
    return row.first_fault and f"{row.name} first failed in {row.first_fault}"


def json_rows(contest: Contest) -> list[dict[str, object]]:
    return [
        {**asdict(row), "size": contest.plan.size, "seed": contest.plan.seed} for row in contest.ranking()
    ]


def write_results(contest: Contest, make_review_page: PageMaker) -> None:
    """Complete the folder `--out`, or raise OSError."""
    out, ranking, rows = contest.plan.out, contest.ranking(), json_rows(contest)
    assert out
    write_output(out / RANKING_JSON, json.dumps(rows, indent=1) + "\n")
    for row, cells in zip(ranking, rows, strict=True):
        cells["level_with"] = "; ".join(row.level_with)
        if not row.is_rated:  # a formula for marks would take a rating of 0 as earned
            cells.update(rating=None, uncertainty=None)
    write_output(out / RANKING_CSV, spreadsheet_csv([rows[0].keys(), *(cells.values() for cells in rows)]))

    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = environment.from_string((files("minepot.harness.contest") / "report.html").read_text("utf-8"))
    template.globals.update(headline=headline(contest), ranking=ranking, headings=FIGURES, key=KEY)
    template.globals.update(figures=figures, trouble=trouble, entries_folder=ENTRIES_FOLDER)
    write_output(out / RANKING_PAGE, template.render(entry=None))
    for row in ranking:
        kept = contest.files[row.name]
        assert kept.folder
        write_output(kept.folder / "index.html", template.render(entry=row, kept=kept))
        kept.write_reviews(make_review_page)

"""Puts a run's figures into docs/performance.md, in place of the same workloads' last ones."""

import re
from pathlib import Path

from benchmarks.server.results import Line, Results, Row, markdown_table, rows_of
from benchmarks.server.workloads import WORKLOADS

DOCS = Path(__file__).parents[2] / "docs"

_TABLE = re.compile(r"^\| Workload +\| Figure .*\n\|.*\n((?:\|.*\n)*)", re.MULTILINE)


def publish(results: Results) -> None:
    page = DOCS / "performance.md"
    text = page.read_text(encoding="utf-8")
    table = _TABLE.search(text)
    assert table, f"{page} has no table of figures"
    known = _read_rows(table[1]) | {title: rows_of({title: figures}) for title, figures in results.items()}
    rows = [row for workload in WORKLOADS.values() for row in known.get(workload.title, [])]
    page.write_text(text.replace(table[0], markdown_table(rows) + "\n"), encoding="utf-8")
    for findings in results.values():
        for finding in findings:
            if isinstance(finding, Line) and finding.chart:
                (DOCS / "images" / "performance.svg").write_text(finding.chart, encoding="utf-8")


def _read_rows(lines: str) -> dict[str, list[Row]]:
    by_title: dict[str, list[Row]] = {}
    title = ""
    for line in lines.splitlines():
        row = tuple(cell.strip() for cell in line.split("|")[1:-1])
        title = row[0] or title
        by_title.setdefault(title, []).append(row)
    return by_title

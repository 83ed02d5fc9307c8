"""The figures of a run, and the Markdown table that the docs hold."""

from attrs import frozen

_HEADINGS = ("Workload", "Figure", "Minepot", "Compared with", "Target", "Result")


@frozen
class Figure:
    """With `others`, the limit is on the ratio to the first of them; without, on the value itself."""

    name: str
    unit: str
    value: float
    others: tuple[tuple[str, float], ...] = ()
    limit: float | None = None

    @property
    def ratio(self) -> float:
        return self.value / self.others[0][1]

    @property
    def missed(self) -> bool:
        return self.limit is not None and (self.ratio if self.others else self.value) > self.limit

    def amount(self, value: float) -> str:
        digits = 1 if abs(value) < 20 and value != round(value) else 0
        return f"{value:,.{digits}f} {self.unit}".strip()

    @property
    def target(self) -> str:
        if self.limit is None:
            return ""
        if self.others:
            return f"≤ {self.limit:g}×"
        return f"≤ {self.amount(self.limit)}" if self.limit else "0"

    def cells(self) -> tuple[str, ...]:
        others = "; ".join(f"{name}: {self.amount(value)}" for name, value in self.others)
        ratio = f"{self.ratio:.2f}×" if self.others else ""
        missed = None if self.limit is None else self.missed
        return Line(self.name, self.amount(self.value), others, self.target, ratio, missed).cells()


@frozen
class Line:
    """This row is already in words, since it holds more than one number."""

    name: str
    ours: str
    others: str = ""
    target: str = ""
    result: str = ""
    missed: bool | None = None  # None where nothing is judged
    chart: str | None = None  # an SVG that goes with it

    def cells(self) -> tuple[str, ...]:
        results = [self.result] if self.result else []
        if self.missed is not None:
            results.append("**missed**" if self.missed else "met")
        return self.name, self.ours, self.others, self.target, ", ".join(results)


Finding = Figure | Line
Results = dict[str, list[Finding]]  # by the workload's title
Row = tuple[str, ...]


def rows_of(results: Results) -> list[Row]:
    return [
        (title if figure is figures[0] else "", *figure.cells())
        for title, figures in results.items()
        for figure in figures
    ]


def markdown_table(rows: list[Row]) -> str:
    rule = ("---",) * len(_HEADINGS)
    return "\n".join(f"| {' | '.join(row)} |" for row in (_HEADINGS, rule, *rows))

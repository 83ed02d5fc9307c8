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

    def cells(self) -> tuple[str, ...]:
        others = "; ".join(f"{name}: {self.amount(value)}" for name, value in self.others)
        target, results = "", [f"{self.ratio:.2f}×"] if self.others else []
        if self.limit is not None:
            target = (
                f"≤ {self.limit:g}×" if self.others else f"≤ {self.amount(self.limit)}" if self.limit else "0"
            )
            results.append("**missed**" if self.missed else "met")
        return self.name, self.amount(self.value), others, target, ", ".join(results)


Results = dict[str, list[Figure]]  # by the workload's title
Row = tuple[str, ...]


def rows_of(results: Results) -> list[Row]:
    return [
        (title if figure is figures[0] else "", *figure.cells())
        for title, figures in results.items()
        for figure in figures
    ]


def markdown_table(rows: list[Row]) -> str:
    widths = [max(map(len, column)) for column in zip(_HEADINGS, *rows, strict=True)]
    rule = tuple("-" * width for width in widths)
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in (_HEADINGS, rule, *rows))

"""The one way to write CSV that a person will open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable

_STARTS_A_FORMULA = tuple("=+-@＝＋－＠")


def spreadsheet_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """Return the file's content. Give numbers as numbers, since text such as `-3` or `=1+1` stays text.

    The content is UTF-8 with a byte order mark, without which Excel misreads Chinese.
    """
    text = io.StringIO()
    # All text is quoted, because some spreadsheets split an unquoted cell at a semicolon or a tab.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(safe_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")


def safe_cell(value: object) -> object:
    is_formula = isinstance(value, str) and value.lstrip().startswith(_STARTS_A_FORMULA)
    return f"'{value}" if is_formula else value

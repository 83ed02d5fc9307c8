import csv
import io

import pytest

from minepot.runtime.spreadsheet import spreadsheet_csv


def read(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_names_and_numbers_come_back_as_they_were():
    content = spreadsheet_csv([["name", "score"], ["小明", -3], ['a;=1, "b"', 1.5], [None, 0]])
    assert content.startswith(b'\xef\xbb\xbf"name","score"\r\n')
    assert read(content)[1:] == [["小明", "-3"], ['a;=1, "b"', "1.5"], ["", "0"]]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " =1", "＝1"])
def test_a_formula_stays_text(text):
    assert read(spreadsheet_csv([[text]])) == [[f"'{text}"]]

import csv
import json
import time

import pytest

from minepot.cli.totals import command
from tests.support.club import DAY, HOUR, StoredClub
from tests.support.sockets import in_process


def club_that_met(folder, ago_s):
    club = StoredClub(folder, began_at=time.time() - ago_s)
    ann, formula = club.people("小明", "=1+1")
    club.play(ann, formula)
    club.play(ann, club.join("Walk-in", room="club"))
    return club


def totals(club, *arguments):
    return in_process(command, *arguments, "--data", club.folder)


def test_it_prints_the_season_while_the_server_runs(tmp_path):
    club = club_that_met(tmp_path / "data", HOUR)
    assert totals(club, "CLUB").output.splitlines() == [
        "Rank  Points  Matches  Wins  Name",
        "   1      10        2     2  小明",
        "   2      -2        2     0  =1+1",
        "   2      -2        1     0  Walk-in",
    ]
    rows = json.loads(totals(club, "club", "--span", "evening", "--json").output)
    assert rows[0] == {"name": "小明", "points": 10, "matches": 2, "wins": 2, "rank": 1}


def test_the_spreadsheet_holds_no_formula(tmp_path):
    club, file = club_that_met(tmp_path / "data", HOUR), tmp_path / "season.csv"
    assert totals(club, "club", "--out", file).exit_code == 0
    assert file.read_bytes().startswith(b"\xef\xbb\xbf")
    rows = list(csv.reader(file.read_text(encoding="utf-8-sig").splitlines()))
    assert [row[1:3] for row in rows[:3]] == [["name", "points"], ["小明", "10"], ["'=1+1", "-2"]]
    assert "database" in totals(club, "club", "--out", club.folder / "minepot.db").output


@pytest.mark.parametrize(("ago_s", "season"), [(7 * HOUR, 2), (91 * DAY, 0)])
def test_time_passes_even_if_no_server_has_noticed(tmp_path, ago_s, season):
    club = club_that_met(tmp_path / "data", ago_s)
    assert "Nobody has finished a match" in totals(club, "club", "--span", "evening").output
    assert len(json.loads(totals(club, "club", "--json").output)) == season


def test_a_misspelt_room_is_an_error_that_names_the_rooms(tmp_path):
    club = club_that_met(tmp_path / "data", HOUR)
    result = totals(club, "culb")
    assert (result.exit_code, "It has: club" in result.output) == (2, True)
    assert totals(club, "--json").output == "[]\n"

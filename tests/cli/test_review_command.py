import json
import shutil
import subprocess
from datetime import date
from pathlib import Path
from statistics import fmean, stdev

import pytest

from minepot.bots.builtin import STRATEGIES
from minepot.cli.review import command
from minepot.engine.review import review_match
from minepot.harness.children import minepot_command
from minepot.harness.script.recording import RecordingTable
from minepot.server.storage.history import read_match
from tests.support.memory import MINE, SAFE
from tests.support.reviews import data_in
from tests.support.sockets import in_process
from tests.support.storage import StoredWorld

RELEASED_DATA = Path(__file__).parents[1] / "release" / "d5e564c" / "data"

SEATED = "board\n  o*..*\n  .....\n  *....\nAnn joins\nBob joins\n小明 joins\n"
MATCH = """
Ann starts
Ann picks B1 mine
Bob picks A2 safe
小明 picks B1 mine
wait 3s
Bob disconnects
Ann picks E3 safe
小明 picks B2 mine
wait 3s
Ann kicks 小明
Ann stops
"""
SECOND_MATCH = "Bob reconnects\nAnn starts\nBob picks E1 mine\nwait 20s\nAnn stops\n"


@pytest.fixture
def review(tmp_path):
    def review(script, *options):
        (tmp_path / "game.match").write_text(script, "utf-8")
        return in_process(command, tmp_path / "game.match", *options)

    return review


def test_the_table(tmp_path):
    (tmp_path / "game.match").write_text(SEATED + MATCH, "utf-8-sig", newline="\r\n")
    output = subprocess.check_output(minepot_command("review", str(tmp_path / "game.match"))).decode()
    assert output.splitlines()[:28] == [
        "Match 1: 3x5 with 3 mines. It was stopped by Ann.",
        "",
        "Round  Player  Cell  Call  Result  Points  Chance  Best",
        "    1  Ann     B1    mine  right       +3     33%   82%  shared with 1; better: C1 safe (82%)",
        "    1  Bob     A2    safe  right       +5     67%   82%  better: C1 safe (82%)",
        "    1  小明    B1    mine  right       +3     33%   82%  shared with 1; better: C1 safe (82%)",
        "    1  Bob took the lead.",
        "    2  Bob was disconnected.",
        "    2  Ann     E3    safe  right       +5     89%  100%  better: B2 safe (100%)",
        "    2  小明    B2    mine  wrong       -2      0%  100%  blunder: provably wrong; "
        "better: B2 safe (100%)",
        "    2  Bob missed this round; better: B2 safe (100%)",
        "    2  Ann took the lead.",
        "    3  小明 was kicked by Ann.",
        "",
        "Rank  Player  Score  Expected  Luck  Right  Wrong  Blunders",
        "   1  Ann         8       4.6  +3.4      2      0         0",
        "   2  Bob         5       2.7  +2.3      1      0         0",
        "   3  小明        1      -1.7  +2.7      1      1         1",
        "",
        "Player  Possible  Wrong calls  Shared pots  Missed rounds  Costliest round",
        "Ann           10         none     1 cost 2           none                1",
        "Bob           10         none         none       1 cost 5                2",
        "小明          10     1 cost 7     1 cost 2           none                2",
        "",
        "Best judgement: Ann, 4.6 points expected in all.",
        "Luckiest: Ann, +3.4.",
        "Boldest right call: Ann, B1 mine in round 1 (33%).",
        "",
    ]


def test_the_json(review):
    found = json.loads(review(SEATED + MATCH, "--json").stdout)
    assert found["rounds"][0]["calls"][1] == {
        "player": "Bob",
        "cell": "A2",
        "mine": False,
        "correct": True,
        "points": 5,
        "chance": pytest.approx(2 / 3),
        "best_chance": pytest.approx(9 / 11),
        "expected": pytest.approx(8 / 3),
        "blunder": None,
    }
    assert [(each["name"], each["score"]) for each in found["players"]] == [
        ("Ann", 8),
        ("Bob", 5),
        ("小明", 1),
    ]
    assert found["players"][1]["luck"] == pytest.approx(7 / 3)
    assert found["incidents"][-1] == {"round": 3, "player": "小明", "kind": "kicked", "by": "Ann"}
    assert found["rounds"][1]["better"] == {"cell": "B2", "mine": False, "chance": 1}
    assert found["players"][1]["costs"]["missed"] == {"rounds": 1, "points": 5}
    boldest = {"player": "Ann", "value": pytest.approx(1 / 3), "round": 1, "cell": "B1", "mine": True}
    assert found["awards"][-1] == {"kind": "boldest", **boldest}


def test_a_drop_in_misses_only_the_rounds_after_coming_in(review):
    script = SEATED + "set drop_in on\nAnn starts\nCy joins\nAnn picks B1 mine\nwait 40s\nAnn picks E1 mine\n"
    script += "wait 20s\nAnn stops"
    assert review(script, "--player", "Cy").stdout.splitlines()[2:11] == [
        "Cy scored 0 of a possible 5.",
        "1 missed round cost 5.",
        "The costliest was round 3.",
        "",
        "Round  Player  Cell  Call  Result  Points  Chance  Best",
        "    1  Ann took the lead.",
        "    2  Cy came in.",
        "    2  Nobody made a call.",
        "    3  Cy missed this round; better: A2 safe (100%)",
    ]
    assert [each["first_round"] for each in json.loads(review(script, "--json").stdout)["players"]] == [
        1,
        1,
        1,
        2,
    ]


def test_the_last_match_is_reviewed_unless_another_is_named(review):
    script = SEATED + MATCH + SECOND_MATCH
    assert json.loads(review(script, "--json").stdout)["match"] == 2
    assert json.loads(review(script, "--json", "--match", 1).stdout)["match"] == 1


def test_a_script_that_ends_during_a_later_match_says_so(review):
    done = review(SEATED + MATCH + "Bob reconnects\nAnn starts")
    assert done.stdout.startswith("Match 1:")
    assert "ends during a match" in done.stderr


def test_following_a_player_leaves_out_the_others_calls(review):
    table = review(SEATED + MATCH, "--player", "bob").stdout
    assert [line.split()[1] for line in table.splitlines() if "%  " in line] == ["Bob"]


def test_a_page_follows_that_player_too(review, tmp_path):
    done = review(SEATED + MATCH, "--player", "Bob", "--out", tmp_path / "game.html")
    assert (done.exit_code, done.output) == (0, "")
    assert data_in(tmp_path / "game.html")["you"] == 2


def test_a_stored_match_s_page_is_titled_with_its_room_day_and_number(tmp_path):
    folder = shutil.copytree(RELEASED_DATA, tmp_path / "data")
    entry, _ = read_match(folder, 1)
    in_process(command, "--data", folder, 1, "--out", tmp_path / "game.html")
    title = f"<title>{entry.room} · {date.fromtimestamp(entry.match.ended_at)} · Match 1</title>"
    assert title in (tmp_path / "game.html").read_text("utf-8")


@pytest.mark.parametrize(("file", "options"), [("game.txt", []), ("game.JSON", ["--json"])])
def test_out_saves_what_would_be_printed(review, tmp_path, file, options):
    review(SEATED + MATCH, "--out", tmp_path / file)
    assert (tmp_path / file).read_text("utf-8") == review(SEATED + MATCH, *options).stdout


def test_out_of_time_it_says_so_and_gives_no_luck(review):
    done = review(SEATED + MATCH, "--json", "--time", 0)
    found = json.loads(done.stdout)
    assert "the odds ran out of time in 2 of 2 rounds" in done.stderr
    assert {call["chance"] for played in found["rounds"] for call in played["calls"]} == {None}
    assert {player["luck"] for player in found["players"]} == {None}
    assert "no odds: out of time" in review(SEATED + MATCH, "--time", 0).stdout


@pytest.mark.parametrize(
    ("script", "options", "status", "says"),
    [
        (SEATED + MATCH + "expect Ann score 9", [], 1, "fails, so it is not reviewed"),
        (SEATED + "Ann dances", [], 2, "game.match:8"),
        (SEATED, [], 2, "plays no match, so"),
        (SEATED + "Ann starts", [], 2, "plays no match to its end"),
        (SEATED + MATCH, ["--match", 2], 2, "There is no match 2"),
        (SEATED + MATCH, ["--player", "Cy"], 2, "Nobody called 'Cy'"),
        (SEATED + MATCH, ["--out", "game.match"], 2, "--out writes a page"),
        (SEATED + MATCH, ["--out", "no/such/folder.html"], 2, "Cannot write"),
        (SEATED + MATCH, ["--data", "."], 2, "give a match's ID"),
    ],
)
def test_what_cannot_be_reviewed_says_why(review, script, options, status, says):
    done = review(script, *options)
    assert (done.exit_code, done.stdout) == (status, "")
    assert says in done.stderr


def test_a_stored_match(tmp_path):
    world = StoredWorld(tmp_path)
    ann, bob, cy = world.match(3, hold_ms=0)
    cy.do("leave")
    ann.pick(MINE)
    bob.pick(SAFE)
    ann.do("kick", player=bob.id, ban=False)
    ann.do("stop")
    found = json.loads(in_process(command, "--data", tmp_path, 1, "--json").stdout)
    assert [call["points"] for call in found["rounds"][0]["calls"]] == [5, -2]
    assert [(each["player"], each["kind"]) for each in found["incidents"]] == [
        ("p3", "departed"),
        ("p2", "kicked"),
    ]
    assert "No stored match has the id 2" in in_process(command, "--data", tmp_path, 2).stderr


def test_a_match_that_the_first_release_stored(tmp_path):
    folder = shutil.copytree(RELEASED_DATA, tmp_path / "data")
    players = json.loads(in_process(command, "--data", folder, 1, "--json").stdout)["players"]
    assert [player["luck"] for player in players] == pytest.approx([14 / 3, -14 / 3])


def test_over_many_matches_the_points_are_the_server_s_and_luck_averages_zero():
    lucks = {name: [] for name in STRATEGIES}
    table = RecordingTable(seed=1)
    for name in STRATEGIES:
        table.add_bot(name, name)
    for _ in range(24):
        table.play_match()
    for match in table.finished:
        for player in review_match(match).players:
            assert sum(call.points for call in player.calls) == player.entrant.score
            lucks[player.entrant.name].append(player.luck)
    for name, luck in lucks.items():
        assert abs(fmean(luck)) < 3 * stdev(luck) / len(luck) ** 0.5, name


def test_time_decides_as_on_the_leaderboard_and_an_erased_player_is_not_named(review):
    script = (
        SEATED + "set tiebreak on\nAnn starts\n小明 picks B1 mine\nwait 1s\nBob picks B1 mine\nwait 1500ms\n"
    )
    script += "Ann picks B1 mine\nwait 3s\nAnn erases 小明\nAnn stops\n"
    text, found = review(script).stdout, json.loads(review(script, "--json").stdout)
    assert [(each["name"], each["rank"], each["score"]) for each in found["players"]] == [
        ("Bob", 1, 2),
        ("Ann", 2, 2),
    ]
    assert "Time decided between those on 2: Bob 1.0 s, Ann 2.5 s." in text
    assert "shared with 2" in text
    assert "小明" not in text + json.dumps(found, ensure_ascii=False)


def test_a_player_who_is_erased_after_the_match_is_not_named_either(review):
    text = review(SEATED + MATCH + "Ann erases Bob\n").stdout
    assert "Ann" in text
    assert "Bob" not in text

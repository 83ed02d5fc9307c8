import csv
import re
from codecs import BOM_UTF8
from collections import Counter
from itertools import combinations
from random import Random

import pytest
from attrs import evolve

from minepot.harness import run_script
from minepot.harness.contest.contestant import Contestant
from minepot.harness.contest.entries import Entry, find_entries
from minepot.harness.contest.entry_files import MOST_OUTPUT, EntryFiles
from minepot.harness.contest.ranking import Ratings
from minepot.harness.contest.report import FIGURES, write_results
from minepot.harness.contest.run import Contest, ContestPlan, Schedule
from tests.support.entries import ANSWER, PATIENT, PLAY, write_files, write_program

BY_SEED = ANSWER.replace("[0]", '[turn["seed"] % len(turn["hidden_cells"])]')
ODDS = """print('{"odds": true}')"""
SUREST = 'min(turn["hidden_cells"], key=lambda cell: turn["odds"][cell[0]][cell[1]])'
SAME_IN_BOTH = {"rating", "mean_score", "move_ms", "faults"}


def run(folder, matches=2, seed=1, out=None, jobs=1):
    plan = ContestPlan(matches=matches, seats=8, size="small", seed=seed, limits=PATIENT, out=out, jobs=jobs)
    contest = Contest(find_entries(folder, [], print), plan, print)
    contest.play()
    return {row.name: row for row in contest.ranking()}


def test_entries_are_found_in_any_case_and_strays_are_named(tmp_path):
    files = "ann.py ann/bot.py Bob/BOT.PY cy/bot.toml random.PY _shared.py notes.txt di/main.py ed.js a.pdf"
    write_files(tmp_path, dict.fromkeys([*files.split(), "results/matches/0001.match", ".git/HEAD"], ""))
    warnings = []
    names = [entry.name for entry in find_entries(tmp_path, ["random", "casual", "casual"], warnings.append)]
    assert names[:7] == ["ann", "ann.py", "Bob", "cy", "di", "random", "ed"]
    assert names[7:] == ["built-in random", "casual", "built-in casual"]
    assert [warning.split(":")[0] for warning in warnings] == ["skipped a.pdf"]


@pytest.mark.parametrize(("entries", "seats"), [(20, 8), (20, 2), (7, 3), (5, 8)])
def test_entries_play_and_meet_equally_often(entries, seats):
    names, schedule = [f"e{number}" for number in range(entries)], Schedule(Random(1))
    tables = [sorted(schedule.next_table(names, seats)) for _ in range(200)]
    played = Counter(name for table in tables for name in table)
    met = Counter(pair for table in tables for pair in combinations(table, 2))
    meetings = [met[pair] for pair in combinations(sorted(names), 2)]
    assert max(played.values()) - min(played[name] for name in names) <= 1
    assert max(meetings) - min(meetings) <= 4


def test_equals_are_seldom_told_apart_and_the_unequal_are():
    rng = Random(1)
    field = [Contestant(Entry(f"e{n}", None), "", PATIENT, EntryFiles(None, ""), print) for n in range(20)]
    skills = dict.fromkeys(field, 0) | {field[7]: 2}
    ratings = Ratings(field)
    for _ in range(200):
        table = sorted(rng.sample(field, 8), key=lambda each: -rng.gauss(skills[each], 1))
        ratings.add_match(table, range(1, 9))
    best, *rest = ratings.ranking()
    assert (best.name, best.level_with) == ("e7", ())
    assert sum(len(row.level_with) for row in rest) > 0.9 * 19 * 18


def test_the_same_seed_gives_the_same_ranking_with_any_jobs(tmp_path):
    for name in "abcdef":
        write_program(tmp_path / name, BY_SEED)

    write_program(tmp_path / "flaky", f"assert turn['round'] != 3\n{BY_SEED}")

    def result(seed, jobs=1):
        ranking = run(tmp_path, seed=seed, jobs=jobs)
        return [evolve(each, move_ms=0, slowest_move_ms=0) for each in ranking.values()]

    first = result(1)
    assert result(1, jobs=3) == first
    assert result(2) != first


@pytest.mark.parametrize("jobs", [1, 2])
def test_as_many_seats_as_jobs_think_at_once(tmp_path, jobs):
    """Each waits in its first turn until `jobs` have begun theirs, and notes how many are then thinking."""
    meet = f"""if turn["round"] == 1:
    os.chdir({str(tmp_path)!r})
    open(f"_began/{{os.getpid()}}", "w").close()
    while len(os.listdir("_began")) < {jobs}:
        time.sleep(0.01)
    print(len(os.listdir("_began")) - len(os.listdir("_ended")))
    time.sleep(0.05)
    open(f"_ended/{{os.getpid()}}", "w").close()
{ANSWER}"""
    for name in "abcd":
        write_program(tmp_path / name, meet)
    for folder in ("_began", "_ended"):
        (tmp_path / folder).mkdir()
    assert [row.faults for row in run(tmp_path, 1, out=tmp_path / "_out", jobs=jobs).values()] == [0] * 4
    thinking = [int(file.read_text().split()[-1]) for file in tmp_path.glob("_out/entries/*/output.txt")]
    assert max(thinking) == jobs


def test_the_mean_rating_is_1500_when_the_weakest_sits_out():
    field = [Contestant(Entry(name, None), name, PATIENT, EntryFiles(None, ""), print) for name in "abcd"]
    ratings = Ratings(field)
    for _ in range(20):
        ratings.add_match(field, [1, 2, 3, 4])
    field[3].sat_out = "it kept failing"
    shown = [row.rating for row in ratings.ranking()]
    assert (sum(shown[:3]) / 3, shown[3]) == (pytest.approx(1500, abs=0.1), 0)


def test_broken_entries_sit_out_and_everything_is_kept(tmp_path):
    entries, out = tmp_path / "class", tmp_path / "out"
    write_program(entries / "steady", f"print('thinking')\n{BY_SEED}")
    write_program(entries / "crashes", f"assert turn['round'] != 2\n{BY_SEED}")
    write_program(entries / "wrong", "print('{}')")
    write_program(
        entries / "often wrong", f"if turn['round'] % 5:\n    print('{{}}')\n    continue\n{BY_SEED}"
    )
    write_program(entries / "never ready", first="sys.exit(4)")
    ranking = run(entries, out=out)
    assert {name: (each.faults, each.matches, bool(each.sat_out)) for name, each in ranking.items()} == {
        "steady": (0, 2, False),
        "crashes": (2, 2, False),
        "wrong": (10, 1, True),
        "often wrong": (20, 1, True),
        "never ready": (1, 0, True),
    }
    assert set(list(ranking)[:2]) == {"steady", "crashes"}
    files = out / "entries"
    assert "match 2, round 2: it ended with status 1" in (files / "crashes" / "faults.txt").read_text()
    assert "AssertionError" in (files / "crashes" / "output.txt").read_text()
    steady = ranking["steady"]
    printed = (files / "steady" / "output.txt").read_text().splitlines()
    assert printed[1::2] == ["thinking"] * (steady.right + steady.wrong)
    assert printed[:4:2] == ["--- match 1, round 1 ---", "--- match 1, round 2 ---"]
    rows = list(csv.DictReader((files / "steady" / "matches.csv").read_text("utf-8-sig").splitlines()))
    assert sum(int(row["score"]) for row in rows) == steady.mean_score * 2
    for row in rows:
        assert f'expect "steady" score {row["score"]}\n' in (out / row["file"]).read_text()
        assert (files / "steady" / row["file"]).read_text() == (out / row["file"]).read_text()
        run_script(out / row["file"])
    with pytest.raises(FileExistsError, match="it holds entries, matches, perhaps of an earlier run"):
        run(entries, out=out)


def test_a_missing_answer_costs_the_others_no_rounds(tmp_path):
    write_program(tmp_path / "steady")
    write_program(tmp_path / "wrong", "print('{}')")
    steady = run(tmp_path)["steady"]
    assert steady.right + steady.wrong == 45
    assert steady.shared == 0


def test_equal_calls_are_counted_as_shared(tmp_path):
    write_program(tmp_path / "one")
    write_program(tmp_path / "other")
    one = run(tmp_path, matches=1)["one"]
    assert (one.shared, one.win_share) == (one.right + one.wrong, 0.5)


def test_equal_results_share_a_rank_and_only_rated_hand_ins_have_one(tmp_path):
    for name in "abcd":
        write_program(tmp_path / "class" / name)
    write_program(tmp_path / "class/best", f"row, col = {SUREST}\n{ANSWER.partition(chr(10))[2]}", ODDS)
    write_program(tmp_path / "class/broken", first="sys.exit()")
    plan = ContestPlan(matches=6, seats=8, size="small", seed=1, limits=PATIENT, out=tmp_path / "out")
    contest = Contest(find_entries(tmp_path / "class", ["expert"], print), plan, print)
    contest.play()
    write_results(contest, lambda *_, **__: "")
    ranks = {"expert": None, "best": 1, "a": 2, "b": 2, "c": 2, "d": 2, "broken": None}
    assert {row.name: row.rank for row in contest.ranking()} == ranks
    rows = list(csv.DictReader((plan.out / "ranking.csv").read_text("utf-8-sig").splitlines()))
    assert {row["name"]: row["rank"] for row in rows} == {
        name: str(rank or "") for name, rank in ranks.items()
    }
    assert "Rank 2 of 5 (shared)" in (plan.out / "entries/d/index.html").read_text("utf-8")
    assert "expert</bdi></a> <i>(yardstick)" in (plan.out / "index.html").read_text("utf-8")
    assert {heading.lower().replace(" ", "_") for heading in FIGURES} & rows[0].keys() == SAME_IN_BOTH
    assert {file.read_bytes()[:3] for file in plan.out.rglob("*.csv")} == {BOM_UTF8}


@pytest.mark.parametrize("file", ["index.html", "ranking.csv", "ranking.json", "entries/a/output.txt"])
def test_the_results_replace_no_file(tmp_path, file):
    write_files(tmp_path, {"class/a.py": PLAY, "class/b.py": PLAY, f"out/{file}": "mine"})
    with pytest.raises(FileExistsError, match=f"it holds {file.partition('/')[0]}"):
        run(tmp_path / "class", out=tmp_path / "out")
    assert [each.read_text() for each in tmp_path.glob("out/**/*.*")] == ["mine"]


def test_the_boards_depend_on_every_hand_in_and_not_on_where_they_lie(tmp_path):
    def board(folder, rival):
        write_files(write_program(tmp_path / folder / "ann").parent, {"bob.py": rival})
        run(tmp_path / folder, matches=1, out=tmp_path / f"{folder}-out")
        script = (tmp_path / f"{folder}-out/matches/0001.match").read_text()
        return re.findall(r"^ +[.*o]+$", script, re.MULTILINE)

    first = board("one", PLAY)
    assert first == board("two", PLAY) != board("three", f"{PLAY}# a comment")


def test_kept_output_is_bounded(tmp_path):
    files = EntryFiles(tmp_path, "ann")
    for _ in range(5):
        files.add_output(b"x" * (MOST_OUTPUT // 2))
    kept = (tmp_path / "entries" / "ann" / "output.txt").read_bytes()
    assert kept.startswith(b"x" * MOST_OUTPUT + b"\n[The rest is left out")
    assert len(kept) < MOST_OUTPUT + 100

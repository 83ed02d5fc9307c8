import json
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minepot.harness import ScriptError, Table, run_script
from minepot.harness.script.limits import MAX_SCRIPT_BYTES
from minepot.harness.script.parser import parse_script, read_script
from minepot.protocol.names import clean_nickname

FIRST_MATCH = (Path(__file__).parents[2] / "examples" / "first-match.match").read_text(encoding="utf-8")


def meaning(script):
    return [(step.action, list(step.names), step.fails) for step in script]


def parsed(text):
    return meaning(parse_script(text, "x.match"))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("  ", "\t").replace(" ", "\t"),
        lambda text: text.replace(" ", "\u3000"),
        lambda text: text.replace("\n", " \n\n# a note\n"),
        lambda text: text.replace("\n", "\n    "),
        lambda text: text.replace("\n  ", "\n"),
        lambda text: text.replace("o*", "o *").replace("  ..", "  . ."),
        lambda text: text.upper().replace("ANN", "ann").replace("BOB", "bob"),
        lambda text: text.lower().rstrip(),
    ],
)
def test_a_file_means_the_same_however_it_was_saved(saved, tmp_path):
    (path := tmp_path / "x.match").write_bytes(saved(FIRST_MATCH).encode())
    assert meaning(read_script(path)) == parsed(FIRST_MATCH)


def test_a_race_means_the_same_however_it_was_saved():
    def racers(text):
        return [(turn.name, turn.action, turn.step.may_fail) for turn in parsed(text)[0][0].turns()]

    text = "together\n  ann starts may fail not_host\n  bob leaves\nexpect seats 1"
    for saved in ("\r\n", " # a note\n\n"):
        assert racers(text.replace("\n", saved)) == racers(text)
    assert racers("    TOGETHER\n\tann Starts MAY Fail Not_Host\n      bob leaves\n    wait 1") == racers(
        text
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ann jions", "1: unknown word 'jions'; did you mean 'joins'?"),
        ("ann joins\n\nexpct round 2", "3: unknown word 'expct'; did you mean 'expect'?"),
        ("seth jions", "did you mean 'joins'?"),
        ("wiat 3s", "did you mean 'wait'?"),
        ("bord\n  o*", "1: unknown word 'bord'; did you mean 'board'?"),
        ("expect phse lobby", "did you mean 'phase'?"),
        ("expect ann scoer 1", "did you mean 'score'?"),
        ("expect phase holdng", "did you mean 'holding'?"),
        ("expect ann role wating", "did you mean 'waiting'?"),
        ("set rond 5s", "did you mean 'round'?"),
        ("set size meduim", "did you mean 'medium'?"),
        ("ann picks A1 mnie", "did you mean 'mine'?"),
        ("ann starts fails not_hots", "did you mean 'not_host'?"),
        ("ann starts fials not_host", "'fials' is one word too many; did you mean 'fails'?"),
        ("ann", "'ann' is not a step"),
        ("\x1b[32mann joins", "the invisible character '\\x1b'"),
        ("ann yodels", "write one of: joins, "),
        ("ann starts fails", "add the code after fails"),
        ("ann picks", "add a cell"),
        ("ann picks A0 mine", "'A0' is not a cell"),
        ("ann lee joins", "a name with a space in it needs quotes"),
        ("set joins", 'write it in quotes: "set"'),
        ('"ann joins', "is not a JSON string"),
        ('"\\ud800" joins', "is not a JSON string"),
        ("expect ann score 1.5", "'1.5' is not a whole number"),
        ("wait soon", "'soon' is not a duration"),
        ("wait 401d", "at most 400d"),
        ("wait until round 2 within", "add a duration"),
        ("wait until rond 2", "did you mean 'round'?"),
        ("ann lags 61s", "a lag is at most 60s"),
        ("server restart", "did you mean 'restarts'?"),
        ("sever restarts", "write: server restarts"),
        ("operator bans bob", "'bob' is not an IP address"),
        ("operator says", "add what to say"),
        ("togehter\n  ann joins", "1: unknown word 'togehter'; did you mean 'together'?"),
        ("together\nann joins", "1: together has no steps"),
        ("together\n  ann joins\n  wait 1s", "3: only a client's step can be under together"),
        ("together\n  operator drains", "2: only a client's step"),
        ("together\n  ann starts may fail not_hots", "2: unknown word 'not_hots'; did you mean 'not_host'?"),
        ("ann starts may fail not_host", "only a step under together may fail"),
        ("together\n  p1..p8 joins", "1: with this race the script has more than 5,040 orders"),
        ("together\n  p1..p10000 joins", "more than 5,040 orders"),
        ("together\n  p1..p5 joins\ntogether\n  p1..p5 leaves", "3: with this race"),
        ("p1..q5 joins", "write it like p1..p200"),
        ("p5..p1 joins", "runs backwards"),
        ("p1..p10001 joins", "10,001 clients; a range holds 10,000"),
        ("expect p1..p99999999999999999999 online", "a range holds 10,000"),
        ("seed 1\nseed 2", "2: a script has one seed"),
        ("board\nann joins", "1: the board has no rows"),
        ("board\n  o*\n  ...", "3: this row has 3 cells and the first has 2"),
        ("board\n  o*\n  .x", "3: 'x' is no cell"),
        ("board\n  .*\n  ..", "1: a board needs exactly one o"),
        ("expect board\n  o*", "2: 'o' is no cell"),
        ("ann picks A1 mi\0ne", "unknown word 'mi\\x00ne'; did you mean 'mine'?"),
        ("ann picks A1 mine\u200b", "unknown word 'mine\\u200b'; did you mean 'mine'?"),
        ("ann picks A1 m\u0456ne", "unknown word 'm\\u0456ne'; did you mean 'mine'?"),
        ("expect ann score 1\0", "'1\\x00' is not a whole number"),
        ("p\0001..p\0002 joins", "the invisible character '\\x00'"),
        ("ann joins from home", "'home' is not an IP address"),
        ("ann joins with password", "add a password"),
        ("ann joins as bot as bot", "'as' is one word too many"),
        ("ann closes rom", "did you mean 'room'?"),
        ("expect ann score => 1", "'=>' is not a comparison"),
        ("expect ann score >=", "add a number"),
        ("expect ann gets revael", "did you mean 'reveal'?"),
        ("expect ann gets no outcome detla 1", "did you mean 'delta'?"),
        ("expect ann gets standings you.rnak 1", "did you mean 'rank'?"),
        ("expect ann gets roster players.name x", "goes too deep"),
        ("expect ann gets welcome token x", "unknown word 'token'"),
        ("expect ann gets outcome delta > x", "'x' is not a whole number"),
        ("expect ann gets reveal cells [1, 2]", "write it without spaces"),
        ("expect ann gets bye kciked", "did you mean 'kicked'?"),
        pytest.param(
            "".join(f"c{n}x1..c{n}x10000 joins\n" for n in range(10)) + "c0x1 joins\nlast sends {}",
            "12: a script has at most 100,000 clients",
            id="100,001 clients",
        ),
        pytest.param("ann joins\n#" + "x" * 200_000, "2: this line has 200,001 characters", id="a long line"),
        ("# nothing\n\n", "the script has no steps"),
    ],
)
def test_a_mistake_gets_its_line_and_its_remedy(text, message):
    with pytest.raises(ScriptError, match=r"^x\.match:") as error:
        parsed(text)
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("ann joins\n小明 joins".encode("gbk"), r"x.match:2: this is not UTF-8"),
        ("ann joins".encode("utf-16"), r"x.match:1: this is not UTF-8"),
        (b"#" * (MAX_SCRIPT_BYTES + 1), "at most 10 MB"),
        (None, "cannot be read"),
    ],
    ids=["gbk", "utf-16", "huge", "missing"],
)
def test_an_unreadable_file_is_named(data, message, tmp_path):
    if data:
        (tmp_path / "x.match").write_bytes(data)
    with pytest.raises(ScriptError, match=message):
        run_script(tmp_path / "x.match")


def test_ranges_keep_their_padding_and_may_hold_10_000():
    assert parsed("玩家08..玩家10 joins")[0][1] == ["玩家08", "玩家09", "玩家10"]
    assert len(parsed("p1..p10000 joins")[0][1]) == 10_000


@pytest.mark.parametrize(
    ("line", "sent", "fails"),
    [
        ('a sends {"name": "# fails x"}  # note', b'{"name": "# fails x"}\n', None),
        ('a sends {"open fails bad_message # note', b'{"open\n', "bad_message"),
        ("a SENDS Hello   There FAILS Bad_Message", b"Hello   There\n", "bad_message"),
    ],
)
def test_a_raw_line_is_sent_as_typed(line, sent, fails):
    ((action, _, code),) = parsed(line)
    assert (action.message, code) == (sent, fails)


def test_settings_have_several_spellings():
    assert parsed("set round 1.5") == parsed("set round 1500 ms") == parsed("set round_ms 1500")
    assert parsed("set auto-start off") == parsed("set auto_start 0")


def test_comparisons_and_a_joins_options_have_several_spellings():
    assert parsed("expect a score >=-2") == parsed("expect a score >= -2")
    assert parsed("expect pot 5") == parsed("expect pot = 5") == parsed("expect pot ==5")
    assert parsed("a joins as bot from ::1 with password x") == parsed(
        'a joins with password "x" FROM 0::1 as bot'
    )


AWKWARD = [
    "expect",
    "set",
    "board",
    "fails",
    "round",
    "access",
    "gets",
    "p1..p3",
    "a # b",
    'say "hi"',
    "\\",
    "小明",
    "..",
    "o*",
]


@given(
    st.sampled_from(AWKWARD) | st.text(min_size=1).filter(lambda name: name.isprintable() and name.strip())
)
def test_any_nickname_can_be_quoted(name):
    name = json.dumps(clean_nickname(name), ensure_ascii=False)
    Table().run(f"""
        board
          o*
          ..
        {name} joins
        "the other one, with a long name" joins
        {name} renames {name}
        {name} starts
        {name} picks B1 mine  # a comment
        wait 20s
        {name} leaves
        expect {name} score 5
        expect {name} name {name}
    """)


EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.match"))
LINES = sorted({line for path in EXAMPLES for line in path.read_text(encoding="utf-8").splitlines()})
SLIPS = [
    *'\n\r\t"#\\\0\u200b\ud800',
    *AWKWARD,
    "sends",
    "no",
    ">=",
    "[" * 300 + "]" * 300,
    "9" * 5000,
    "1e999",
    "",
]


def test_any_text_is_a_script_or_an_error_of_one_line():
    rng = Random(18)
    vocabulary = sorted({word for line in LINES for word in line.split()})
    for _ in range(3_000):
        words = rng.choice(LINES).split()
        at = rng.randint(0, len(words))
        words[at : at + rng.randint(0, 1)] = [rng.choice(rng.choice([SLIPS, vocabulary]))]
        try:
            assert parsed(" ".join(words))
        except ScriptError as error:
            assert str(error).isprintable()
            assert len(str(error)) < 700

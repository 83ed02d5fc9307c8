"""Scripts that act out races, bad networks and a server that stops."""

import tempfile
from itertools import permutations

import pytest

from minepot.harness import ScriptError, ScriptFailure, Table, run_script
from minepot.harness.script.parser import parse_script
from minepot.harness.script.races import count_orders, take_order
from tests.support.transcript import failure

MATCH = "board\n  o*..*\n  .....\n  *....\nann joins\nbob joins\nann starts\n"
FIRST_IS_HOST = "together\n  p1..p3 joins\nexpect p3 rights guest\n"


def test_every_order_comes_once_with_each_clients_own_steps_in_turn():
    script = parse_script(
        "together\n  a joins\n  b joins\n  a leaves\n  c joins\ntogether\n  p1..p2 joins", "x"
    )
    found = []
    for number in range(count_orders(script)):
        first, rest = take_order(script[0].action, number)
        second, rest = take_order(script[1].action, rest)
        found.append((tuple(turn.step.line for turn in first), second[0].name))
    possible = [lines for lines in permutations([2, 3, 4, 5]) if lines.index(2) < lines.index(4)]
    assert sorted(found) == [(lines, name) for lines in possible for name in ("p1", "p2")]
    assert found[0] == ((2, 3, 4, 5), "p1")
    assert count_orders(parse_script("together\n  p1..p7 joins", "x")) == 5_040


def test_a_failure_names_its_order_which_replays_exactly(tmp_path):
    (path := tmp_path / "my race.match").write_text(FIRST_IS_HOST)
    runs = []
    for order in (None, 5):
        with pytest.raises(ScriptFailure) as failed:
            run_script(path, transcript=(lines := []).append, order=order)
        runs.append((str(failed.value), lines))
    (report, all_lines), (replayed, own_lines) = runs
    assert f'order:    5 of 6; to run only this one: minepot script "{path}" --order 5\n' in report
    assert "    line 2: p3 joins\n    line 2: p1 joins\n    line 2: p2 joins\n" in report
    assert (replayed, own_lines) == (report, all_lines[-len(own_lines) :])
    run_script(path, order=4)
    with pytest.raises(ScriptError, match="no order 7; this script has 6"):
        run_script(path, order=7)


def test_a_table_tries_every_order_after_its_earlier_calls_and_goes_on_from_the_written_one():
    table = Table()
    table.run("sam spectates")
    table.add_bot("robot", "random")
    table.run("together\n  ann joins\n  bob joins\nexpect seats 4")
    table.run("expect ann host\nann starts")
    with pytest.raises(ScriptFailure, match=r"bob is refused with no_match.*\n  order: +2 of 3"):
        table.run("together\n  bob pauses fails not_host\n  bob asks odds fails no_odds\n  ann stops")


@pytest.mark.parametrize(
    ("steps", "found"),
    [
        ("together\n  bob picks B1 mine\n  ann kicks bob", "bob is refused with kicked"),
        ("together\n  bob picks B1 mine may fail kicked\n  ann stops", "bob is refused with no_match"),
        ("together\n  bob picks B1 mine fails no_match\n  ann stops", "bob succeeds"),
        ("bob freezes\nbob picks B1 mine\nwait 20s\nbob thaws", "bob is refused with stale_round"),
        ("bob freezes\nbob picks B1 mine\nserver crashes\nbob thaws", "bob has lost its connection"),
        ("bob lags 11s\nwait 9s\nbob picks B1 mine", "bob is refused with stale_round"),
        ("ann freezes\nbob freezes\nexpect ann rank 1", "every connected client is frozen"),
        ("boob freezes", "nobody called boob has joined; did you mean 'bob'?"),
        ("server crashes\nann stops", "ann is not connected"),
        ("server crashes\nexpect ann bye shutdown", "ann bye (none: it hung up)"),
        ("operator kicks cy", "the operator is told: Nobody in main has the name or id 'cy'"),
        ("ann stops\noperator drains\nwait 1s\nann reconnects", "the server has stopped"),
        ("wait until round 2 within 19.999s", "round 1\n  waited:   19.999s"),
        ("wait until cy online", "nobody called cy has joined\n  waited:   3,600s"),
    ],
)
def test_what_goes_otherwise_fails_with_what_was_found(steps, found):
    assert f"\n  found:    {found}" in failure(MATCH + steps)


def test_a_frozen_clients_step_is_blamed_on_its_own_line_and_must_be_answered(tmp_path):
    assert failure(MATCH + "bob freezes\nbob stops\nbob thaws").startswith("<script>:9: bob stops\n")
    (path := tmp_path / "x.match").write_text(MATCH + "bob freezes\nbob stops fails not_host")
    with pytest.raises(ScriptFailure, match="bob never thaws"):
        run_script(path)


@pytest.mark.parametrize(
    "steps",
    [
        # All are made from what was known before any was answered.
        "together\n  ann stops\n  ann starts\n  ann picks B1 mine fails stale_round",
        "together\n  bob picks B1 mine may fail no_match or kicked\n  ann stops\n  ann kicks bob",
        "together\n  bob picks B1 mine\n  bob disconnects\n  bob reconnects\nexpect bob sees 1 pick",
        "bob lags 1s\ntogether\n  bob picks A1 mine fails bad_cell\n  bob picks B1 mine",
        "bob lags 1ms\ntogether\n  bob picks B1 mine fails no_match\n  ann stops",
        "bob freezes\nbob picks B1 mine\ntogether\n  bob thaws\n  ann picks B1 safe\nexpect tally B1 1 1",
        # A close waits behind what was sent before it.
        "bob freezes\nbob disconnects\nwait 30s\nexpect bob online\nbob thaws\nexpect bob offline",
        "bob lags 2s\nbob disconnects\nwait 1999ms\nexpect bob online\nwait 1ms\nexpect bob offline",
        "bob freezes\nbob reconnects\nexpect bob gets no welcome\nbob thaws\nexpect bob gets ready",
        "bob freezes\nwait 6h\nbob thaws\nexpect bob bye timeout",
        "bob freezes\nserver restarts\nbob thaws\nexpect bob bye shutdown\nbob reconnects",
        "bob freezes\nbob picks B1 mine fails lost\nserver crashes\nbob thaws",
        "cy lags 4s\ncy joins\nann pauses\nexpect ann gets paused round_ms 12000",
        # An expectation takes no time, and `wait until` takes no more than it must.
        "bob lags 5s\nexpect bob score 0\nann pauses\nexpect ann gets paused round_ms 20000",
        "wait until round 2 within 20s\nann pauses\nexpect ann gets paused round_ms 20000",
        "ann picks B1 mine\nwait until board within 1m\n  1*...\n  .....\n  .....",
        "ann disconnects\nbob disconnects\nwait 400d\nserver crashes\nann joins\nexpect seats 1",
        'operator says "Soon",\twe "stop"\nexpect ann gets notice text "\\"Soon\\", we \\"stop\\""',
        'operator says "Room #5"\nexpect ann gets notice text "Room #5"',
        'ann adds bot\noperator kicks Random 3\nexpect "Random 3" gone',
    ],
)
def test_what_holds_in_every_order_passes(steps):
    Table().run(MATCH + steps)


@pytest.mark.parametrize(
    "script",
    [
        "server joins\ntogether joins\nuntil joins\nserver kicks together\nexpect until online",
        "operator joins\nbob joins\noperator bans bob\nexpect bob banned by operator",
        "ann joins\nann renames operator\nbob joins\noperator kicks bob\nexpect bob kicked by ann",
        'a sends {"type":"join","version":1,"name":"operator"}\nb joins\noperator kicks b',
        "bob joins\noperator kicks bob fails not_joined",
        "Operator joins\nbob joins\noperator kicks Operator\nexpect bob gets kicked by null",
        "server joins\noperator joins\noperator says hi\nserver restarts\nserver reconnects",
        "ann joins\nann renames may fail kicked\nexpect ann name may fail kicked",
        "season joins\nrights joins\nseason starts\nseason sends {} fails bad_message\nexpect season score 0",
    ],
)
def test_a_client_may_have_any_of_the_new_words_as_its_name(script):
    Table().run(script)
    table = Table()
    for line in script.splitlines():
        table.run(line)


def test_only_a_script_that_restarts_has_files_and_they_are_removed(tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    for last_step, folders in (("server crashes", 1), ("ann stops", 0)):
        (path := tmp_path / "x.match").write_text(MATCH + last_step)
        run_script(
            path, transcript=lambda line, seen=(seen := []): seen.append(len(list(temporary.iterdir())))
        )
        assert seen[-1] == folders
    Table().run(MATCH + "server crashes")
    assert not list(temporary.iterdir())


def test_a_table_can_be_restarted_in_any_later_call():
    table = Table(transcript=(lines := []).append)
    table.run("seed 7\nann joins with key")
    table.add_bot("robot", "expert")
    standings = table.play_match()
    with pytest.raises(ScriptFailure):
        table.run("ann renames Ann\nexpect round 999\nann leaves")
    table.run("server crashes\nann reconnects\nexpect ann name Ann")
    assert table.view("ann").standings.board == standings.board
    table.run(f"expect robot total {standings.players[0].score}")
    assert sum("ann joins" in line for line in lines) == 1

import pytest

from minepot.harness import ScriptError, ScriptFailure, Table, run_script
from tests.support.transcript import failure

MATCH = """
board
  o*..*
  .....
  *....
ann joins
bob joins
cy joins
ann starts
ann picks B1 mine
bob picks B1 safe
cy disconnects
wait 3s
bob picks E1 mine
"""


@pytest.mark.parametrize(
    ("step", "found"),
    [
        ("expect ann score 4", "ann score 5"),
        ("expect bob total 0", "bob total -2"),
        ("expect cy score 1", "cy score 0"),
        ("expect cy rank 3", "cy rank 2"),
        ("expect ann rank 2", "ann rank 1"),
        ("expect ann role waiting", "ann role player"),
        ("expect ann name Ann", "ann name ann"),
        ("expect bob host", "bob is not the host; ann is"),
        ("expect cy host", "cy is not the host; ann is"),
        ("expect cy online", "cy offline"),
        ("expect cy gone", "cy offline"),
        ("expect ann offline", "ann online"),
        ("expect ann gone", "ann online"),
        ("expect ann sees 1 pick", "ann sees 0"),
        ("expect cy sees 0 picks", "cy is not connected"),
        ("expect bob lists ann bob cy", "bob lists bob ann cy"),
        ("expect phase lobby", "phase picking"),
        ("expect round 1", "round 2"),
        ("expect pot 6", "pot 5"),
        ("expect seats 2", "seats 3"),
        ("expect ended time", "ended (no result: the phase is picking)"),
        ("expect setting round 1s", "setting round_ms 20000"),
        ("expect cell B1 hidden", "cell B1 mine"),
        ("expect cell A1 2", "cell A1 1"),
        ("expect cell Z9 hidden", "cell Z9 (off the board, which ends at E3)"),
        ("expect tally E1 1 0", "tally E1 0 1"),
        ("expect board\n  1....\n  .....\n  .....", "board\n            1*...\n"),
        ("expect ann score < 5", "ann score 5"),
        ("expect bob score >= 0", "bob score -2"),
        ("expect pot != 5", "pot 5"),
        ("expect bob sees > 1 picks", "bob sees 1"),
        ("expect bob gets picked col 3", "bob gets picked col 4"),
        ("expect bob gets picked mine 1", "bob gets picked mine true"),
        ("expect bob gets no picked row <= 0", "bob gets picked row 0"),
        ("expect bob gets reveal", "bob gets no reveal since line 14, but picked, picks"),
        ("expect cy gets round", "cy gets no round since line 14, but nothing"),
        ("expect dee gets no round", "nobody called dee has joined"),
        ("expect ann bye kicked", "ann bye (none: still connected)"),
        ("expect cy bye timeout", "cy bye (none: it hung up)"),
        ("expect cy kicked", "cy was not kicked"),
        ("expect dee banned", "nobody called dee has joined"),
        ("expect access closed", "access open"),
        ("expect access locked", "access unlocked"),
        ("expect odds E1 50", "odds E1 (nobody has asked in this round)"),
        ("expect odds E1 != 50", "odds E1 (nobody has asked in this round)"),
        ("expect anne score 5", "nobody called anne has joined; did you mean 'ann'?"),
        ("expect anne offline", "nobody called anne has joined"),
        ("expect anne gone", "nobody called anne has joined; did you mean 'ann'?"),
        ("boob leaves", "nobody called boob has joined; did you mean 'bob'?"),
        ("ann kicks dee", "nobody called dee has joined"),
        ("dee reconnects", "nobody called dee has joined"),
        ("cy picks E1 mine", "cy is not connected"),
        ("bob stops", "bob is refused with not_host: Only the host"),
        ("bob stops fails no_match", "bob is refused with not_host"),
        ("ann stops fails not_host", "ann succeeds"),
        ("ann joins", "ann is refused with already_joined"),
        ("ann sends nonsense", "ann is refused with bad_message"),
        ("set round 5s", "ann is refused with match_running"),
    ],
)
def test_a_step_that_is_untrue_fails_with_what_was_found(step, found):
    report = failure(MATCH + step)
    assert report.startswith(f"<script>:15: {step.splitlines()[0]}\n")
    assert f"\n  found:    {found}" in report


@pytest.mark.parametrize(
    ("steps", "found"),
    [
        ("ann kicks bob\nexpect bob banned", "bob kicked"),
        ("ann bans bob\nexpect bob kicked by ann", "bob banned by ann"),
        ("ann kicks bob\nexpect bob kicked by cy", "bob kicked by ann"),
        ("ann kicks bob\nexpect bob bye left", "bob bye kicked"),
        ("ann stops\nexpect ended stopped by bob", "ended stopped by ann"),
        ("ann checks ban bob\nexpect ann gets ban_reach others 0", "ann gets ban_reach others 2"),
        ("ann closes room\nexpect access open", "access closed"),
        ("expect undecided bob", "undecided ann"),
        ("expect ann sees 0 undecided", "ann sees 1"),
        ("ann asks odds", "ann is refused with no_odds"),
    ],
)
def test_what_is_untrue_of_the_hosts_order_fails_with_what_was_found(steps, found):
    assert f"\n  found:    {found}" in failure(MATCH + steps)


def test_a_host_is_named_as_it_joined_though_it_has_a_new_nickname():
    Table().run(
        'ann joins\nann renames Queen\nann adds bot\nann kicks "Random 2"\nexpect "Random 2" kicked by ann'
    )


def test_the_odds_of_an_earlier_round_prove_nothing():
    script = "set odds on\nboard\n  o*\n  ..\np1..p2 joins\np1 starts\np1 asks odds\n"
    assert "odds A1 (the cell is revealed)" in failure(script + "expect odds A1 0")
    assert "nobody has asked in this round" in failure(script + "wait 20s\nexpect odds B1 33")


def test_a_report_has_the_board_and_last_messages_of_the_client_that_saw_it_and_no_token():
    report = failure(MATCH + "expect bob score 1").splitlines()
    assert report[1:3] == ["  expected: bob score 1", "  found:    bob score -2"]
    assert "      1 1 * . . ." in report
    assert "  the last messages to bob:" in report
    assert '3.000s outcome {"round":1,"correct":false,"delta":-2' in "\n".join(report)
    assert '"token":"(hidden)"' in failure("ann joins\nexpect ann score 1")


def test_a_report_cannot_steer_a_terminal():
    report = failure('"\\u001b[2Jann" joins\nexpect "\\u001b[2Jann" name "\x9b\\u0007"')
    assert report.replace("\n", "").isprintable()


def test_a_crowd_fails_on_its_first_member_who_differs():
    assert "found:    p3 offline" in failure("p1..p5 joins\np3..p4 disconnects\nexpect p1..p5 online")


def test_set_up_waits_for_a_host_and_is_blamed_on_its_own_line():
    Table().run("set round 5s\nsam spectates\nexpect setting round 20s\nann joins\nexpect setting round 5s")
    assert failure("\nset round 1ms\nann joins").startswith("<script>:2: set round 1ms")


@pytest.mark.parametrize("set_up", ["set round 1ms fails bad_settings", "set round 5s", "board\n  o*\n  .."])
@pytest.mark.parametrize("before", ["sam spectates", "ann joins\nann leaves", "wait 1s"])
def test_set_up_that_is_never_sent_fails(before, set_up, tmp_path):
    (path := tmp_path / "x.match").write_text(f"{before}\n{set_up}")
    with pytest.raises(ScriptFailure, match="never sent"):
        run_script(path)


def test_at_a_table_set_up_may_wait_for_a_later_host_but_a_refusal_must_be_shown():
    assert "never sent" in failure("set round 1ms fails bad_settings")
    table = Table()
    table.run("set round 5s")
    table.run("ann joins\nexpect setting round 5s")


@pytest.mark.parametrize(
    "script",
    [
        "p1..p200 joins\nwait 48h",
        "set round 50ms\nset match 24h\np1..p2 joins\np1 starts\nwait 24h",
        "set round 50ms\nset auto_start 2\np1..p2 joins\nwait 24h",
    ],
)
def test_a_wait_that_would_take_minutes_is_refused(script):
    with pytest.raises(ScriptError, match=r"<script>:\d: this wait would take minutes of CPU"):
        Table().run(script)


def test_a_long_wait_is_charged_only_for_the_clients_and_rounds_in_it():
    Table().run("p1..p200 joins\np1..p200 disconnects\nwait 48h")
    Table().run("set round 50ms\nset match 1s\np1..p2 joins\np1 starts\nwait 14h\nexpect ended time")


def test_an_event_that_is_no_longer_kept_is_not_taken_for_absent():
    script = "set round 50ms\np1..p2 joins\np1 starts\nwait 1m\nexpect p1 gets no match"
    assert "more events than the 1,000 that are kept" in failure(script)


@pytest.mark.parametrize("setting", [f"mines {2**64}", f"rows -{2**64}", f"round {2**63}m"])
def test_a_setting_too_large_to_send_is_a_mistake_in_the_script(setting):
    with pytest.raises(ScriptError, match="<script>:2: "):
        Table().run(f"ann joins\nset {setting}")


def test_a_bot_that_was_kicked_is_gone_and_offline():
    table = Table()
    table.run('ann joins\nann adds bot\nann kicks "Random 2"')
    table.run('expect "Random 2" gone\nexpect "Random 2" offline')
    with pytest.raises(ScriptFailure, match='nobody called "Random 3"'):
        table.run('expect "Random 3" gone')


def test_the_room_cannot_be_seen_with_nobody_connected():
    assert "nobody is connected" in failure("ann joins\nann disconnects\nexpect phase lobby")


def test_a_client_can_speak_before_joining_and_be_called_by_its_new_nickname():
    Table().run("""
        ann starts fails not_joined
        bob sends {"type": "join", "version": 2} fails bad_version
        bob sends {"type": "join", "version": 1, "name": "Robert"}
        expect bob name Robert
        Robert kicks nobody fails bad_player
        expect Robert host
    """)


def test_barriers_are_free_but_the_scripts_own_requests_count_against_the_limit():
    table = Table()
    table.run("ann joins\n" + 'ann sends {"type": "ping"}\nexpect ann online\n' * 998)  # with join: 999
    table.run('ann sends {"type": "ping"}\nann sends {"type": "ping"} fails too_fast')
    Table().run(f"ann joins\nann sends {'x' * 17_000} fails too_long")


def test_clients_keep_up_their_pings_through_a_long_wait():
    Table().run("ann joins\nwait 1h\nexpect ann online")


def test_the_absent_are_found_past_the_first_page_of_players():
    Table().run("""
        board
          o*
          ..
        p1..p520 joins
        p1 starts
        p520 picks B1 mine
        wait 20s
        p520 leaves
        p1..p519 disconnects
        p519 reconnects
        expect p520 score 260
        expect p1..p519 rank 2
        p519 stops
        expect p520 gone
        expect p520 score 260
    """)


def test_the_transcript_has_each_broadcast_once_in_order_and_draws_the_boards():
    lines = []
    Table(transcript=lines.append).run(MATCH)
    after_start = [line.split("{")[0].split(maxsplit=1)[1].strip() for line in lines if "s " in line[:11]]
    start = after_start.index("line 9: ann starts")
    assert after_start[start + 1 : start + 4] == ["to ann: you", "to bob: you", "to cy: you"]
    assert after_start[start + 5 : start + 7] == ["to ann, bob, cy: match", "to ann, bob, cy: round"]
    assert [line.strip() for line in lines].count("1 1 * . . .") == 1

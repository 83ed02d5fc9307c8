"""A table driven from Python: its seeds, boards and strategies."""

import pytest

from minepot.bots import Move
from minepot.bots.failures import BadMove
from minepot.harness import ScriptError, Table


def solution(script, seed=0):
    table = Table(seed)
    table.run(f"{script}\nann joins\nbob joins\nann starts\nann stops")
    return table.view("ann").board


def test_the_seed_decides_the_boards():
    assert solution("") == solution("seed 0") != solution("seed 7") == solution("", seed=7)
    table = Table()
    table.run("ann joins")
    with pytest.raises(ScriptError, match="give the seed before anyone joins"):
        table.run("seed 1")


def always_mine(view, rng):
    return Move(*view.hidden_cells[0], mine=True)


def test_a_strategy_plays_whole_matches_at_a_table(minepot_table):
    minepot_table.run("board\n  o*\n  **\nidle joins")
    minepot_table.add_bot("mine", always_mine)
    standings = minepot_table.play_match()
    assert [(player.name, player.score) for player in standings.players] == [("mine", 15), ("idle", 0)]
    assert minepot_table.play_match().match == 2
    minepot_table.run("expect mine total 30")


@pytest.mark.parametrize(
    ("strategy", "error"),
    [(lambda view, rng: 1 / 0, ZeroDivisionError), (lambda view, rng: (99, 0, True), BadMove)],
)
def test_a_strategys_fault_is_raised_as_it_is(strategy, error):
    table = Table()
    table.add_bot("broken", strategy)
    table.add_bot("fine", "random")
    with pytest.raises(error):
        table.play_match()


def test_a_table_explains_a_missing_host_or_client():
    with pytest.raises(ScriptError, match="needs a host"):
        Table().play_match()
    with pytest.raises(KeyError, match="no client is called 'ann'"):
        Table().view("ann")

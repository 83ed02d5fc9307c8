"""What the window makes of a round's events. None of this needs Tk."""

import subprocess
import sys

import pytest
from attrs import evolve

from minepot.client import language
from minepot.client.room import commentary
from minepot.client.room.alerts import Alerts
from minepot.client.room.rivals import awaited, callers, live_ranks
from minepot.client.room.story import Record, Story
from minepot.client.wording import level_name, name_of
from minepot.protocol import RoomView, events
from minepot.protocol.events import Player

NAMES = ("Ann", "Bob", "Cy", "Di")
PLAYERS = tuple(Player(id, name, None, False, True, "player", 0, 0, None) for id, name in enumerate(NAMES, 1))
ANN, BOB, CY, DI = PLAYERS


class Seat:
    """Ann's, in the first round of a match."""

    def __init__(self, total=4):
        self.view, self.story = RoomView(), Story()
        self.total = total
        self.arrive(1)

    def hear(self, *news):
        for event in news:
            self.view.apply(event, 0)
            self.story.apply(event, self.view, "token", 0)

    def arrive(self, round, match=1):
        self.hear(events.Welcome(1, "main", "token", ANN), events.Roster(1, self.total, PLAYERS))
        self.hear(events.Match(match, 2, ("1..", "...")), events.Round(match, round, 5, 20_000, 90_000))

    def pick(self, mine=True):
        self.hear(events.Picked(1, self.view.round, 0, 1, mine))

    def reveal(self, tally, deltas, calls=()):
        """B1 was a mine."""
        number = self.view.round
        scores = tuple((id, delta, delta, delta) for id, delta in deltas.items())
        self.hear(events.Reveal(number, 5, ((0, 1, "*"),), ((0, 1, *tally),), calls, scores))
        if delta := deltas.get(ANN.id):
            self.hear(events.Outcome(number, delta > 0, delta, delta, delta))
        self.hear(events.Round(1, number + 1, 5, 20_000, 70_000))

    @property
    def prompt(self):
        return commentary.prompt(self.view).text


@pytest.fixture(autouse=True)
def english():
    language.speak("en")
    yield
    language.speak("en")


@pytest.fixture
def seat():
    return Seat()


def test_the_view_keeps_an_outcome_until_the_next_reveal_or_match(seat):
    for forget in (lambda: seat.reveal((0, 1), {BOB.id: 5}), lambda: seat.hear(events.Match(2, 1, ("1.",)))):
        seat.pick()
        seat.reveal((0, 1), {ANN.id: 5})
        assert seat.view.last_outcome.delta == 5
        forget()
        assert seat.view.last_outcome is None


def test_what_decides_runs_without_tk():
    modules = "minepot.client.room.alerts, minepot.client.room.commentary"
    subprocess.run(
        [sys.executable, "-c", f"import sys; sys.modules['tkinter'] = None; import {modules}"], check=True
    )


@pytest.mark.parametrize(
    ("mine", "tally", "delta", "text"),
    [
        (True, (2, 1), 5, "Right: B1 was yours alone, +5"),
        (True, (1, 2), 3, "Right: you shared 5 with one other, +3"),
        (True, (0, 3), 2, "Right: you shared 5 with 2 others, +2"),
        (False, (1, 3), -2, "Wrong: B1 was a mine, −2 (a third of the pot of 5)"),
        (False, (2, 1), -1, "Wrong: B1 was a mine, −1 (a third of 5, shared with one other)"),
    ],
)
def test_an_outcome_says_why(seat, mine, tally, delta, text):
    seat.pick(mine)
    seat.reveal(tally, {ANN.id: delta})
    assert [commentary.outcome(own).text for own in seat.story.rounds] == [text]


def test_a_player_misses_a_round_but_a_watcher_does_not(seat):
    seat.reveal((0, 1), {BOB.id: 5})
    seat.hear(events.You(evolve(ANN, role="waiting")))
    seat.reveal((0, 1), {BOB.id: 5})
    assert [commentary.outcome(own).text for own in seat.story.rounds] == [
        "You missed that round: no pick, no points."
    ]


def test_records_are_given_only_where_they_explain_the_score(seat):
    seat.pick()
    seat.reveal((1, 1), {ANN.id: 5, BOB.id: -2})
    seat.reveal((0, 1), {BOB.id: 5})
    assert seat.story.record_of(evolve(ANN, score=5)) == Record(1, 0)
    assert seat.story.record_of(evolve(BOB, score=3)) == Record(1, 1)
    assert seat.story.record_of(CY) == Record(0, 0)
    assert seat.story.record_of(evolve(DI, score=5)) is None
    assert seat.story.record_of(evolve(DI, id=101)) is None


def test_a_note_goes_round_and_ends_with_its_cell(seat):
    for cell, turns in {(0, 1): 1, (0, 2): 1, (1, 0): 2, (1, 1): 3}.items():
        for _ in range(turns):
            seat.story.turn_note(cell)
    seat.reveal((0, 1), {BOB.id: 5})
    assert seat.story.notes == {(0, 2): "mine", (1, 0): "safe"}


def test_the_story_outlasts_a_lost_connection_but_not_the_match(seat):
    seat.story.turn_note((1, 1))
    seat.pick()
    seat.reveal((0, 1), {ANN.id: 5})
    seat.arrive(2)
    assert seat.story.deltas == {ANN.id: 5}
    seat.arrive(4)
    assert seat.story.reveal is None
    assert len(seat.story.rounds) == 1
    assert seat.story.notes == {(1, 1): "mine"}
    seat.arrive(1, match=2)
    assert not seat.story.rounds
    assert not seat.story.notes


def test_ranks_are_shared_and_begin_when_scores_differ(seat):
    assert live_ranks(seat.view, ()) == {}
    seat.pick()
    seat.reveal((1, 2), {ANN.id: -2, BOB.id: 3, DI.id: 3})
    assert live_ranks(seat.view, ()) == {BOB.id: 1, DI.id: 1, CY.id: 3, ANN.id: 4}


def test_a_big_room_s_ranks_are_the_server_s():
    seat = Seat(total=500)
    seat.reveal((0, 1), {BOB.id: 5})
    assert live_ranks(seat.view, [evolve(DI, id=400, rank=1), evolve(BOB, rank=2)]) == {400: 1, BOB.id: 2}


def test_those_who_have_not_picked_hear_who_else_has_not(seat):
    assert awaited(seat.view) is None
    seat.hear(events.Undecided(1, 2, (ANN.id, CY.id)))
    assert awaited(seat.view).named == (ANN, CY)
    assert seat.prompt == "You and 1 other have yet to pick."
    seat.hear(events.Undecided(1, 1, (ANN.id,)))
    assert seat.prompt == "Everyone is waiting for you."


@pytest.mark.parametrize(("total", "waiting"), [(4, "Waiting for Cy, Di…"), (500, "Waiting for the others…")])
def test_those_who_have_picked_work_out_who_has_not(total, waiting):
    seat = Seat(total)
    seat.pick()
    seat.hear(events.Picks(1, ((0, 1, 0, 2),), ((ANN.id, 0, 1, True), (BOB.id, 0, 1, True))))
    assert seat.prompt == f"You called B1 a mine. {waiting}"


def test_a_cell_names_its_callers_and_counts_the_unlisted(seat):
    seat.pick()
    seat.reveal((1, 9), {ANN.id: 1}, calls=((BOB.id, 0, 1, False), (CY.id, 0, 1, True), (DI.id, 1, 1, True)))
    text = commentary.who_called(callers((0, 1), seat.view, seat.story), seat.view)
    assert text == "Not a mine: Bob\nMine: You, Cy and 7 more"
    assert callers((0, 0), seat.view, seat.story) == {}


def test_a_round_calls_once_for_each_reason_and_never_after_the_pick(seat):
    alerts = Alerts()
    assert [alerts.due(seat.view, now) for now in (0, 1)] == [True, False]
    seat.hear(events.Undecided(1, 1, (ANN.id,)))
    assert [alerts.due(seat.view, now) for now in (2, 14.9, 15, 16)] == [True, False, True, False]
    seat.reveal((0, 1), {BOB.id: 5})
    assert alerts.due(seat.view, 0)
    seat.pick()
    assert not alerts.due(seat.view, 19)


def test_an_idle_player_is_not_told_that_the_room_waits_for_them(seat):
    seat.hear(events.You(evolve(ANN, idle=True)))
    for count in (2, 1):
        seat.hear(events.Undecided(1, count, (BOB.id, CY.id)[:count]))
        assert seat.prompt.startswith("Pick a hidden cell")


def test_an_unknown_role_watches_and_an_unknown_reason_just_ends(seat):
    seat.hear(events.You(evolve(ANN, role="referee")))
    assert seat.prompt == "You are watching."
    assert (
        commentary.ending(events.Standings(1, "flood", ("1*",), 4, PLAYERS, None)) == "The match has ended."
    )


def test_chinese_has_its_own_names_for_levels_and_the_server_s_bots():
    language.speak("zh")
    assert [level_name(name) for name in ("easy", "medium", "hard")] == ["初级", "中级", "高级"]
    assert name_of(evolve(BOB, name="Random 3", bot=True, strategy="random")) == "随机机器人 3"
    assert name_of(evolve(BOB, name="Expert 1", bot=True)) == "Expert 1"
    assert name_of(evolve(BOB, name="Random 3")) == "Random 3"

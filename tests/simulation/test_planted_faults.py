"""The simulation is worth what it catches. Each test breaks the server, and names the check that notices."""

import re

import pytest
from attrs import evolve

from minepot.engine import scoring
from minepot.protocol import events, requests
from minepot.server.door.holdings import Holdings
from minepot.server.room import visibility
from minepot.server.room.facts import RoomClosed
from minepot.server.room.match import Match
from minepot.server.room.outbox import Outbox
from minepot.server.room.play import Play
from minepot.server.room.room import Room
from minepot.server.room.state import Picking
from tests.simulation.simulation import SimulationFailure, simulate

FAULTS = {}


def caught_by(check):
    def register(plant):
        FAULTS[plant.__name__] = plant, check
        return plant

    return register


def wrap(monkeypatch, owner, name, wrapper):
    original = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: wrapper(original, *arguments))


@caught_by("secrecy")
def picks_are_sent_to_those_who_have_not_picked(monkeypatch):
    def pick_changed(original, outbox, seat, cell, now_ms):
        outbox.to_all(visibility.picks(outbox._state.match, [cell], None))
        original(outbox, seat, cell, now_ms)

    wrap(monkeypatch, Outbox, "pick_changed", pick_changed)


@caught_by("secrecy")
def a_page_of_players_leaks_their_calls(monkeypatch):
    def page(original, state, viewer, request):
        calls = visibility._calls(state.match, state.seats) if state.match else ()
        return evolve(original(state, viewer, request), calls=calls)

    wrap(monkeypatch, visibility, "page", page)


@caught_by("secrecy")
def one_bit_of_a_hidden_cell_leaks_through_the_pot(monkeypatch):
    def open_round(original, match, now_ms):
        return evolve(original(match, now_ms), pot=match.pot + match.board.is_mine(0))

    wrap(monkeypatch, visibility, "open_round", open_round)


@caught_by("scores")
def a_loss_is_rounded_down(monkeypatch):
    monkeypatch.setattr(scoring, "loss", lambda pot, calls: max(1, pot // (calls * 3)))


@caught_by("scores")
def the_pot_is_rounded_down(monkeypatch):
    monkeypatch.setattr(scoring, "pot_for", lambda players: max(5, players // 2))


@caught_by("scores")
def the_pot_counts_offline_players(monkeypatch):
    monkeypatch.setattr(Match, "pot", property(lambda match: scoring.pot_for(len(match.players))))


@caught_by("views")
def one_batch_of_picks_in_twenty_is_lost(monkeypatch):
    batches = iter(range(10**9))

    def flush(original, outbox):
        if outbox._picks._changed_cells and next(batches) // 2 % 20 == 19:  # each twin takes one number
            outbox._picks.clear()
        original(outbox)

    wrap(monkeypatch, Outbox, "flush", flush)


@caught_by("views")
def a_ping_flushes_nothing(monkeypatch):
    monkeypatch.setattr(Outbox, "flush_for", lambda outbox, seat: None)


@caught_by("views")
def a_returning_player_is_not_told_of_the_hold(monkeypatch):
    def catch_up(original, *arguments):
        return [event for event in original(*arguments) if not isinstance(event, events.Hold)]

    wrap(monkeypatch, visibility, "catch_up", catch_up)


@caught_by("answers")
def a_page_past_the_end_is_not_answered(monkeypatch):
    def handle(original, room, seat, request, now_ms):
        if not (isinstance(request, requests.ListPlayers) and request.offset > len(room.state.seats)):
            original(room, seat, request, now_ms)

    wrap(monkeypatch, Room, "handle", handle)


@caught_by("endings")
def a_round_without_picks_never_ends(monkeypatch):
    def deadline_ms(play, original=Play.deadline_ms.fget):
        phase = play._state.phase
        return None if isinstance(phase, Picking) and not phase.match.round.picks else original(play)

    monkeypatch.setattr(Play, "deadline_ms", property(deadline_ms))


@caught_by("leftovers")
def a_closed_room_keeps_its_bots(monkeypatch):
    def observe(original, holdings, state, facts):
        if isinstance(facts[-1], RoomClosed):
            holdings._room(state).bots.clear()
        original(holdings, state, facts)

    wrap(monkeypatch, Holdings, "observe", observe)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(fault, monkeypatch):
    plant, check = FAULTS[fault]
    plant(monkeypatch)
    with pytest.raises(SimulationFailure, match=f"^{check}: "):
        for seed in range(20):
            simulate(seed, 1_000)


def test_a_failure_prints_the_seed_and_steps_that_replay_it(monkeypatch):
    a_loss_is_rounded_down(monkeypatch)
    with pytest.raises(SimulationFailure, match=r"^scores: ") as first:
        simulate(5, 5_000)
    seed, steps = re.search(
        r"python -m tests.simulation --seed (\d+) --steps (\d+)", str(first.value)
    ).groups()
    with pytest.raises(SimulationFailure) as replay:
        simulate(int(seed), int(steps))
    assert str(replay.value) == str(first.value)

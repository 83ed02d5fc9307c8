"""The simulation is worth what it catches. Each test breaks the server, and names the check that notices."""

import logging
import re

import pytest
from attrs import evolve

from minepot.engine import scoring
from minepot.protocol import events, requests
from minepot.protocol.codes import Refusal
from minepot.server.credentials import hash_token
from minepot.server.fairness.quotas import QuotaCounter
from minepot.server.fairness.sockets import SocketAccount
from minepot.server.live.odds_requests import OddsRequests
from minepot.server.room import absences, automatic, facts, hosting, seating, visibility
from minepot.server.room.batches import UndecidedBatch
from minepot.server.room.match import Match
from minepot.server.room.members import Total
from minepot.server.room.outbox import Outbox
from minepot.server.room.play import Play
from minepot.server.room.room import Room
from minepot.server.room.seats import Seat
from minepot.server.room.state import Picking, RoomState
from minepot.server.room.totals import Totals
from minepot.server.sessions.admission import Admission
from minepot.server.sessions.bans import Bans
from minepot.server.sessions.host_key import HostKey
from minepot.server.storage import changes, database, members
from minepot.server.storage.backlog import Backlog
from minepot.server.storage.store import Store
from minepot.server.storage.writer import SpoiledFlag, Writer
from tests.simulation import checks
from tests.simulation.keys import KEYS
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


def replaces(owner, name, *, caught_by):
    """The decorated function is the fault itself. It is given what it replaces before its own arguments."""

    def register(wrapper):
        FAULTS[wrapper.__name__] = lambda monkeypatch: wrap(monkeypatch, owner, name, wrapper), caught_by

    return register


@replaces(Outbox, "pick_changed", caught_by="secrecy")
def picks_are_sent_to_those_who_have_not_picked(original, outbox, seat, cell, now_ms):
    outbox.to_all(visibility.picks(outbox._state.match, [cell], None))
    original(outbox, seat, cell, now_ms)


@replaces(visibility, "page", caught_by="secrecy")
def a_page_of_players_leaks_their_calls(original, state, viewer, request):
    calls = visibility._calls(state.match, state.seats) if state.match else ()
    return evolve(original(state, viewer, request), calls=calls)


@replaces(visibility, "open_round", caught_by="secrecy")
def one_bit_of_a_hidden_cell_leaks_through_the_pot(original, match, now_ms):
    return evolve(original(match, now_ms), pot=match.pot + 1 if match.board.is_mine(0) else match.pot)


@caught_by("scores")
def a_loss_is_rounded_down(monkeypatch):
    monkeypatch.setattr(scoring, "loss", lambda pot, calls: max(1, pot // (calls * 3)))


@caught_by("scores")
def the_pot_is_rounded_down(monkeypatch):
    monkeypatch.setattr(scoring, "pot_for", lambda players: max(5, players // 2))


@caught_by("scores")
def the_pot_counts_offline_players(monkeypatch):
    monkeypatch.setattr(Match, "pot", property(lambda match: scoring.pot_for(len(match.players))))


@replaces(Outbox, "flush", caught_by="views")
def the_batches_of_picks_in_one_round_are_lost(original, outbox):
    if outbox._state.match and outbox._state.match.round.number == 3:
        outbox._picks.clear()
    original(outbox)


@caught_by("views")
def a_ping_flushes_nothing(monkeypatch):
    monkeypatch.setattr(Outbox, "flush_for", lambda outbox, seat: None)


@replaces(visibility, "catch_up", caught_by="views")
def a_returning_player_is_not_told_of_the_hold(original, *arguments):
    return [event for event in original(*arguments) if not isinstance(event, events.Hold)]


@replaces(Room, "handle", caught_by="answers")
def a_page_past_the_end_is_not_answered(original, room, seat, request, now_ms):
    if not (isinstance(request, requests.ListPlayers) and request.offset > len(room.state.seats)):
        original(room, seat, request, now_ms)


@caught_by("endings")
def a_round_without_picks_never_ends(monkeypatch):
    def deadline_ms(play, original=Play.deadline_ms.fget):
        phase = play._state.phase
        return None if isinstance(phase, Picking) and not phase.match.round.picks else original(play)

    monkeypatch.setattr(Play, "deadline_ms", property(deadline_ms))


@caught_by("leftovers")
def an_abandoned_room_stays_open(monkeypatch):
    monkeypatch.setattr(absences, "EMPTY_ROOM_MS", 600_000)


@caught_by("secrecy")
def undecided_names_those_who_called_a_mine(monkeypatch):
    def undecided(original, state, match):
        callers = tuple([seat.id for seat, choice in match.round.picks.items() if choice.mine])
        return evolve(original(state, match), players=callers)

    wrap(monkeypatch, visibility, "undecided", undecided)
    monkeypatch.setattr(checks, "_check_undecided", lambda *arguments: None)  # it might notice first


@replaces(UndecidedBatch, "note", caught_by="secrecy")
def undecided_is_sent_before_half_have_picked(original, batch):
    batch._begun = batch._state.match is not None
    return original(batch)


@replaces(OddsRequests, "_receive", caught_by="secrecy")
def the_odds_peek_at_the_mines(original, requests, odds):
    board = requests._state.match.board
    mines_in_a_row = board.solution[: board.cols].count("*")
    original(requests, [[chance and (1 + mines_in_a_row) / 10 for chance in row] for row in odds])


@replaces(Play, "stop", caught_by="secrecy")
def a_review_counts_the_picks_that_a_stop_discarded(original, play, *arguments):
    mine_calls = [choice for choice in play._state.require_match().round.picks.values() if choice.mine]
    ended, *rest = original(play, *arguments)
    return [evolve(ended, by=ended.by and ended.by._replace(name=str(len(mine_calls)))), *rest]


@replaces(seating.Seating, "neighbours", caught_by="views")
def a_bans_reach_is_one_too_many(original, *given):
    return [*original(*given), None]


@replaces(RoomState, "require_welcome", caught_by="access")
def a_hosts_ban_keeps_nobody_out(original, state, _, key):
    original(state, None, key)


@caught_by("access")
def the_operators_ban_keeps_nobody_out(monkeypatch):
    monkeypatch.setattr(Bans, "against", lambda bans, address: None)


@replaces(automatic.Automatic, "_count_down", caught_by="presence")
def an_auto_start_does_not_gather(original, rules, lobby, now_ms):
    original(rules, evolve(lobby, gathering_since_ms=-(10**6)), now_ms)


@replaces(visibility, "catch_up", caught_by="views")
def a_joiner_is_not_told_of_the_countdown(original, *arguments):
    return [event for event in original(*arguments) if not isinstance(event, events.Countdown)]


@caught_by("presence")
def latecomers_never_enter(monkeypatch):
    monkeypatch.setattr(Play, "_let_latecomers_in", lambda *arguments: [])


@replaces(Play, "_let_latecomers_in", caught_by="presence")
def grace_lets_a_late_joiner_in(original, play, match, now_ms):
    match.last_seat_id = 10**6
    return original(play, match, now_ms)


@caught_by("presence")
def nobody_becomes_idle(monkeypatch):
    monkeypatch.setattr(Play, "_count_missed_round", lambda *arguments: [])


@caught_by("presence")
def a_round_waits_for_idle_players(monkeypatch):
    monkeypatch.setattr(
        Match, "everyone_picked", property(lambda m: 0 < m.present_count == len(m.round.picks))
    )


@caught_by("presence")
def a_blink_is_too_short(monkeypatch):
    monkeypatch.setattr(absences, "BLINK_MS", 1_000)


@caught_by("presence")
def a_seat_with_grace_expires_like_any_other(monkeypatch):
    monkeypatch.setattr(absences, "OFFLINE_GRACE_SEAT_MS", absences.OFFLINE_SEAT_MS)


@caught_by("views")
def a_presenter_cannot_host(monkeypatch):
    monkeypatch.setattr(Seat, "can_host", property(lambda seat: not (seat.is_spectator or seat.in_server)))


@replaces(Outbox, "pick_changed", caught_by="secrecy")
def a_presenter_sees_the_picks(original, outbox, seat, cell, now_ms):
    for presenter in [each for each in outbox._state.seats.online if each.presenter]:
        outbox.to_seat(presenter, visibility.picks(outbox._state.match, [cell], None))
    original(outbox, seat, cell, now_ms)


@caught_by("presence")
def bots_play_on_in_a_deserted_match(monkeypatch):
    monkeypatch.setattr(automatic.Automatic, "_find_stop_ms", lambda *arguments: None)


@caught_by("presence")
def a_closed_room_stays_closed_for_ever(monkeypatch):
    monkeypatch.setattr(hosting.Hosting, "reopen", lambda *arguments: [])


@replaces(visibility, "access", caught_by="views")
def the_room_is_not_told_how_many_bans_it_has(original, state):
    return evolve(original(state), bans=0)


@replaces(visibility, "player", caught_by="views")
def the_servers_bots_are_not_marked(original, *given):
    return evolve(original(*given), strategy=None)


@replaces(changes, "of_fact", caught_by="storage")
def scored_rounds_are_not_stored(original, state, fact, now):
    return [] if isinstance(fact, facts.RoundScored) else original(state, fact, now)


@replaces(changes, "of_fact", caught_by="storage")
def a_closed_room_stays_in_the_database(original, state, fact, now):
    return [] if isinstance(fact, facts.RoomClosed) else original(state, fact, now)


@caught_by("storage")
def catching_up_forgets_the_rooms(monkeypatch):
    monkeypatch.setattr(changes, "whole_room", lambda state, now: [])


@caught_by("storage")
def a_failed_batch_is_dropped(monkeypatch):
    monkeypatch.setattr(Backlog, "put_back", lambda backlog: setattr(backlog._taken, "size", 0))


@caught_by("storage")
def a_commit_is_not_synced(monkeypatch):
    open_for_writing = database.open_for_writing
    monkeypatch.setattr(
        database, "open_for_writing", lambda folder, syncs: open_for_writing(folder, syncs=False)
    )


@replaces(Store, "keep", caught_by="storage")
def events_do_not_wait_for_the_disk(original, store, state, news, *then):
    return original(store, state, news)


@caught_by("storage")
def a_solved_match_runs_again(monkeypatch):
    monkeypatch.setattr(SpoiledFlag, "set", lambda flag, raised: None)


@replaces(QuotaCounter, "count", caught_by="shares")
def a_closed_room_keeps_its_bots(original, quotas, state, news):
    if isinstance(news[-1], facts.RoomClosed):
        quotas._room(state).bots.clear()
    original(quotas, state, news)


@replaces(QuotaCounter, "adopt", caught_by="shares")
def a_restart_forgets_whose_rooms_they_are(original, quotas, state):
    original(quotas, evolve(state, creator=None))


@caught_by("shares")
def a_closed_socket_stays_on_its_account(monkeypatch):
    monkeypatch.setattr(SocketAccount, "close", lambda account: None)


@caught_by("shares")
def the_history_is_never_trimmed(monkeypatch):
    monkeypatch.setattr(Writer, "_trim", lambda writer, tries: None)


@caught_by("faults")
def a_count_raises(monkeypatch):
    monkeypatch.setattr(QuotaCounter, "_add", lambda *arguments: 1 / 0)


@replaces(Admission, "_check_keys", caught_by="secrecy")
def a_key_is_logged(original, admission, name, join, address):
    logging.getLogger("minepot.server").info("%s joins with %s", join.name, join.key)
    original(admission, name, join, address)


@replaces(HostKey, "matches", caught_by="secrecy")
def a_wrong_host_key_is_echoed(original, host_key, given):
    if not original(host_key, given):
        raise Refusal("bad_host_key", f"{given} is not the host key.")
    return True


@replaces(members, "record_of", caught_by="secrecy")
def keys_are_stored_beside_their_hashes(original, member):
    keys = [key for key in KEYS if hash_token(key) in member.key_hashes]
    return evolve(original(member), key_hashes=(*member.key_hashes, *keys))


@caught_by("totals")
def a_match_is_counted_twice(monkeypatch):
    monkeypatch.setattr(Total, "add", lambda total, other: setattr(total, "matches", total.matches + 2))


@replaces(Totals, "reset", caught_by="totals")
def a_new_evening_ends_the_season(original, totals, span):
    original(totals, "season")


@replaces(members, "record_of", caught_by="(storage|totals)")
def the_season_is_not_stored(original, member):
    return evolve(original(member), season=(0, 0, 0))


@caught_by("scores")
def a_member_who_comes_back_has_lost_their_total(monkeypatch):
    monkeypatch.setattr(RoomState, "refresh_total", lambda state, seat: None)


@caught_by("access")
def any_host_key_will_do(monkeypatch):
    monkeypatch.setattr(HostKey, "matches", lambda host_key, given: True)


@caught_by("access")
def a_stand_in_has_every_right(monkeypatch):
    monkeypatch.setattr(hosting, "require_full_host", lambda state, seat: None)


@pytest.mark.long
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

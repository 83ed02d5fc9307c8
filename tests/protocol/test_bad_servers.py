"""What a client makes of a server that is newer, broken, flapping or silently gone."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minepot.protocol import Closed, Online, Resuming, events, requests
from tests.support.mock_server import ANN, MATCH, READY, ROUND, WELCOME, MockConnection, MockServer, Visitor

IN_A_MATCH = (WELCOME, MATCH, ROUND)
REVEAL = {"type": "reveal", "round": 1, "pot": 5, "cells": [], "tallies": [], "calls": [], "scores": []}
PICKED = {"type": "picked", "match": 1, "round": 1, "row": 0, "col": 1, "mine": True}
STANDINGS = {
    "type": "standings",
    "match": 1,
    "reason": "time",
    "board": ["1*", "11"],
    "total": 1,
    "players": [ANN],
    "you": ANN,
}
SHUTDOWN = {"type": "bye", "code": "shutdown", "message": "Stopping."}


def test_connect_waits_for_the_state_that_follows_the_welcome():
    class Slow(MockConnection):
        def connectionMade(self):
            self.deaf = True

    server = MockServer(connection=Slow)
    ann, (connection,) = Visitor(server), server.connections
    connection.say(WELCOME)
    server.clock.advance(1)
    assert ann.joined == []
    connection.say(MATCH, ROUND, READY)
    server.clock.advance()
    assert ann.joined == [None]
    assert [event.type for event in ann.events] == ["welcome", "match", "round", "ready"]
    assert [request["type"] for request in connection.requests] == ["join"]


def test_an_unasked_join_keeps_the_keys_takes_no_seat_over_and_outlives_a_renewed_host_key():
    class Forgetful(MockConnection):
        def hear(self, request):
            self.requests.append(request)
            code = "bad_token" if "token" in request else "bad_host_key" if "host_key" in request else None
            refusal = {"type": "error", "code": code, "message": "", "request": "join", "id": None}
            self.say(*([refusal] if code and self is not server.connections[0] else [WELCOME, READY]))

    server = MockServer(connection=Forgetful)
    ann = Visitor(server, key="k" * 22, host_key="h" * 22)
    ann.client.drop()
    server.clock.advance(1)
    joins = [request for connection in server.connections for request in connection.requests]
    assert [(join.get("key"), join.get("host_key"), join.get("if_free")) for join in joins] == [
        ("k" * 22, "h" * 22, None),
        (None, None, None),
        ("k" * 22, "h" * 22, True),
        ("k" * 22, None, True),
    ]
    assert ann.client.status == Online(afresh=True)


def test_connect_fails_if_the_seat_is_lost_before_the_view_is_whole():
    ann = Visitor(MockServer(WELCOME, {"type": "bye", "code": "kicked", "message": "Out."}))
    assert ann.joined[0].value.code == "kicked"


def test_an_unknown_role_watches_and_an_unknown_reason_still_ends_the_match():
    referee = {"type": "you", "player": {**ANN, "role": "referee"}}
    server = MockServer(*IN_A_MATCH, referee)
    ann = Visitor(server)
    assert (ann.client.view.you.role, ann.client.view.can_pick) == ("spectator", False)
    server.connections[0].say({**STANDINGS, "reason": "flood"})
    server.clock.advance()
    assert (ann.client.view.phase, ann.client.view.standings.reason) == ("lobby", "stopped")
    assert ann.statuses == [Online()]


@pytest.mark.parametrize(
    ("sent", "fault"),
    [
        ([REVEAL], "reveal with no match running"),
        ([ROUND], "no cell to pick"),
        ([MATCH, ROUND, STANDINGS, ROUND], "no cell to pick"),
        ([MATCH, ROUND, {**REVEAL, "cells": [[2, 0, "1"]]}], "off the board"),
        ([MATCH, ROUND, {**REVEAL, "cells": [[0, -1, "1"]]}], "off the board"),
        ([MATCH, ROUND, {**REVEAL, "cells": [[0, 1, "12"]]}], "kind of cell"),
        ([MATCH, ROUND, {**REVEAL, "calls": [[1, 0, 9, True]]}], "off the board"),
        ([MATCH, ROUND, {**REVEAL, "scores": [[1, 5, 5, 10**12]]}], "score"),
        ([MATCH, ROUND, {**PICKED, "row": 7}], "off the board"),
        ([MATCH, ROUND, {"type": "picks", "round": 1, "tallies": [[0, 1, -1, 0]]}], "number of players"),
        ([MATCH, {**ROUND, "round_ms": 10**18}], "time"),
        ([MATCH, ROUND, {"type": "paused", "paused": True, "round_ms": -1, "match_ms": 0}], "time"),
        ([{"type": "totals", "span": "season", "offset": 0, "total": -1, "rows": []}], "number of players"),
        ([{**MATCH, "board": []}], "rectangle"),
        ([{**MATCH, "board": ["1.", "."]}], "rectangle"),
        ([{**MATCH, "board": ["1\x1b", ".."]}], "kind of cell"),
        ([{**MATCH, "mines": 5}], "more mines"),
        ([{**STANDINGS, "players": []}], "no players"),
        ([{"type": "roster", "host": 1, "total": 10**12}], "number of players"),
        ([{"type": "settings", "settings": {"rows": 10**6}}], "size"),
        ([{"type": "you", "player": {**ANN, "role": 3}}], "Bad you"),
    ],
)
def test_an_event_that_cannot_be_true_ends_the_client_with_one_line(sent, fault):
    server = MockServer(WELCOME)
    ann = Visitor(server)
    server.connections[0].say(*sent)
    server.clock.advance(60)
    assert ann.statuses == [Online(), Closed("not_minepot", ann.client.status.message)]
    assert fault in ann.client.status.message
    assert len(ann.events) == len(sent) + 1  # welcome, ready, and all but the last
    assert len(server.connections) == 1
    assert not server.clock.pending()


NUMBERS = st.integers(-2, 3) | st.just(10**15)
ODD_VALUES = NUMBERS | st.lists(
    st.text(".1*x", max_size=3) | st.tuples(NUMBERS, NUMBERS, st.just("1")), max_size=3
)


@st.composite
def damaged_events(draw):
    event = draw(st.sampled_from([WELCOME, MATCH, ROUND, PICKED, REVEAL, STANDINGS]))
    return event | draw(st.dictionaries(st.sampled_from(list(event)), ODD_VALUES, max_size=1))


@given(st.lists(damaged_events(), max_size=5))
def test_no_stream_of_events_raises_or_leaves_a_ragged_board(sent):
    server = MockServer(*IN_A_MATCH)
    ann = Visitor(server)
    server.connections[0].say(*sent)
    server.clock.advance(1)
    view = ann.client.view
    assert len({len(row) for row in view.board}) <= 1
    assert all(view.is_hidden(*cell) for cell in view.hidden_cells)
    assert len(server.connections) == 1


def test_connections_that_do_not_last_are_retried_ever_more_slowly_and_then_given_up():
    server = MockServer(WELCOME, SHUTDOWN)
    ann = Visitor(server)
    server.clock.advance(20)
    assert 5 <= len(server.connections) <= 14
    server.clock.advance(290)
    assert ann.joined[0].value.code == "lost"
    assert not server.clock.pending()


def test_after_a_connection_has_lasted_the_next_retry_is_quick_again():
    server = MockServer(WELCOME, SHUTDOWN)
    ann = Visitor(server)
    server.clock.advance(290)
    server.greeting = [WELCOME]
    server.clock.advance(30)
    assert ann.joined == [None]
    server.connections[-1].say(SHUTDOWN)
    server.clock.advance(0.3)
    assert ann.statuses[-2:] == [Resuming(), Online()]


@pytest.mark.parametrize("unanswered", [requests.Pick(1, 1, 0, 1, True), requests.Stop()])
@pytest.mark.parametrize("still_heard", [[], [{"type": "roster", "host": 1, "total": 1}]])
def test_in_a_match_an_unanswered_request_is_noticed_within_ten_seconds(unanswered, still_heard):
    server = MockServer(*IN_A_MATCH)
    ann, (connection,) = Visitor(server), server.connections
    connection.deaf = True
    ann.client.send(unanswered)
    for _ in range(10):
        connection.say(*still_heard)
        server.clock.advance(1)
    assert ann.statuses == [Online(), Resuming(), Online()]


def test_an_answer_to_one_request_does_not_vouch_for_the_next():
    server = MockServer(*IN_A_MATCH)
    ann, (connection,) = Visitor(server), server.connections
    connection.deaf = True
    ann.client.send(requests.Pick(1, 1, 0, 1, True))
    ann.client.send(requests.Stop())
    connection.say(PICKED)
    server.clock.advance(10)
    assert ann.statuses == [Online(), Resuming(), Online()]


def test_an_answered_pick_costs_no_ping_and_a_request_without_an_answer_costs_one():
    server = MockServer(*IN_A_MATCH)
    ann, (connection,) = Visitor(server), server.connections
    connection.requests.clear()
    ann.client.send(requests.Pick(1, 1, 0, 1, True))
    connection.say(PICKED)
    server.clock.advance(4)
    ann.client.send(requests.AddBot())
    server.clock.advance(10)
    assert [request["type"] for request in connection.requests] == ["pick", "add_bot", "ping"]
    assert ann.statuses == [Online()]
    assert isinstance(ann.events[-1], events.Picked)


def test_between_matches_a_slow_server_is_waited_for():
    server = MockServer(WELCOME)
    ann = Visitor(server)
    server.connections[0].deaf = True
    ann.client.send(requests.Start())
    server.clock.advance(30)
    assert ann.statuses == [Online()]

import json
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minepot.protocol import DecodeError, decode_event, decode_request, encode, events, requests
from minepot.protocol.codec import encode_standings_head, encode_standings_tail

PICK = {"type": "pick", "match": 1, "round": 2, "row": 3, "col": 4, "mine": False}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


def refusal(line):
    with pytest.raises(DecodeError) as caught:
        decode_request(line if isinstance(line, bytes) else json.dumps(line).encode())
    return caught.value.reply


def test_a_request_is_one_line_of_the_documented_fields():
    line = encode(requests.Pick(1, 2, 3, 4, False))
    assert line.count(b"\n") == 1
    assert line.endswith(b"\n")
    assert json.loads(line) == PICK
    assert decode_request(line) == requests.Pick(1, 2, 3, 4, False)


def test_unknown_fields_and_null_options_are_accepted():
    line = b'{"type":"join","version":1,"name":null,"bot":null,"id":null,"colour":[1]}\r'
    assert decode_request(line) == requests.Join(1)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("row", "3"),
        ("row", 3.0),
        ("row", True),
        ("row", None),
        ("row", 10**30),
        ("mine", "false"),
        ("mine", 0),
        ("id", "1"),
    ],
)
def test_nothing_is_coerced_and_the_error_names_the_field(field, value):
    reply = refusal({**PICK, field: value})
    assert (reply.code, reply.request, reply.id) == ("bad_message", "pick", None)
    assert f"{field}: expected" in reply.message


@pytest.mark.parametrize("layout", ["o*", [1, 2], {"o*": 1}, [["o"]]])
def test_a_list_of_strings_must_be_one(layout):
    assert refusal({"type": "configure", "layout": layout}).code == "bad_message"


@pytest.mark.parametrize(
    "line",
    [
        b"\xff\xfe",
        b"{",
        b"[]",
        b"7",
        b"{}",
        b'{"type":7}',
        b'{"type":["join"]}',
        b"[" * 5000,
        b'{"type":"rename","name":"\\ud800"}',
    ],
)
def test_a_line_without_a_type_has_one_kind_of_error(line):
    reply = refusal(line)
    assert (reply.code, reply.request) == ("bad_message", None)


def test_a_refusal_echoes_the_id_and_says_what_is_missing():
    reply = refusal({"type": "kick", "id": 9})
    assert reply == events.Error("bad_message", "Bad kick: player: missing.", "kick", 9)


def test_the_version_is_checked_before_the_other_fields():
    assert refusal({"type": "join", "version": 2, "name": 5}).code == "bad_version"
    assert refusal({"type": "join", "version": True}).code == "bad_message"


def test_a_client_ignores_unknown_types_and_fields():
    assert decode_event(b'{"type":"weather"}') is None
    assert decode_event(b'{"type":"bye","code":"new_code","message":"","extra":1}') == events.Bye(
        "new_code", ""
    )


def test_optional_fields_are_left_out_and_nullable_ones_are_not():
    assert json.loads(encode(events.Roster(None, 3))) == {"type": "roster", "host": None, "total": 3}
    assert json.loads(encode(events.Pong(None))) == {"type": "pong", "id": None}


@pytest.mark.parametrize("tally", [[1, 2, 3], [1, 2, 3, "4"], [1, 2, 3, True], "1234"])
def test_a_tally_has_exactly_four_integers(tally):
    with pytest.raises(DecodeError):
        decode_event(json.dumps({"type": "picks", "round": 1, "tallies": [tally]}).encode())


def test_standings_encoded_in_two_parts_are_the_same_line():
    you = events.Player(1, '"you":null}', None, False, True, "player", 5, 5, 1)
    standings = events.Standings(1, "time", ("1*",), 1, (you,), you)
    assert encode_standings_head(standings) + encode_standings_tail(you) == encode(standings)
    assert decode_event(encode(standings)) == standings


@given(
    kind=st.sampled_from([kind.type for kind in get_args(requests.Request)]),
    fields=st.dictionaries(
        st.sampled_from([*PICK, "version", "name", "layout", "order", "offset", "limit", "id"]), JSON
    ),
)
def test_any_json_either_survives_a_round_trip_or_gets_an_error_that_can_be_sent(kind, fields):
    try:
        request = decode_request(json.dumps({**fields, "type": kind}).encode())
    except DecodeError as error:
        assert decode_event(encode(error.reply)) == error.reply
    else:
        assert decode_request(encode(request)) == request

"""Addresses, durations and nicknames, as people type them."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minepot.protocol import Address
from minepot.protocol.codes import Refusal
from minepot.protocol.durations import parse_duration_ms
from minepot.protocol.names import clean_nickname


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("example.org", Address("example.org", 18766, "main")),
        ("  10.0.0.2:99/Den \r\n", Address("10.0.0.2", 99, "den")),
        ("１９２。１６８。１。５：１８７００", Address("192.168.1.5", 18700)),
        ("\ufeffTCP://box:1/", Address("box", 1)),
        ("tls://box/a_b-1", Address("box", 18766, "a_b-1", tls=True)),
        ("[::1]:5/x", Address("::1", 5, "x")),
        ("::1", Address("::1")),
    ],
)
def test_addresses(text, address):
    assert Address.parse(text) == address
    assert Address.parse(str(address)) == address


@pytest.mark.parametrize(
    "text",
    [
        "",
        ":80",
        "a:0",
        "a:70000",
        "a:b",
        "a b",
        "http://a",
        "[::1",
        "[a]:1",
        "a/b c",
        "a/b/c",
        "a..b",
        "a:1:2",
    ],
)
def test_a_bad_address_is_quoted_in_its_error(text):
    with pytest.raises(ValueError) as caught:
        Address.parse(text)
    assert repr(text) in str(caught.value)


@pytest.mark.parametrize(
    ("text", "ms"),
    [("500ms", 500), ("20s", 20_000), ("3M", 180_000), ("1.005", 1005), (" .5 s", 500), ("0", 0)],
)
def test_durations(text, ms):
    assert parse_duration_ms(text) == ms


@pytest.mark.parametrize("text", ["", "-1", "nan", "inf", "1,5", "3 days"])
def test_bad_durations(text):
    with pytest.raises(ValueError, match="like 500ms"):
        parse_duration_ms(text)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("  Ann \u3000 Lee ", "Ann Lee"),
        ("A\x1b[31m\u202en\u200bn\n", "A[31mnn"),
        ("e\u200d\u0301" * 20, "é" * 16),
        ("123456789012345 7", "123456789012345"),
        ("\u200b" * 500 + "小明💣", "小明💣"),
    ],
)
def test_nicknames(typed, shown):
    assert clean_nickname(typed) == shown


@given(st.text())
def test_a_nickname_is_refused_or_short_visible_and_stable(typed):
    try:
        name = clean_nickname(typed)
    except Refusal:
        assert all(char.isspace() or unicodedata.category(char) in ("Cc", "Cf") for char in typed)
    else:
        assert 1 <= len(name) <= 16 and clean_nickname(name) == name
        assert not {unicodedata.category(char) for char in name} & {"Cc", "Cf"}

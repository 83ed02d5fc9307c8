"""Addresses and durations, as people type them."""

import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

from minepot.protocol import Address
from minepot.protocol.address import names_a_room, split_host_key
from minepot.protocol.durations import parse_duration_ms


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
        ("http://box", Address("box", 80, websocket=True)),
        ("WS://box:18766/Den", Address("box", 18766, "den", websocket=True)),
        ("wss://[::1]/den?from=chat#top", Address("::1", 443, "den", tls=True, websocket=True)),
        ("https://box/mines/", Address("box", 443, tls=True, websocket=True, base_path="/mines/")),
        ("https://box:80/A/b/c", Address("box", 80, "c", tls=True, websocket=True, base_path="/A/b/")),
        ("http://box/雷/den", Address("box", 80, "den", websocket=True, base_path="/%E9%9B%B7/")),
    ],
)
def test_addresses(text, address):
    assert Address.parse(text) == address
    assert Address.parse(str(address)) == address


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("192.168.1.20", "http://192.168.1.20:18766/"),
        ("tls://[::1]:5/den", "https://[::1]:5/den"),
        ("wss://box:443/mines/main", "https://box/mines/"),
        ("box:8080", "http://box:8080/"),
    ],
)
def test_every_address_has_a_link(text, link):
    assert Address.parse(text).link == link


@pytest.mark.parametrize(
    ("text", "named"), [("box/", False), ("box/main", True), ("http://box/a/", False), ("ws://box/a", True)]
)
def test_an_address_may_name_its_room(text, named):
    assert names_a_room(text) == named


ADDRESS_PIECES = [
    "http://",
    "wss://",
    "tls://",
    "[",
    "]",
    "::1",
    "%",
    ":",
    "80",
    "/",
    "a",
    "雷",
    "?",
    " ",
    ".",
]


@given(st.lists(st.sampled_from(ADDRESS_PIECES) | st.characters(), max_size=8).map("".join))
def test_an_address_is_refused_or_reads_back_as_it_is_written(text):
    try:
        address = Address.parse(text)
    except ValueError as error:
        assert repr(text) in str(error)
    else:
        assert Address.parse(str(address)) == address
        assert Address.parse(address.link) == evolve(address, websocket=True)


@pytest.mark.parametrize(
    "text",
    [
        "",
        ":80",
        "a:0",
        "a:70000",
        "a:b",
        "a b",
        "ftp://a",
        "http://",
        "http://ann:secret@a/",
        "http://a/index.html",
        "http://a/b c/",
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


@pytest.mark.parametrize(
    ("text", "ms"),
    [
        ("1m30s", 90_000),
        ("7d", 604_800_000),
        ("1H 30 m", 5_400_000),
        ("1m5ms", 60_005),
        ("1.5d", 129_600_000),
    ],
)
def test_durations_in_days_or_in_several_units(text, ms):
    assert parse_duration_ms(text) == ms


@pytest.mark.parametrize(
    "text", ["", "-1", "nan", "inf", "1,5", "3 days", "1m30", "30s1m", "1s1s", "m", "9" * 31]
)
def test_bad_durations(text):
    with pytest.raises(ValueError, match="like 500ms"):
        parse_duration_ms(text)


@pytest.mark.parametrize(
    ("link", "parts"),
    [
        ("http://a/?screen=host#key=x-_1 ", ("http://a/?screen=host ", "x-_1")),
        ("a:1/den#from=chat&key=x&y", ("a:1/den", "x")),
        ("http://a/#key=", ("http://a/", None)),
        ("http://a/#monkey=x", ("http://a/#monkey=x", None)),
    ],
)
def test_a_host_key_is_taken_out_of_its_link(link, parts):
    assert split_host_key(link) == parts

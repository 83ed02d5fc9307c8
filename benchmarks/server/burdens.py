"""What a busy address can do to a server without breaking a limit. Each sets it going, and returns."""

import ssl
from contextlib import suppress

from benchmarks.server.busy import Busy, join, request
from benchmarks.server.loop import tls_context

CONNECTIONS = 250

_HUGE = request("configure", rows=100, cols=100, mines=2_000, match_ms=3_600_000)
_A_BOT = request("add_bot", strategy="random")
_START_AND_STOP = request("start") + request("stop")
_PAGE = request("list_players", offset=0, limit=500)
_CROWD = join("crowd") + _A_BOT * 500
_LOCK = join("locked", password="sesame")


def huge_matches(busy: Busy, connections: int = CONNECTIONS) -> None:
    for number in range(connections):
        busy.repeat(join(f"huge{number}") + _A_BOT + _HUGE, _START_AND_STOP)


def tiny_matches(busy: Busy) -> None:
    board = request("configure", rows=5, cols=5, mines=8)
    for number in range(CONNECTIONS):
        busy.repeat(join(f"tiny{number}") + _A_BOT + board, _START_AND_STOP * 5)


def room_lists(busy: Busy, connections: int = CONNECTIONS) -> None:
    for _ in range(connections):
        busy.repeat(join("lobby"), request("list_rooms") * 10)


def locked_door(busy: Busy) -> None:
    busy.ask(_LOCK)
    for _ in range(CONNECTIONS):
        busy.repeat(b"", join("locked") * 10)


def pages(busy: Busy) -> None:
    busy.ask(_CROWD)
    for _ in range(CONNECTIONS):
        busy.repeat(join("crowd"), _PAGE * 10)


def unread_pages(busy: Busy, connections: int = CONNECTIONS) -> None:
    busy.ask(_CROWD)
    for _ in range(connections):
        busy.never_read(join("crowd"), _PAGE)


def bots_left_playing(busy: Busy, rooms: int = 10) -> None:
    pace = request("configure", round_ms=50, hold_ms=0, auto_start=2)
    script = _HUGE + request("add_bot") * 100 + pace
    busy.ask(*[join(f"bots{number}") + script for number in range(rooms)], stay=False)


def joins_and_drops(busy: Busy, connections: int = 50) -> None:
    """The room's host starts and stops matches meanwhile, since each start goes over all the seats."""
    busy.repeat(join("revolving") + _A_BOT, _START_AND_STOP)
    for _ in range(connections):
        busy.keep_visiting(join("revolving") + request("ping"))


def page_fetches(busy: Busy) -> None:
    for path in ("/", f"/assets/qr.svg?link=http://127.0.0.1/{'a' * 100}"):
        for _ in range(50):
            busy.keep_visiting(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())


def odds_and_passwords(busy: Busy) -> None:
    allow = request("configure", odds=True)
    for number in range(CONNECTIONS // 2):
        round_trip = request("start") + request("get_odds") + request("stop")
        busy.repeat(join(f"odds{number}") + _A_BOT + _HUGE + allow, round_trip)
        busy.repeat(join(f"keys{number}"), request("set_access", password="sesame") * 10)


def client_hello() -> bytes:
    sent = ssl.MemoryBIO()
    with suppress(ssl.SSLWantReadError):
        tls_context().wrap_bio(ssl.MemoryBIO(), sent).do_handshake()
    return sent.read()


def hellos(busy: Busy) -> None:
    hello = client_hello()
    for _ in range(CONNECTIONS):
        busy.keep_visiting(hello, until=b"")


def huge_reviews(busy: Busy) -> None:
    """Each room plays a short match of many reveals, has it reviewed, and begins again."""
    pace = request("configure", match_ms=2_000, round_ms=50, hold_ms=0)
    for number in range(3):
        room = join(f"{busy.address.replace('.', '-')}-{number}") + _A_BOT * 40 + _HUGE + pace
        busy.reply(room + request("start"), standings=request("get_review"), review=request("start"))


def unfinished_requests(busy: Busy) -> None:
    """With the server's limit at 1,000 connections, this is all that an address may hold."""
    for _ in range(500):
        busy.keep_visiting(b"GET / HTTP/1.1\r\n")


def a_bit_of_everything(busy: Busy) -> None:
    """Whatever waits for an answer comes first, while answers are still quick."""
    busy.ask(_CROWD, _LOCK)
    bots_left_playing(busy, 3)
    for _ in range(40):
        busy.repeat(b"", join("locked") * 10)
        busy.repeat(join("crowd"), _PAGE * 10)
        busy.never_read(join("crowd"), _PAGE)
    for burden in (room_lists, huge_matches, joins_and_drops):
        burden(busy, 40)

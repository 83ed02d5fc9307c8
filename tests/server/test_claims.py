"""Nobody gets past a limit or a ban by what they claim, with the default settings."""

from ipaddress import ip_network

import pytest
from attrs import evolve

from minepot.harness.children import run_server
from minepot.server.addresses import address_group
from minepot.server.config import Limits
from tests.support.memory import World
from tests.support.sockets import wait_until
from tests.support.web import Browser, web_world

LINK = "https://example.org/"


def guesses_allowed(connect):
    """Of 40 wrong passwords, each on a connection of its own."""
    codes = [connect().send("join", version=1, password="wrong")[0]["code"] for _ in range(40)]
    return codes.count("bad_password")


def test_guests_behind_a_tunnel_are_told_apart():
    world = web_world(password="pw")

    def guest(address):
        return Browser(world, headers=[("X-Forwarded-For", f"10.9.9.9, {address}")])

    assert guesses_allowed(lambda: guest("8.8.8.8")) == 30
    world.server.bans.add(ip_network("8.8.4.4"), None, None)
    assert guest("8.8.4.4").refusal("join", version=1, password="pw") == "banned"
    assert guest("1.1.1.1").joined(password="pw").id == 1


@pytest.mark.parametrize("proxies", [{}, {"trusted_proxies": (ip_network("10.0.0.1"),)}])
@pytest.mark.parametrize(
    "header", [("X-Forwarded-For", "127.0.0.1"), ("X-Forwarded-For", ""), ("Forwarded", "for=8.8.8.8")]
)
def test_a_forwarded_request_is_never_exempt_but_this_machine_stays_so(header, proxies):
    world = web_world(password="pw", limits=Limits(exempt_loopback=True, rooms_per_address=1), **proxies)
    world.join(password="pw")
    Browser(world, "/a", headers=[header]).joined(password="pw")
    assert Browser(world, "/b", headers=[header]).refusal("join", version=1, password="pw") == "server_full"
    assert guesses_allowed(lambda: Browser(world, headers=[header])) == 30
    assert guesses_allowed(world.connect) == 40


@pytest.mark.parametrize(
    ("config", "allowed"),
    [
        ({}, 40),
        ({"public_url": LINK}, 30),
        ({"public_url": LINK, "limits": Limits(exempt_loopback=True)}, 40),
        ({"proxy_protocol": True}, 30),
    ],
)
def test_loopback_is_exempt_only_where_no_stranger_comes_by_it(config, allowed):
    assert guesses_allowed(World(password="pw", **config).connect) == allowed


def test_only_a_trusted_proxy_may_send_a_proxy_header(connect):
    with run_server("--proxy-protocol", "--trusted-proxy", "192.0.2.1") as (server, address):
        wire = connect(address)
        wire.socket.sendall(b'PROXY TCP4 10.0.0.7 127.0.0.1 1 2\r\n{"type":"join","version":1}\n')
        assert wire.read() is None
        wait_until(lambda: "--trusted-proxy 127.0.0.1" in server.read_stderr())


def test_a_server_with_a_public_link_shows_no_address():
    world = World()
    ann, _ = world.match()
    world.server.reconfigure(evolve(world.server.config.now, public_url=LINK))
    ann.received = b""
    ann.do("stop")
    ann.do("list_players", offset=0, limit=9, order="rank")
    guests = world.join(), world.join(room="den")
    assert not any(b"127.0.0.1" in peer.received for peer in (ann, *guests))


def test_a_tunnelled_ipv6_home_is_one_address():
    assert address_group("2002:808:808::1") == address_group("2002:808:808::2")

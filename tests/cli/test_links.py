"""Commands that are given a link play over WebSocket, with and without TLS."""

import json

import pytest
import pytest_twisted
from twisted.internet import reactor
from twisted.internet.task import deferLater

from minepot.harness.children import run_server
from minepot.protocol import Address, Client, Online, fetch_rooms
from tests.deploy.support import write_certificates
from tests.support.sockets import minepot

SCRIPT = """
ann joins
bob joins
bob starts fails not_host
ann starts
ann disconnects
ann reconnects
"""


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    write_certificates(folder := tmp_path_factory.mktemp("tls"))
    return folder / "ca.pem"


@pytest.fixture(scope="module", params=["ws", "wss"])
def link(request, authority):
    own = authority.with_name("minepot.pem")
    tls = ("--tls-cert", own, "--tls-key", own) if request.param == "wss" else ()
    with run_server("--hold", 0, "--rows", 4, "--cols", 4, *tls) as (server, address):
        yield f"{request.param}://{address.host_and_port}/"
        assert "Traceback" not in server.read_stderr()


def output_of(*arguments):
    result = minepot(*arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_bots(link, authority):
    match = ("--count", 2, "--think", 0, "--start", "--matches", 1)
    assert "match 1 ended (cleared)" in output_of("bots", f"{link}den", "--tls-ca", authority, *match)


def test_script(link, authority, tmp_path):
    (tmp_path / "a.match").write_text(SCRIPT)
    assert "PASS" in output_of("script", tmp_path / "a.match", "--server", link, "--tls-ca", authority)


def test_load(link, authority):
    plan = ("--rooms", 2, "--players", 2, "--duration", 3, "--think", "10ms", "--hold", 0)
    result = json.loads(output_of("load", link, "--max-stall", "1m", "--tls-ca", authority, "--json", *plan))
    assert result["picks"] > 0
    assert result["plan"]["address"] == link.replace("ws", "http")


@pytest_twisted.ensureDeferred
async def test_the_room_list_is_fetched_by_a_link(link, authority):
    address = Address.parse(f"{link}listed")
    client = Client(reactor, address, tls_ca=authority)
    await client.connect()
    rooms = await fetch_rooms(reactor, address, tls_ca=authority)
    await client.leave()
    await deferLater(reactor, 0)  # for the socket to close
    assert "listed" in [summary.room for summary in rooms.rooms]


@pytest_twisted.ensureDeferred
async def test_a_slash_after_the_room_leads_where_it_leads_a_browser_also_on_resuming(link, authority):
    address = Address.parse(f"{link}slashed/")
    first = Client(reactor, address, tls_ca=authority)
    await first.connect()
    first.close()
    second = Client(reactor, address, token=first.token, tls_ca=authority)
    await second.connect()
    assert (second.view.room, second.status) == ("slashed", Online(afresh=False))
    await second.leave()
    await deferLater(reactor, 0)

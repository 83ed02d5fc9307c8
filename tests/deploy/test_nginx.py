"""deploy/nginx.conf, in the real nginx. Only its ports and its certificate's paths are changed."""

import re
import ssl
from types import SimpleNamespace

import pytest

from minepot.protocol import Address
from tests.deploy.support import fetch, nginx, web_wire, write_certificates
from tests.support.operating import first_answer, operated
from tests.support.sockets import free_port, minepot, wires

PLAYER = "127.0.0.9"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder, front = tmp_path_factory.mktemp("nginx"), Address(port=free_port())
    write_certificates(folder)
    context = ssl.create_default_context(cafile=folder / "ca.pem")

    def dial(source=PLAYER):
        return context.wrap_socket(connect(front, source).socket, server_hostname=front.host)

    with (
        # Other loopback addresses stand for strangers here, so they must not count as proxies.
        operated(folder / "data", "--trusted-proxy", "127.0.0.1", "--hold", 0) as server,
        nginx(folder, front, server.address),
        wires() as connect,
    ):
        yield SimpleNamespace(server=server, dial=dial, host=front.host_and_port, ca=folder / "ca.pem")


def get(site, path):
    with site.dial() as connected:
        response = fetch(connected, path)
        return response, response.read().decode()


def test_the_page_and_its_files_come_from_under_the_sub_path(site):
    for path in ("/mines/", "/mines/den"):
        files = re.findall(r'(?:src|href)="(?!data:)([^"#]+)"', get(site, path)[1])
        assert {get(site, f"/mines/{file}")[0].status for file in files} == {200}
    assert get(site, "/mines")[0].getheader("Location").endswith("/mines/")
    assert get(site, "/mines/den/")[0].getheader("Location") == "../den"
    assert get(site, "/mines/assets/invite.json")[1] == '{"links":[],"public":null}'


def test_a_browser_meets_a_plain_client_under_its_own_address_and_is_banned_alone(site, connect):
    ann = connect(site.server.address).join(room="den", name="Ann")
    headers = [("Origin", f"https://{site.host}"), ("X-Forwarded-For", "192.0.2.7")]
    with web_wire(site.dial(), "/mines/den", site.host, headers) as browser:
        browser.join(name="Bob")
        listed = [
            (row["name"], row["address"], row["transport"]) for row in site.server.admin.rows("who", "den")
        ]
        assert listed == [("Ann", "127.0.0.1", "tcp"), ("Bob", PLAYER, "websocket")]
        assert "removed 1 seat" in site.server.admin("ban", PLAYER)
        assert browser.until("bye")["code"] == "banned"
    with web_wire(site.dial(), "/mines/den") as browser:
        assert first_answer(browser)["code"] == "banned"
    assert ann.synced().total == 1


def test_another_sites_page_is_refused(site):
    with web_wire(site.dial(), "/mines/", site.host, [("Origin", "https://example.org")]) as browser:
        assert browser.status == 403


def test_bots_play_through_the_link(site):
    link = f"https://{site.host}/mines/arena"
    result = minepot("bots", link, "--tls-ca", site.ca, "--count", 2, "--think", 0, "--start", "--matches", 1)
    assert (result.returncode, result.stderr) == (0, "")

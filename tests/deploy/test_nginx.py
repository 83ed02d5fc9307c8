"""deploy/nginx.conf, in the real nginx. Only its ports and its certificate's paths are changed."""

import re
import ssl
import subprocess
from contextlib import suppress
from types import SimpleNamespace

import pytest
import trustme

from minepot.protocol import Address
from tests.deploy.support import DEPLOY, fetch, web_wire
from tests.support.operating import first_answer, operated
from tests.support.programs import program
from tests.support.sockets import free_port, minepot, wait_until, wires

PLAYER = "127.0.0.9"
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def write_configuration(folder, front, back):
    site = (DEPLOY / "nginx.conf").read_text()
    site = site.replace("listen 443", f"listen {front.host_and_port}")
    site = site.replace("127.0.0.1:18766", back.host_and_port)
    site = site.replace("/etc/letsencrypt/live/example.org", str(folder))
    paths = "".join(f"{kind}_temp_path {folder};" for kind in TEMPORARY)
    process = f"daemon off; master_process off; pid {folder}/pid; error_log stderr; events {{}}"
    (folder / "nginx.conf").write_text(f"{process} http {{ access_log off; {paths}\n{site} }}")
    return folder / "nginx.conf"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    nginx, folder = program("nginx"), tmp_path_factory.mktemp("nginx")
    authority, context, front = trustme.CA(), ssl.create_default_context(), Address(port=free_port())
    authority.configure_trust(context)
    authority.cert_pem.write_to_path(folder / "ca.pem")
    issued = authority.issue_cert("127.0.0.1")
    issued.cert_chain_pems[0].write_to_path(folder / "fullchain.pem")
    issued.private_key_pem.write_to_path(folder / "privkey.pem")

    def dial(source=PLAYER):
        with suppress(ConnectionRefusedError):
            return context.wrap_socket(connect(front, source).socket, server_hostname=front.host)

    with operated(folder / "data", "--trusted-proxy", "127.0.0.1", "--hold", 0) as server, wires() as connect:
        command = [nginx, "-e", "stderr", "-c", write_configuration(folder, front, server.address)]
        with subprocess.Popen(command) as proxy:
            try:
                wait_until(dial).close()
                yield SimpleNamespace(
                    server=server, dial=dial, host=front.host_and_port, ca=folder / "ca.pem"
                )
            finally:
                proxy.terminate()


def get(site, path):
    with site.dial() as connected:
        response = fetch(connected, path)
        return response, response.read().decode()


def test_the_page_and_its_files_come_from_under_the_sub_path(site):
    for path in ("/mines/", "/mines/den"):
        files = re.findall(r'(?:src|href)="([^"#]+)"', get(site, path)[1])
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
        assert "Unseated: 1." in site.server.admin("ban", PLAYER)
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

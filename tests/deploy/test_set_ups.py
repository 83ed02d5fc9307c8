"""Every set-up in the guide, with clients that are not ours: curl, websocket-client and Chromium."""

import json
import re
import subprocess
from contextlib import ExitStack, closing

import pytest
import websocket

from minepot.harness.children import run_server
from minepot.protocol import Address
from tests.deploy.support import edited, haproxy, nginx, write_certificates
from tests.support.browser import DESKTOP, Tab, chromium
from tests.support.programs import program
from tests.support.relay import Relay
from tests.support.sockets import PATIENCE_S, free_port, wait_until

_HOST = "proxy_set_header Host $http_host;"


class SetUp(ExitStack):
    """Each public method starts one set-up, and returns the link that players get."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.front, self.logs = folder, Address(port=free_port()), []
        write_certificates(folder)

    def _serve(self, *options):
        child, address = self.enter_context(run_server(*options))
        self.logs.append(child.read_stderr)
        return address

    def plain(self):
        return self._serve().link

    def tls(self):
        files = ("--tls-cert", self.folder / "fullchain.pem", "--tls-key", self.folder / "privkey.pem")
        return f"https://{self._serve(*files).host_and_port}/"

    def forwarded_port(self):
        """This is what a router or `ssh -R` does."""
        return self.enter_context(closing(Relay(self._serve()))).address.link

    def nginx(self, *edits, public=True):
        link = f"https://{self.front.host_and_port}/mines/"
        back = self._serve(*(["--public-url", link] if public else []))
        self.enter_context(nginx(self.folder, self.front, back, *edits))
        return link

    def nginx_that_drops_the_port(self, **options):
        return self.nginx((_HOST, "proxy_set_header Host $host;"), **options)

    def tunnel(self):
        """nginx stands in for a tunnel service that ends TLS, rewrites Host, and compresses."""
        gzip = 'proxy_set_header Accept-Encoding ""; gzip on; gzip_types *; gzip_proxied any;'
        return self.nginx((_HOST, f"proxy_set_header Host localhost; {gzip}"))

    def haproxy(self, *edits):
        (self.folder / "haproxy.cfg").write_text(edited("haproxy.cfg", *edits))
        ports = [self._serve("--proxy-protocol").port for _ in range(2)]
        self.enter_context(haproxy(self.folder / "haproxy.cfg", self.front, ports))
        return self.front.link

    def haproxy_with_tls(self):
        edits = [('bind "', '# bind "'), ("# bind :::18766", f"bind {self.front.host_and_port}")]
        return self.haproxy(*edits, ("/etc/haproxy", str(self.folder))).replace("http", "https")

    def log(self):
        return "".join(read() for read in self.logs)


@pytest.fixture
def set_up(tmp_path):
    with SetUp(tmp_path) as set_up:
        yield set_up
        assert "Traceback" not in set_up.log()


@pytest.fixture(scope="module")
def browser():
    with chromium("--host-resolver-rules=MAP rebound.test 127.0.0.1", "--no-proxy-server") as browser:
        yield browser


@pytest.fixture
def page(browser):
    with browser.new_context(locale="en", ignore_https_errors=True, **DESKTOP) as context:
        context.set_default_timeout(1000 * PATIENCE_S)
        yield context.new_page()


def curl(set_up, *arguments, authority="ca.pem"):
    command = [program("curl"), "-sS", "--noproxy", "*", "--cacert", set_up.folder / authority, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S)


def open_socket(set_up, link):
    trust = {"ca_certs": str(set_up.folder / "ca.pem")}
    url, origin = link.replace("http", "ws"), "/".join(link.split("/")[:3])
    return closing(
        websocket.create_connection(url, PATIENCE_S, origin=origin, sslopt=trust, http_no_proxy=["*"])
    )


def ask(socket, answer, **request):
    socket.send(json.dumps(request))
    while (event := json.loads(socket.recv()))["type"] != answer:
        assert event["type"] not in ("error", "bye"), event
    return event


OTHERS = [
    "plain",
    "forwarded_port",
    "nginx",
    "nginx_that_drops_the_port",
    "tunnel",
    "haproxy",
    "haproxy_with_tls",
]


@pytest.mark.parametrize("name", ["tls", *[pytest.param(name, marks=pytest.mark.long) for name in OTHERS]])
def test_curl_gets_the_page_and_a_browser_plays_with_a_websocket_library(set_up, page, name):
    link = getattr(set_up, name)()
    html = curl(set_up, "--compressed", f"{link}den")
    assert (html.stderr, html.stdout[:15]) == ("", "<!doctype html>")
    for file in re.findall(r'(?:src|href)="(assets/[^"]+)"', html.stdout):
        options = ("--compressed", "-o", set_up.folder / "file", "-w", "%{http_code}", link + file)
        assert curl(set_up, "--etag-save", set_up.folder / "tag", *options).stdout == "200"
        assert curl(set_up, "--etag-compare", set_up.folder / "tag", *options).stdout == "304"

    with open_socket(set_up, f"{link}den") as hal:
        ask(hal, "welcome", type="join", version=1, name="Hal")
        page.goto(f"{link}den")
        ann = Tab(page).join("Ann")
        ann.sees("Hal")
        hal.send('{"type":"configure","round_ms":120000}')
        assert ask(hal, "round", type="start")["round"] == 1
        ann.sees("Time to pick")
    assert not re.search("--trusted-proxy|--public-url", set_up.log())


@pytest.mark.long
def test_a_proxy_that_drops_the_port_is_logged_with_the_remedy(set_up):
    link = set_up.nginx_that_drops_the_port(public=False)
    with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
        open_socket(set_up, link)
    wait_until(lambda: "--public-url" in set_up.log())
    assert f"Origin 'https://{set_up.front.host_and_port}' is not its Host '127.0.0.1'" in set_up.log()


@pytest.mark.long
def test_a_rebound_page_plays_as_a_stranger_and_learns_no_address(set_up, page):
    link = set_up.plain()
    for host, links, player in [("127.0.0.1", [link], "127.0.0.1"), ("rebound.test", [], "0.0.0.0")]:
        page.goto(link.replace("127.0.0.1", host))
        assert page.evaluate("fetch('assets/invite.json').then(answer => answer.json())")["links"] == links
        Tab(page).join("Ann")
        wait_until(lambda player=player: f"joined from {player}" in set_up.log())


def test_whatever_protocols_a_client_offers_it_gets_the_page(set_up):
    link = set_up.tls()
    for offer in (["--http2"], ["--http1.1"], ["--http1.0"], ["--no-alpn"], ["--tls-max", "1.2"]):
        assert curl(set_up, *offer, link).stdout.startswith("<!doctype html>"), offer


@pytest.mark.parametrize(
    ("scheme", "remedy"), [("http", "give it https://"), ("https", "does not accept the certificate")]
)
def test_failed_handshakes_are_one_log_line_with_the_remedy(set_up, scheme, remedy):
    link = set_up.tls()
    (set_up.folder / "other").mkdir()
    write_certificates(set_up.folder / "other")
    for _ in range(5):
        assert curl(set_up, link.replace("https", scheme), authority="other/ca.pem").returncode
    with open_socket(set_up, link) as hal:
        ask(hal, "welcome", type="join", version=1)
    wait_until(lambda: "joined" in set_up.log())
    (line,) = [line for line in set_up.log().splitlines() if "handshake" in line]
    assert "a TLS handshake with 127.0.0.1 failed" in line
    assert remedy in line

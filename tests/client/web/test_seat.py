"""The page keeps its seat, and takes whatever the server says."""

import json
import re
from contextlib import closing

import pytest
from attrs import evolve
from playwright.sync_api import expect

from minepot.harness.children import run_server
from tests.support.browser import C2, E1, PHONE, Tab, start
from tests.support.operating import first_answer, operated
from tests.support.relay import Relay
from tests.support.skipping import skipping_server
from tests.support.sockets import free_port, wait_until

WAKE = "document.dispatchEvent(new Event('visibilitychange'))"


# Keeping a seat


@pytest.mark.long
def test_a_reload_and_a_restart_in_mid_round_give_the_seat_back(open_tab, host, connect, tmp_path):
    options, port = ("--allow-fixed-boards", "--data", tmp_path), free_port()
    with run_server(*options, port=port) as (_child, address):
        hal = host(address)
        ann = open_tab(address).join("Ann")
        start(hal, ann)
        hal.pick(*C2)
        ann.call("B1", mine=True)
        ann.sees_round(2)
        ann.cell("D3").click(button="right")
        ann.call("E1", mine=True)
        ann.hears("You called E1 a mine.")
        ann.page.reload()
        ann.hears("You called E1 a mine.")
        ann.sees_cell("D3, hidden, noted as a mine")
    ann.sees("The server has shut down. Waiting for it to come back…")
    with run_server(*options, port=port):
        hal = connect(address).join(token=hal.token)
        ann.is_told("You are back in your seat.")
        ann.sees_cell("E1, hidden, you called a mine, 1 called a mine")
        hal.synced()
        hal.pick(*E1, mine=False)
        ann.is_told("Right: E1 was yours alone, +5")
        expect(ann.own_score).to_have_text("10")
    with run_server(port=port):
        ann.is_told("Your old seat was gone, so you have a new one.")
        expect(ann.row("Ann")).to_be_visible()


@pytest.mark.long
def test_a_locked_room_that_a_restart_forgot_asks_for_its_password(open_tab, connect):
    port = free_port()
    with run_server(port=port) as (_child, address):
        ann = open_tab(evolve(address, room="club"))
        ann.fill("Password (optional)", "sesame")
        ann.join("Ann").page.reload()
        ann.sees("Password needed")
    with run_server(port=port):
        ann.sees("This room was locked. Type its password to open it again.")
        ann.fill("Password", "sesame")
        ann.join("Ann")
        assert first_answer(connect(address), room="club")["code"] == "bad_password"


def test_the_screen_is_kept_awake_only_in_a_room(open_tab, room, host):
    host(room)
    count_locks = """window.locks = 0;
        navigator.wakeLock.request = async () => (locks++, {release: () => locks--})"""
    ann = open_tab(room, prepare=lambda page: page.add_init_script(count_locks)).join("Ann", watch=True)
    assert ann.page.evaluate("locks") == 1
    ann.press("Leave")
    wait_until(lambda: ann.page.evaluate("locks") == 0)


def test_under_a_sub_path_the_page_plays_and_invites_by_the_public_url(browser):
    public = "https://example.org/mines/"
    with (
        run_server("--public-url", public) as (_child, address),
        closing(Relay(address, lambda data: data.replace(b"GET /mines/", b"GET /"))) as proxy,
        browser.new_context(locale="en", **PHONE) as context,
    ):
        ann, asked, base = Tab(context.new_page()), [], f"http://{proxy.address.host_and_port}/mines/"
        for kind in ("request", "websocket"):
            ann.page.on(kind, lambda request: asked.append(request.url.replace("ws:", "http:")))
        ann.page.goto(base)
        ann.fill("Room: choose one, or name a new one", "club")
        expect(ann.page.get_by_role("link", name="Big screen", exact=True)).to_have_attribute(
            "href", f"{base}club?screen"
        )
        ann.join("Ann").page.reload()
        ann.sees(f"{public}club")
        assert [url for url in asked if not url.startswith(base)] == []


class Tap:
    """Sits in a page's WebSockets, to add events or to go silent."""

    def __init__(self):
        self.sockets = []
        self.dead = []
        self.refusals = []  # the answers to the next connections, which never reach the server
        self.joins = []

    def install(self, page):
        page.clock.install()
        page.route_web_socket(re.compile("/room-"), self._connect)

    def tell(self, **event):
        self.sockets[-1].send(json.dumps(event))

    def _connect(self, socket):
        self.sockets.append(socket)
        if self.refusals:
            refusal = json.dumps(self.refusals.pop())
            socket.on_message(lambda _join: socket.send(refusal))
            return
        server = socket.connect_to_server()

        def note(message):
            if (request := json.loads(message))["type"] == "join":
                self.joins.append(request)
            server.send(message)

        socket.on_message(note)

        def forward(message):
            if socket not in self.dead:
                socket.send(message)

        server.on_message(forward)


def test_a_silently_dead_connection_is_noticed_within_10_s_of_a_pick(open_tab, room, host):
    hal, tap = host(room), Tap()
    ann = open_tab(room, prepare=tap.install).join("Ann")
    start(hal, ann)
    tap.dead += tap.sockets
    ann.call("B1", mine=True)
    ann.page.clock.fast_forward(4_000)
    ann.page.clock.fast_forward(6_000)
    ann.is_told("You are back in your seat.")
    assert len(tap.sockets) == 2


def test_retries_rest_after_5_minutes_until_the_phone_wakes_or_its_player_asks(open_tab, room):
    with closing(Relay(room)) as relay:
        ann = open_tab(relay.address, prepare=lambda page: page.clock.install()).join("Ann")
        for ask in (lambda: ann.press("Try Again"), lambda: ann.page.evaluate(WAKE)):
            relay.cut()
            ann.sees("Connection lost.")
            ann.page.clock.fast_forward("01:00:00")  # a sleep is no time spent trying
            ann.sees("Connection lost.")
            wait_until(lambda: ann.page.clock.fast_forward(10_000) or ann.button("Try Again").count())
            relay.mend()
            ask()
            ann.is_told("You are back in your seat.")


def test_a_resume_outlasts_a_full_server_and_sends_no_password(open_tab, room):
    tap = Tap()
    ann = open_tab(room, prepare=tap.install)
    ann.fill("Password (optional)", "sesame")
    ann.join("Ann")
    tap.refusals = [{"type": kind, "code": "server_full", "message": "Full."} for kind in ("error", "bye")]
    tap.sockets[0].close()
    ann.is_told("You are back in your seat.")
    assert not tap.refusals
    assert [(join["grace"], join.get("password")) for join in tap.joins] == [(True, "sesame"), (True, None)]


def test_what_happened_while_the_link_was_down_is_told(open_tab, room, host):
    hal = host(room, round_ms=600_000)
    with closing(Relay(room)) as relay:
        ann = open_tab(relay.address).join("Ann")
        start(hal, ann)
        ann.call("B1", mine=True)
        ann.hears("You called B1 a mine.")
        relay.cut()
        hal.pick(*C2)
        hal.until("round")
        relay.mend()
        ann.is_told("Your call on B1 counted while you were away: +5")
        relay.go_silent()
        ann.call("E1", mine=True)
        ann.hears("Sending your call on E1…")
        hal.send("stop")
        hal.until("standings")
        relay.cut()
        relay.mend()
        ann.is_told("Your call on E1 did not count.")
        ann.press("Your rounds")
        expect(ann.row("While you were away")).to_contain_text("+5")


def test_a_match_that_began_while_away_opens_on_its_clues(open_tab, room, host):
    hal = host(room, layout=["*" * 30] * 29 + ["*" * 29 + "o"])
    hal.send("add_bot")
    with closing(Relay(room)) as relay:
        ann = open_tab(relay.address).join("Ann")
        relay.cut()
        start(hal)
        relay.mend()
        expect(ann.cell("AD30")).to_be_in_viewport()


def test_a_proxy_without_websockets_is_named_as_the_likely_cause(open_tab, room):
    ann = open_tab(room, prepare=lambda page: page.route_web_socket("**", lambda socket: socket.close()))
    ann.try_to_join("Ann")
    ann.sees("a proxy in front of it does not pass on WebSockets")


# What the server says


def test_notices_closing_and_the_unknown_are_taken_calmly(open_tab, room, host):
    hal, tap = host(room), Tap()
    ann = open_tab(room, prepare=tap.install).join("Ann")
    hal_as_referee = {"id": 1, "name": "Hal", "connected": True, "role": "referee", "score": 0, "total": 0}
    tap.tell(type="fireworks", colour="red")
    tap.tell(type="roster", host=None, total=2, players=[hal_as_referee])
    ann.hears("Waiting for players to join.")
    tap.tell(type="error", code="constructor", message="Not on <b>Sundays</b>.")
    ann.is_told("Not on <b>Sundays</b>.")
    tap.tell(type="notice", text="<i>Back</i> at {nine}")
    ann.sees("From the server: <i>Back</i> at {nine}")
    ann.press("Dismiss")
    expect(ann.page.get_by_text("From the server")).to_have_count(0)
    players = [hal_as_referee | {"rank": 1}]
    tap.tell(type="standings", match=1, reason="rain", board=["1*", "11"], total=1, players=players, you=None)
    tap.tell(type="bye", code="closed", message="")
    ann.sees("The room has been closed.")
    ann.sees("The match has ended.")
    expect(ann.row(hal.view.you.name)).to_be_visible()


@pytest.mark.long
def test_the_server_s_own_reasons_are_given(open_tab, tmp_path, connect):
    with operated(tmp_path, "--no-other-rooms", "--auto-start", 2, "--gather", "1s") as server:
        ann = open_tab(evolve(server.address, room="club"))
        ann.try_to_join("Ann")
        ann.sees("This server has no such room, and opens no new ones.")
        ann.fill("Room: choose one, or name a new one", "main")
        ann.join("Ann")
        connect(server.address).join(name="Hal")
        ann.sees("Time to pick")
        server.admin("drain")
        ann.sees("The server is about to shut down")
        server.admin("drain", "--cancel")
        ann.sees("The server is staying up after all.")
        server.admin("ban", "127.0.0.1", "--for", "1h")
        ann.sees("The operator has banned you from this server. The ban ends at ")


def test_a_room_without_a_host_says_why_it_stopped_but_not_on_a_first_screen(open_tab, tmp_path, connect):
    (config := tmp_path / "minepot.toml").write_text('[rooms.main]\nhosted = false\nbots = ["casual"]\n')
    with skipping_server("--config", config, "--gather", "300s") as (address, skip):
        why = "The players had left, so the match was stopped for a newcomer."
        watcher, ann = open_tab(address), open_tab(address)
        hal = connect(address).join(name="Hal")
        skip(300, hal.synced)
        watcher.try_to_join("Wes", watch=True)
        watcher.sees("Time to pick")
        hal.send("leave")
        hal.until("bye")
        ann.try_to_join("Ann")
        expect(ann.button("Last Results")).to_be_visible()
        watcher.sees(why)
        ann.press("Last Results")
        ann.sees(why)


def test_hostile_nicknames_stay_text(open_tab, room, host, guests):
    hal = host(room)
    names = ["<img src=x>", "<script>a()", "\"'><b>&amp;", "{cell} $& $1", "__proto__", "W" * 16, "שלום"]
    guests(*names)
    ann = open_tab(room).join("<svg onload=a()>")
    start(hal, ann)
    ann.press("Players")
    expect(ann.page.locator("bdi")).to_have_text(["<svg onload=a()>", "Hal", *names])
    hal.send("kick", player=5)
    ann.is_told("Hal removed {cell} $& $1.")
    assert ann.page.locator("main img, main script").count() == 0
    assert ann.page.evaluate("document.querySelector('.sheet').scrollWidth") <= 360

"""The page keeps its seat, and takes whatever the server says."""

import json
import re

from playwright.sync_api import expect

from minepot.harness.children import run_server
from tests.support.browser import DESKTOP, Tab, start
from tests.support.sockets import free_port

B1, E1, C2 = (0, 1), (0, 4), (1, 2)  # two mines, and a safe cell


# Keeping a seat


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
        ann.hears("Your call on E1 was lost. Call it again.")
        ann.sees_cell("E1, hidden")
        ann.call("E1", mine=True)
        hal.synced()
        hal.pick(*E1, mine=False)
        ann.hears("Right: E1 was yours alone, +5")
        expect(ann.own_score).to_have_text("10")
    with run_server(port=port):
        ann.hears("Your old seat was gone, so you have a new one.")
        expect(ann.row("Ann")).to_be_visible()


def test_a_duplicated_tab_is_another_player(open_tab, room):
    ann = open_tab(room, DESKTOP).join("Ann")
    with ann.page.expect_popup() as opened:
        ann.page.evaluate("void open(location.href)")  # this copies sessionStorage, as Duplicate does
    twin = Tab(opened.value)
    expect(twin.page.get_by_label("Nickname")).to_have_value("Ann")
    twin.press("Join")
    ann.sees("Ann 2")
    twin.page.reload()
    expect(twin.row("Ann 2")).to_have_attribute("aria-current", "true")
    expect(ann.row("Ann")).to_have_attribute("aria-current", "true")


class Tap:
    """Sits in a page's WebSockets, to add events or to go silent."""

    def __init__(self):
        self.sockets = []
        self.dead = []

    def install(self, page):
        page.clock.install()
        page.route_web_socket(re.compile("/room-"), self._connect)

    def tell(self, **event):
        self.sockets[-1].send(json.dumps(event))

    def _connect(self, socket):
        self.sockets.append(socket)
        server = socket.connect_to_server()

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
    ann.hears("You are back in your seat.")
    assert len(tap.sockets) == 2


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
    ann.hears("Not on <b>Sundays</b>.")
    tap.tell(type="notice", text="<i>Back</i> at {nine}")
    ann.sees("From the server: <i>Back</i> at {nine}")
    ann.press("Dismiss")
    expect(ann.page.get_by_text("From the server")).to_have_count(0)
    players = [hal_as_referee | {"rank": 1}]
    tap.tell(type="standings", match=1, reason="rain", board=["1*", "11"], total=1, players=players, you=None)
    tap.tell(type="bye", code="closed", message="")
    ann.sees("The room has been closed.")
    ann.sees("The match was stopped.")
    expect(ann.row(hal.view.you.name)).to_be_visible()


def test_hostile_nicknames_stay_text(open_tab, room, host, connect):
    hal = host(room)
    names = ["<img src=x>", "<script>a()", "\"'><b>&amp;", "{cell} $& $1", "__proto__", "W" * 16, "שלום"]
    for name in names:
        connect(room).join(name=name, room=room.room)
    ann = open_tab(room).join("<svg onload=a()>")
    start(hal, ann)
    ann.press("Players")
    expect(ann.page.locator("bdi")).to_have_text(["<svg onload=a()>", "Hal", *names])
    hal.send("kick", player=5)
    ann.hears("Hal removed {cell} $& $1.")
    assert ann.page.locator("main img, main script").count() == 0
    assert ann.page.evaluate("document.querySelector('.sheet').scrollWidth") <= 360

"""The page in Chromium, against a real server."""

import json
import os
import re

import pytest
from attrs import evolve
from playwright.sync_api import expect

from minepot.harness.children import run_server
from tests.support.browser import DESKTOP, PHONE, PHONE_ON_ITS_SIDE, Tab, cannot_run, program
from tests.support.sockets import free_port, wait_until

B1, E1, C2 = (0, 1), (0, 4), (1, 2)  # two mines, and a safe cell


def start(hal, *tabs):
    hal.send("start")
    hal.until("round")
    for tab in tabs:
        tab.sees("Time to pick")


@pytest.fixture
def desktop():
    program("Xvfb")
    try:
        from tests.support.windows import open_desktop, start_xvfb
    except ImportError:
        cannot_run("this Python has no tkinter")
    _xvfb, os.environ["DISPLAY"] = start_xvfb()
    with open_desktop() as desktop:
        yield desktop


# Playing


def test_a_phone_a_desktop_a_window_and_a_bot_play_to_the_leaderboard(open_tab, desktop, room, host):
    hal = host(room, layout=["o*", "**"])
    ann, bob = open_tab(room).join("Ann"), open_tab(room, DESKTOP).join("Bob")
    window = desktop.open()
    window.join(room, "Cy")
    hal.send("leave")
    ann.press("Add Bot")
    ann.press("Start Game")
    ann.cell("B1").tap()
    ann.button("Mine").tap()
    expect(bob.cell("A1")).to_be_focused()
    bob.keys("ArrowDown", "n")
    window.call((1, 1), mine=True)
    window.sees("Every cell is revealed.")
    scores = {player.name: player.score for player in window.view.standings.players}
    assert scores.keys() == {"Ann", "Bob", "Cy", "Random 5"}
    assert scores["Bob"] < 0 < scores["Ann"]
    for tab in (ann, bob):
        tab.sees("Every cell is revealed.")
        for name, score in scores.items():
            expect(tab.row(name).locator("b")).to_have_text(str(score).replace("-", "−"))
    expect(bob.row("Ann")).to_contain_text("1 right · 0 wrong")
    bob.press("Your rounds")
    bob.sees("A2: not a mine")
    expect(bob.button("Rematch")).to_have_count(0)
    ann.keys("Enter")
    bob.sees_cell("B1, hidden")


def test_a_round_tells_its_story(open_tab, room, host, connect):
    hal = host(room, odds=True)
    ivy = connect(room).join(name="Ivy", room=room.room)
    ann = open_tab(room).join("Ann")
    start(hal, ann)
    ann.cell("D3").click(button="right")
    ann.sees_cell("D3, hidden, noted as a mine")
    ann.cell("C2").tap()
    hal.pick(*B1)
    ivy.until("round")
    ivy.pick(*C2)
    ann.hears("Everyone is waiting for you.")
    ann.sees_cell("B1, hidden")
    ann.call("B1", mine=True)
    ann.hears("Right: you shared 5 with one other, +3")
    expect(ann.cell("B1")).to_have_accessible_name(re.compile("^B1, mine, your call was right"))
    expect(ann.row("Ivy")).to_contain_text("#3")
    expect(ann.row("Ivy").locator(".score small")).to_have_text("−2")
    ann.cell("B1").tap()
    ann.hears("Mine: You, Hal")
    ann.press("Last round")
    ann.sees_cell("C2, 1, just revealed, 1 called a mine")
    ann.press("Odds")
    ann.sees_cell("A2, hidden, 0% chance of a mine")
    ann.call("E1", mine=False)
    ann.hears("You called E1 not a mine. Waiting for Hal, Ivy…")


def test_a_chosen_cell_is_dropped_with_its_round(open_tab, room, host):
    hal = host(room, round_ms=1_500)
    ann = open_tab(room).join("Ann")
    start(hal, ann)
    ann.cell("C2").tap()
    ann.hears("You missed that round")
    expect(ann.button("Mine")).to_be_disabled()


def test_letter_keys_work_under_a_russian_layout(open_tab, room, host):
    hal = host(room)
    ann = open_tab(room, DESKTOP).join("Ann")
    start(hal, ann)
    ann.keys("ArrowRight")
    ann.cell("B1").dispatch_event("keydown", {"key": "ь", "code": "KeyM"})
    ann.hears("You called B1 a mine.")


def test_a_resting_mouse_does_not_hide_the_outcome(open_tab, room, host):
    hal = host(room)
    ann = open_tab(room, DESKTOP).join("Ann")
    start(hal, ann)
    ann.cell("B1").click()
    ann.keys("m")
    hal.pick(*C2)
    ann.sees_round(2)
    ann.cell("B1").hover(position={"x": 20, "y": 20})
    ann.hears("Right: B1 was yours alone, +5")
    ann.cell("C2").hover()
    ann.hears("C2 · Mine: Hal")


def test_a_late_joiner_and_a_spectator_watch(open_tab, room, host):
    hal = host(room)
    ann = open_tab(room).join("Ann", watch=True)
    hal.send("add_bot")
    start(hal, ann)
    ann.hears("You are watching.")
    ann.press("Leave")
    ann.flip("Only watch")
    ann.press("Join")
    ann.hears("This match began without you.")
    expect(ann.button("Mine")).to_have_count(0)


def test_a_big_room_is_paged(open_tab, room, host):
    hal = host(room)
    ann = open_tab(room, DESKTOP).join("Ann")
    for _ in range(102):
        hal.send("add_bot")
    ann.sees("In the room: 104")
    ann.press("Next page")
    expect(ann.row("Random 104")).to_be_visible()
    start(hal, ann)
    hal.send("stop")
    ann.sees("Hal stopped the match.")
    ann.press("Next page")
    expect(ann.page.get_by_role("listitem")).to_have_count(4)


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
        ann.sees_cell("E1, hidden")
        ann.call("E1", mine=True)
        hal.synced()
        hal.pick(*E1, mine=False)
        ann.hears("Right: E1 was yours alone, +5")
        expect(ann.row("Ann").locator("b")).to_have_text("10")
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
    expect(ann.page.locator("bdi")).to_have_text(["<svg onload=a()>", "Hal", *names])
    hal.send("kick", player=5)
    ann.hears("Hal removed {cell} $& $1.")
    assert ann.page.locator("main img, main script").count() == 0
    assert ann.page.evaluate("document.querySelector('.side').scrollWidth") <= 360


# The host


def test_the_host_sets_the_board_and_keeps_order(open_tab, room):
    ann, bob = open_tab(room).join("Ann"), open_tab(room).join("Bob")
    ann.press("Custom")
    for label, text in {"Columns": "12", "Rows": "5", "Mines": "", "Round (seconds)": "45"}.items():
        ann.fill(label, text)
    ann.press("Apply")
    expect(bob.page.locator(".figure b")).to_have_text(["12 × 5", "20", "3:00", "0:45"])
    bob.fill("Nickname", "Rob")
    bob.press("Rename")
    ann.press("Room access")
    ann.fill("New password", "sesame")
    ann.press("Set Password")
    bob.sees("Password needed")
    ann.press("Kick Rob")
    ann.press("Kick")
    bob.sees("The host removed you from the room.")
    bob.fill("Password", "barley")
    bob.press("Join")
    bob.sees("That password is wrong.")
    bob.fill("Password", "sesame")
    bob.press("Join")
    ann.press("Kick Rob")
    ann.sees("1 other player here shares that address, and stays.")
    ann.press("Kick and Ban")
    ann.hears("Ann banned Rob.")
    bob.press("Join")
    bob.sees("You are banned from here.")


def test_another_room_is_chosen_from_the_list_and_has_its_own_link(open_tab, room, host):
    host(room)
    ann = open_tab(evolve(room, room="main"))
    ann.page.get_by_role("button", name=f"{room.room} 1 player").click()
    ann.join("Ann")
    assert ann.page.url.endswith(f"/{room.room}")
    ann.sees(f":{room.port}/{room.room}")
    ann.page.wait_for_function("() => document.querySelector('.invitation img').naturalWidth > 0")


# Looks


@pytest.mark.parametrize("device", [PHONE, PHONE_ON_ITS_SIDE], ids=["upright", "on its side"])
def test_a_small_board_needs_no_scrolling_and_a_large_one_pans_under_the_clock(open_tab, room, host, device):
    hal = host(room, size="small")
    ann = open_tab(room, device).join("Ann")
    start(hal, ann)
    clock = ann.page.get_by_role("timer")
    for sheet_is_open in (False, True):
        if sheet_is_open:
            ann.press("How to play")
        for part in (ann.cell("A1"), ann.cell("I9"), clock):
            expect(part).to_be_in_viewport(ratio=0.99)
            part.tap(trial=True)  # nothing covers it
    hal.send("stop")
    hal.send("configure", size="large")
    start(hal, ann)
    ann.cell("T20").tap()
    expect(ann.cell("A1")).not_to_be_in_viewport()
    expect(clock).to_be_in_viewport(ratio=1)
    for _ in range(5):
        ann.press("Zoom out")
    expect(ann.cell("A1")).to_be_in_viewport()


def test_two_fingers_zoom_the_board_and_not_the_page(open_tab, room, host):
    hal = host(room, size="large")
    ann = open_tab(room).join("Ann")
    start(hal, ann)
    before = ann.cell("J10").bounding_box()["width"]
    screen = ann.page.context.new_cdp_session(ann.page)
    for kind, reach in (("touchStart", 40), ("touchMove", 60), ("touchMove", 80)):
        fingers = [{"x": 180 - reach, "y": 450}, {"x": 180 + reach, "y": 450}]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    wait_until(lambda: ann.cell("J10").bounding_box()["width"] == pytest.approx(2 * before, abs=1))
    assert ann.page.evaluate("visualViewport.scale") == 1


def test_a_tab_that_is_not_in_front_calls_for_attention(open_tab, room, host):
    hal = host(room)
    ann = open_tab(room).join("Ann")
    ann.page.evaluate("() => { document.hasFocus = () => false }")  # Playwright keeps every page in front
    start(hal, ann)
    expect(ann.page).to_have_title("Your pick! · Minepot")
    ann.press("How to play")
    ann.flip("Alerts")
    expect(ann.page).to_have_title("Minepot")


def test_the_language_follows_the_browser_and_a_choice_is_remembered(open_tab, room):
    ann = open_tab(room, locale="zh-CN", color_scheme="dark")
    expect(ann.page.get_by_label("昵称")).to_be_visible()
    ann.press("EN")
    ann.press("Light theme")
    ann.page.reload()
    expect(ann.button("Dark theme")).to_be_visible()


@pytest.mark.parametrize(("device", "theme"), [(PHONE, "dark"), (DESKTOP, "light")], ids=["phone", "desktop"])
def test_axe_finds_no_fault_on_any_screen(open_tab, room, device, theme):
    ann = open_tab(room, device, color_scheme=theme)
    ann.sees("Rooms")
    assert ann.accessibility_faults() == []
    ann.join("Ann")
    ann.press("Add Bot")
    assert ann.accessibility_faults() == []
    ann.press("Start Game")
    ann.page.get_by_role("gridcell", name="hidden").first.click()
    ann.press("Mine")
    ann.hears("All calls are in!")
    assert ann.accessibility_faults() == []
    ann.press("Stop Game")
    assert ann.accessibility_faults() == []
    ann.sheet.get_by_role("button", name="Stop Game").click()
    ann.sees("Ann stopped the match.")
    assert ann.accessibility_faults() == []

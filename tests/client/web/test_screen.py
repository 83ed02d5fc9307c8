"""The big screen, in a real browser beside players on plain sockets."""

import csv
import io
import json
import subprocess
from itertools import groupby

import pytest
from attrs import evolve
from PIL import Image
from playwright.sync_api import expect

from minepot.harness.children import run_server
from tests.support.browser import A2, B1, B2, C1, D1, E1, PHONE, link_to
from tests.support.programs import program
from tests.support.screen import PROJECTOR, SMALL_PROJECTOR, begin, hold_endings, leaders, play, stop_clock
from tests.support.sockets import free_port, wait_until

COUNT_NOTES = """
window.notes = 0;
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (when) { window.notes++; start.call(this, when); };
"""
KEEP_SOCKET = """
window.heard = [];
WebSocket = class extends WebSocket {
    constructor(url) {
        window.socket = super(url);
        this.addEventListener("message", ({ data }) => heard.push(JSON.parse(data).type));
    }
};
"""
WHAT_IS_SHOWN = """() => [...document.querySelectorAll(
    ".news, .podium bdi, .awards h3, .totals li:first-child bdi, .primer p:first-child"
)].map((node) => node.textContent)"""
SPILLING = """() => [...document.querySelectorAll("main :is(bdi, h1, h2, p, img)")].filter((node) => {
    const text = document.createRange();
    text.selectNodeContents(node);
    const isName = node.matches("bdi");
    const frame = node.closest(isName ? "li" : "main");
    const [box, outer] = [isName && !node.closest(".names") ? text : node, node.closest(".names") ?? frame]
        .map((each) => each.getBoundingClientRect());
    return box.top < outer.top || box.bottom > outer.bottom
        || box.left < outer.left || box.right > outer.right || node.scrollWidth > node.clientWidth + 1;
}).map((node) => node.outerHTML)"""
NAME_SIZES = """[...document.querySelectorAll("main bdi")]
    .map((node) => parseFloat(getComputedStyle(node).fontSize))"""


@pytest.fixture
def watching(open_screen, room, host, guests):
    """Returns a screen, and the sockets of Hal and those named, in the first round of a match."""

    def watching(*names, prepare=None, **settings):
        players = [host(room, **settings), *guests(*names)]
        screen = open_screen(room, device=SMALL_PROJECTOR, prepare=prepare)
        screen.sees(f"{len(players)} players")
        begin(players)
        screen.sees("Round 1")
        return screen, players

    return watching


def test_a_hundred_names_are_readable_and_the_code_scans_from_afar(open_screen, room, guests, tmp_path):
    screen = open_screen(room, "screen=host")
    screen.sees("0 players")
    names = [f"{number:03}{'W名'[number % 2] * 13}" for number in range(100)]
    guests(*names)
    shown = screen.page.locator(".names bdi")
    expect(shown).to_have_text(names)
    screen.sees("100 players will finish this board in a few rounds.")
    assert min(screen.page.evaluate(NAME_SIZES)) >= 14  # of the widest names that there can be
    assert screen.page.evaluate(SPILLING) == []
    Image.open(io.BytesIO(screen.page.screenshot())).resize((640, 360)).save(tmp_path / "far.jpg")
    scanner = [program("zbarimg"), "-q", "--raw", "-Sdisable", "-Sqrcode.enable"]  # names can pass for bars
    scan = subprocess.run([*scanner, tmp_path / "far.jpg"], capture_output=True)
    assert scan.stdout.decode().strip() == link_to(room)
    screen.page.set_viewport_size(SMALL_PROJECTOR["viewport"])
    guests("One too many")
    screen.sees("and 2 more")
    assert screen.page.evaluate(SPILLING) == []


@pytest.mark.parametrize("device", [PROJECTOR, SMALL_PROJECTOR], ids=["1920", "1024"])
def test_no_name_is_cut(open_screen, room, host, guests, device):
    names = ["W" * 16, "名" * 16, "Christopher A", "Christopher Moww", "W-" + "W" * 14]
    hal, players = host(room), guests(*names)
    screen = open_screen(room, device=device)

    def check(selector, count):
        expect(screen.page.locator(f"{selector} bdi")).to_have_count(count)
        assert screen.page.evaluate(SPILLING) == []
        assert min(screen.page.evaluate(NAME_SIZES)) >= device["viewport"]["width"] / 85

    check(".names", 6)
    begin([hal, *players])
    play([hal, *players], (B1, False), (B1, True), (C1, False), (C1, False), (D1, True), (D1, True))
    check(".leaders", 6)
    hold_endings(screen)
    hal.send("stop")
    screen.press("Skip", "Skip")
    check(".awards", 3)
    assert screen.page.locator(".podium bdi").all_text_contents() == [*names[1:3], names[0]]
    screen.press("Skip")
    check(".totals", 6)


def test_a_match_stopped_before_anyone_scores_has_no_podium(watching):
    screen, players = watching("Ann", prepare=lambda page: page.clock.install(), tiebreak=True)
    stop_clock(screen)
    players[0].send("stop")
    wait_until(lambda: screen.page.clock.run_for(20) or screen.page.locator(".ending").count())
    expect(screen.page.locator(".ending")).to_have_text("Hal stopped the match.Nobody scored.")


def test_a_shared_place_names_each_player(watching):
    screen, players = watching("Ann")
    hold_endings(screen)
    play(players, (B1, False), (B1, False))
    players[0].send("stop")
    expect(screen.page.locator(".podium")).to_have_text("HalAnn1−1 point")


def test_on_the_server_s_computer_the_link_is_one_that_guests_can_reach(open_screen, room):
    def prepare(page):
        page.route("**/invite.json", lambda route: route.fulfill(json={"links": ["http://192.0.2.7:80/"]}))

    open_screen(room, prepare=prepare).sees(f"192.0.2.7/{room.room}")


def test_a_round_shows_how_many_picked_and_the_reveal_tells_its_story(open_screen, room, host, guests):
    players = [host(room), *guests("Ann", "<b>Bob")]
    screen = open_screen(room)
    screen.sees("3 players")
    assert screen.accessibility_faults() == []
    begin(players)
    players[0].pick(*B1)
    screen.sees("1 of 3 have picked")
    expect(screen.page.locator(".tally")).to_have_count(0)
    assert screen.page.locator(".cells").bounding_box()["width"] > 950
    for player in players[1:]:
        player.pick(*B1, mine=True)
    for player in players:
        player.until("round")
    screen.hears("3 right · 0 wrong")
    play(players, (C1, True), (C1, True), (C1, False))
    screen.hears("<b>Bob takes the lead!")
    wait_until(lambda: leaders(screen) == ["<b>Bob", "Hal", "Ann"])
    play(players, (E1, False), (E1, False), (E1, False))
    screen.hears("3 players trusted E1. It was a mine!")
    play(players, (A2, True), (A2, False), (A2, True))
    screen.hears("Only Ann got A2 right: +5")
    assert screen.accessibility_faults() == []


def test_lone_right_calls_take_turns_in_the_news(watching):
    screen, players = watching("Ann")
    play(players, (B1, True), (E1, True))
    screen.hears("Only Ann got E1 right")
    play(players, (C1, False), (A2, False))
    screen.hears("Only Hal got C1 right")


@pytest.mark.parametrize("restarts", [False, True], ids=["at leisure", "before an auto-start"])
def test_the_ending_moves_on_by_itself(watching, restarts):
    def prepare(page):
        page.clock.install(time=0)
        page.add_init_script(KEEP_SOCKET)

    screen, players = watching("Ann", "Bob", prepare=prepare, layout=["o*", "*."])
    stop_clock(screen)
    play(players, (B1, True), (A2, True), (A2, True))
    play(players, (B2, False), (B2, False), (B2, True))
    wait_until(lambda: {"review", "totals"} <= set(screen.page.evaluate("heard")))
    if restarts:  # A real countdown would run on the server's clock.
        screen.page.evaluate("data => socket.onmessage({data})", '{"type": "countdown", "start_ms": 10000}')
    shown = []
    for _ in range(42 if restarts else 140):
        screen.page.clock.run_for(250)
        shown.append(screen.page.evaluate(WHAT_IS_SHOWN))
    podium = ["Bob", "Ann", "Hal"]
    assert [step for step, _ in groupby(shown)][1:] == [
        podium[:1],
        podium[:2],
        podium,
        [*podium, "Best judgement", "Luckiest", "Boldest right call"],
        ["Hal"],
        ["A number counts the mines around it."],
    ]


@pytest.mark.long
def test_a_presenter_runs_the_room_and_keeps_it_across_a_reload(open_screen, room, guests):
    screen = open_screen(room, "screen=host")
    screen.sees("0 players")
    ann, bob, *_ = guests("Ann", "Bob", "Eve")
    screen.page.reload()
    screen.sees("3 players")
    controls = screen.page.get_by_role("navigation")
    expect(controls).to_have_css("opacity", "0")
    screen.press("Players")
    expect(controls).to_have_css("opacity", "1")
    expect(screen.sheet).not_to_contain_text("127.0.0.1")
    screen.press("Kick Eve")
    screen.press("Kick")
    screen.sees("2 players")
    screen.press("Settings")
    screen.press("Medium 16 × 16")
    screen.press("Start Game")
    assert len(ann.until("match")["board"]) == 16
    screen.sees("Round 1")
    assert screen.page.locator(".cells").bounding_box()["height"] > 950
    screen.press("Players", "Stop Game", "Stop Game", "Rematch")
    bob.until("match", lambda match: match["match"] == 2)


def test_a_late_click_on_players_starts_no_rematch(open_screen, room, guests):
    screen = open_screen(
        room, "screen=host", SMALL_PROJECTOR, prepare=lambda page: page.clock.install(time=0)
    )
    screen.sees("0 players")
    ann, _bob = guests("Ann", "Bob")
    screen.press("Start Game", "Players", "Stop Game")
    screen.button("Cancel").hover()
    expect(screen.page.locator("body")).not_to_have_attribute("aria-disabled", "true")
    stop_clock(screen)
    screen.button("Stop Game").dispatch_event("click")
    ann.until("standings")
    wait_until(lambda: screen.page.clock.run_for(20) or screen.button("Rematch").count())
    screen.page.evaluate("() => { WebSocket.prototype.send = (text) => (window.sent = text); }")
    screen.button("Rematch").dispatch_event("click")
    assert "start" not in screen.page.evaluate("window.sent ?? ''")
    screen.page.clock.run_for(1000)
    screen.button("Rematch").dispatch_event("click")
    assert json.loads(screen.page.evaluate("sent")) == {"type": "start"}


def test_the_scores_are_saved_whole_and_names_stay_text(open_screen, room, host, guests):
    names = ["=1+1", "小明", 'a,"b"', "-2"]
    players = [host(room), *guests(*names)]
    for _ in range(100):
        players[0].send("add_bot")
    players[0].send("configure", size="large", hold_ms=0)
    screen = open_screen(room, "screen=host")
    screen.sees("105 players")
    begin(players)
    players[0].send("stop")
    with screen.page.expect_download() as download:
        screen.press("Save Scores")
    content = download.value.path().read_bytes()
    assert content.startswith(b"\xef\xbb\xbf")
    heading, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    assert heading == ["Nickname", "Rank", "Score", "Total", "Bot", "Matches", "Wins"]
    assert len(rows) == 105
    assert [row[:5] for row in rows[1:5]] == [
        [name, "1", "0", "0", "0"] for name in ["'=1+1", "小明", 'a,"b"', "'-2"]
    ]


def test_totals_that_are_reset_before_any_match_bring_no_error(open_screen, room):
    screen = open_screen(
        room, "screen=host", SMALL_PROJECTOR, prepare=lambda page: page.add_init_script(KEEP_SOCKET)
    )
    screen.press("Totals", "Reset Totals", "Reset Totals")
    wait_until(lambda: "players" in screen.page.evaluate("heard"))  # the leaders, who are none
    screen.page.evaluate("""socket.send('{"type": "list_rooms"}')""")
    wait_until(lambda: "rooms" in screen.page.evaluate("heard"))
    assert "error" not in screen.page.evaluate("heard")


def test_a_password_is_asked_for_once(open_screen, room, host):
    hal = host(room)
    hal.send("set_access", password="sesame")
    hal.synced()
    screen = open_screen(room)
    for password, answer in (("open", "That password is wrong."), ("sesame", "1 player")):
        screen.fill("Password", password)
        screen.press("Join")
        screen.sees(answer)
    screen.page.reload()
    screen.sees("1 player")


@pytest.mark.long
def test_a_presenter_has_the_match_back_after_a_restart(open_screen, connect, tmp_path):
    port = free_port()
    with run_server("--data", tmp_path, port=port) as (_child, address):
        screen = open_screen(address, "screen=host", SMALL_PROJECTOR)
        screen.sees("0 players")
        ann, _bob = (connect(address).join(name=name) for name in ("Ann", "Bob"))
        screen.press("Start Game")
        ann.until("round")
    screen.sees("The server has shut down.")
    with run_server("--data", tmp_path, port=port):
        ann = connect(address).join(token=ann.token)
        expect(screen.page.locator(".banner")).to_have_count(0)
        wait_until(lambda: leaders(screen) == ["Ann", "Bob"])
        screen.press("Players", "Stop Game", "Stop Game")
        assert ann.until("standings")["reason"] == "stopped"


@pytest.mark.long
@pytest.mark.parametrize("password", ["sesame", ""])
def test_a_locked_room_that_a_restart_lost_is_not_opened_unasked(open_screen, password):
    port = free_port()
    with run_server(port=port) as (_child, address):
        screen = open_screen(evolve(address, room="party"), "screen=host", SMALL_PROJECTOR)
        screen.press("Players")
        screen.press("Room access")
        screen.fill("New password", "sesame")
        screen.press("Set Password")
        screen.sees("Password needed")
        link = screen.page.url
        screen.page.goto("about:blank")
    with run_server(port=port):
        screen.page.goto(link)
        screen.sees("This room was locked.")
        screen.fill("Password", password)
        screen.press("Join")
        screen.sees("Password needed" if password else "Scan to play")


def test_sounds_have_a_switch_and_are_off_on_a_phone(open_screen, room, host, guests):
    players = [host(room), *guests("Ann")]
    screens = [
        open_screen(room, device=device, prepare=lambda page: page.add_init_script(COUNT_NOTES))
        for device in (SMALL_PROJECTOR, PHONE)
    ]
    begin(players)

    def notes_after(number, cell):
        for screen in screens:
            screen.sees(f"Round {number}")
            screen.page.get_by_text("Scan to play").click()
            expect(screen.page.get_by_role("switch")).to_have_text("Sounds")
        play(players, (cell, False), (cell, False))
        for screen in screens:
            screen.sees(f"Round {number + 1}")
        return [screen.page.evaluate("notes") for screen in screens]

    assert notes_after(1, C1) == [3, 0]
    screens[0].flip("Sounds")
    assert notes_after(2, D1) == [3, 0]


@pytest.mark.parametrize(("motion", "animation"), [("reduce", "none"), ("no-preference", "pop")])
def test_motion_follows_the_system(open_screen, room, host, motion, animation):
    host(room)
    screen = open_screen(room, device=SMALL_PROJECTOR, reduced_motion=motion)
    expect(screen.page.locator(".names li")).to_have_css("animation-name", animation)

"""The page on a phone, in two languages, and for a screen reader."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, PHONE_ON_ITS_SIDE, start
from tests.support.relay import Relay
from tests.support.sockets import wait_until

OVERFLOWING = """() => [...document.querySelectorAll("body *")]
    .filter((node) => !node.closest(".board") && node.getBoundingClientRect().right > innerWidth + 0.5)
    .map((node) => node.outerHTML.slice(0, 80))"""


def test_the_page_takes_4_requests_and_70_kb_on_the_wire(open_tab, room):
    wire = []
    with closing(Relay(room, lambda data: wire.append(data) or data)) as relay:
        ann = open_tab(relay.address, locale="zh-CN")
        ann.sees("昵称")
        ann.page.wait_for_load_state("networkidle")
    assert 0 < sum(data.startswith(b"GET ") for data in wire) <= 4
    assert sum(map(len, wire)) <= 70_000


@pytest.mark.parametrize(
    ("width", "height", "language"),
    [
        (320, 568, "en"),
        *(pytest.param(*each, marks=pytest.mark.long) for each in [(320, 568, "zh"), (568, 320, "en")]),
    ],
)
def test_nothing_overflows_on_the_smallest_phone(open_tab, room, guests, width, height, language):
    ann = open_tab(room, PHONE | {"viewport": {"width": width, "height": height}}, locale=language)
    page = ann.page

    def fits(part):
        expect(page.locator(part).first).to_be_visible()
        assert page.evaluate(OVERFLOWING) == [], part

    page.fill("[name=name]", "W" * 16)
    fits(".join")
    page.click(".join .accent")
    fits(".lobby")
    guests("M" * 16, "O" * 16)
    page.click(".bar .accent")
    fits(".standing")
    page.click(".standing button")
    fits(".sheet .people")
    page.locator(".sheet > .heading:nth-child(2) button").last.click()
    page.click(".sheet .danger")
    fits(".verdict")


@pytest.mark.parametrize("device", [PHONE, PHONE_ON_ITS_SIDE], ids=["upright", "on its side"])
def test_a_small_board_needs_no_scrolling_and_a_large_one_pans_under_the_clock(playing, device):
    hal, ann = playing(device, size="small")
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
    ann.press("Close")  # How to play has outlasted an end and a start
    ann.cell("T20").tap()
    expect(ann.cell("A1")).not_to_be_in_viewport()
    expect(clock).to_be_in_viewport(ratio=1)
    for _ in range(5):
        ann.press("Zoom out")
    expect(ann.cell("A1")).to_be_in_viewport()


def test_a_huge_board_has_elements_only_in_sight_and_a_canvas_from_afar(playing):
    _hal, ann = playing(layout=["o" + "*" * 99] + ["*" * 100] * 99)
    cells, canvas = ann.page.locator(".cell"), ann.page.locator("canvas")
    ann.page.locator(".board").evaluate("board => board.scrollTo(9999, 9999)")
    expect(ann.cell("CV100")).to_be_in_viewport()
    expect(ann.cell("A1")).to_be_focused()
    assert cells.count() < 1_000
    ann.keys(*"-" * 12)
    expect(cells).to_have_count(1)
    box = canvas.bounding_box()
    ann.page.touchscreen.tap(box["x"] + 0.025 * box["width"], box["y"] + 0.015 * box["height"])
    expect(ann.page.locator(".bar .chosen")).to_have_text("C2")
    ann.keys("ArrowDown")
    expect(ann.cell("C3")).to_be_focused()
    hidden = ann.cell("C3").evaluate("cell => getComputedStyle(cell).getPropertyValue('--hidden-tile')")
    pixel = "canvas => [...canvas.getContext('2d').getImageData(1990, 1990, 1, 1).data].slice(0, 3)"
    wait_until(lambda: f"#{bytes(canvas.evaluate(pixel)).hex()}" == hidden)
    ann.keys("0")
    expect(canvas).to_be_hidden()
    expect(ann.cell("D4")).to_be_attached()


def test_two_fingers_zoom_the_board_and_not_the_page(playing):
    _hal, ann = playing(size="large")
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
@pytest.mark.long
def test_axe_finds_no_fault_on_any_screen(open_tab, room, host, device, theme):
    ann = open_tab(room, device, color_scheme=theme)
    ann.sees("Rooms")
    assert ann.accessibility_faults() == []
    hal = host(room, size="small", hold_ms=60_000)
    ann.join("Ann")
    hal.send("appoint", player=2)
    hal.send("leave")
    ann.press("Add Bot")
    assert ann.accessibility_faults() == []
    ann.press("Start Game")
    ann.page.get_by_role("gridcell", name="hidden").first.click()
    ann.press("Mine")
    ann.hears("All calls are in!")
    assert ann.accessibility_faults() == []
    if device is PHONE:
        ann.press("Players")
        assert ann.accessibility_faults() == []
    ann.press("Stop Game")
    assert ann.accessibility_faults() == []
    ann.confirm("Stop Game")
    ann.sees("Ann stopped the match.")
    assert ann.accessibility_faults() == []

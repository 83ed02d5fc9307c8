"""The review's viewer in Chromium: in a file of its own, and from the page's leaderboard."""

import re
from datetime import date

import pytest
from playwright.sync_api import expect

from minepot.client.web.review_page import review_page
from minepot.engine.review import review_match
from minepot.harness.script.recording import RecordingTable
from minepot.protocol.reviews import review_event
from tests.support.browser import DESKTOP, PHONE, Tab, start
from tests.support.sockets import PATIENCE_S

MARKUP = "</script><i>x"
SCRIPT = f"""
board
  o*..*
  .....
  *....
Ann joins
"{MARKUP}" joins
"<!--<script>" joins
Ann starts
Ann picks B1 mine
"{MARKUP}" picks A2 mine
Ann kicks "<!--<script>"
wait 3s
Ann picks E3 safe
"{MARKUP}" picks B2 mine
wait 3s
Ann stops
"""
HEBREW = "דנה"
DRIFTING = f"""
board
  o*..*
  .....
  *....
set drop_in on
Ann joins
Bob joins
Ann starts
{HEBREW} joins
Ann picks B1 mine
Bob picks B1 mine
wait 3s
Bob picks A2 safe
{HEBREW} picks D3 safe
wait 20s
Ann picks D1 mine
Bob picks C1 safe
{HEBREW} picks E1 mine
wait 3s
Ann stops
"""
# Ann's calls are in two far corners, and the first round's better call is in a third.
LARGE = "\n".join(
    [
        "board",
        "  o*" + "." * 18,
        *["  " + "*." * 10] * 19,
        "Ann joins\nBob joins\nAnn starts",
        *(f"Ann picks {cell} mine\nwait 20s" for cell in ("T20", "T19", "T18", "T17", "T16", "T15", "A20")),
        "Ann stops",
    ]
)


@pytest.fixture
def open_file(browser, tmp_path):
    """Any error, breach of its policy or request for another file fails the test."""
    file, faults = tmp_path / "review.html", []

    def open_file(device, script=SCRIPT, budget_s=None, you=None):
        table = RecordingTable()
        table.run(script)
        review = review_event(review_match(table.finished[0], budget_s))
        file.write_text(review_page(review, you, room="den", day=date(2026, 3, 4)), "utf-8")
        page = browser.new_context(locale="en", **device).new_page()
        page.set_default_timeout(1000 * PATIENCE_S)
        page.clock.install()
        for kind in ("console", "pageerror"):
            page.on(kind, lambda fault: faults.append(fault))
        page.goto(file.as_uri())
        page.on("request", lambda request: faults.append(request.url))
        return Tab(page)

    yield open_file
    for context in browser.contexts:
        context.close()
    assert faults == []


def test_the_file_steps_by_key_and_slider_and_plays_to_the_end(open_file):
    tab = open_file(DESKTOP)
    tab.sees_cell("B1, hidden, your call was right, 1 called a mine, 33% chance of a mine")
    tab.press("Round 1")
    tab.sees("Ann removed <!--<script>.")
    tab.sees("New in the lead: Ann")
    tab.keys("ArrowRight")
    tab.sees_cell("B1, mine")
    tab.sees_cell("C3, hidden, 11% chance of a mine")
    tab.sees("B2: mine · 0% to be right Blunder: provably wrong")
    tab.page.locator("body").dispatch_event("keydown", {"key": "o", "code": "KeyS"})  # a Dvorak keyboard
    tab.sees_cell("C3, hidden")
    tab.page.get_by_role("slider").fill("0")
    tab.hears("Round 1")
    tab.keys("p")
    tab.page.clock.run_for(3_000)
    tab.sees("Ann stopped the match.")
    tab.sees_cell("A3, mine")
    expect(tab.button("Play")).to_be_visible()


def test_on_a_phone_a_name_stays_text_and_leads_to_its_story_in_either_language(open_file):
    tab = open_file(PHONE)
    tab.button("Leaderboard").tap()
    tab.button("Next round").tap()
    tab.page.get_by_role("button", name=MARKUP).tap()
    expect(tab.page.locator(".figures")).to_have_text("Score−4Luck−2.3Blunders1")
    tab.page.get_by_role("button", name="Round 1 A2: mine").tap()
    tab.hears("Round 1")
    tab.press("中文")
    tab.sees("运气")
    assert tab.page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_it_opens_on_where_the_points_went_and_leads_to_a_better_call(open_file):
    tab = open_file(PHONE, DRIFTING, you=1)
    expect(tab.page).to_have_title("den · 2026-03-04 · Match 1")
    expect(tab.page.locator(".summary")).to_have_text(
        "Ann scored 1 of a possible 15. 1 wrong call cost 7. 1 shared pot cost 2. 1 missed round cost 5. "
        "Good luck added 2.7."
    )
    expect(tab.button("See the costliest: round 3")).to_be_in_viewport(ratio=1)
    tab.sees("B1: mine · 33% to be right · shared with 1 other")
    expect(tab.button("Round 2 Missed: no call 0")).to_be_visible()
    tab.button("See the costliest: round 3").tap()
    tab.hears("Round 3")
    expect(tab.button("Better · A3: mine · 100% to be right")).to_be_in_viewport()
    tab.sees_cell("A3, hidden, a better call: mine, 100% chance of a mine")
    tab.press("Leaderboard")
    tab.sees("Blunders 1 · 1 missed round")
    tab.sees("Boldest right call Bob · Called B1 a mine, at odds of 33%")


def test_a_latecomer_has_no_rounds_before_theirs_and_their_name_is_isolated(open_file):
    tab = open_file(DESKTOP, DRIFTING, you=3)
    tab.sees(f"\u2068{HEBREW}\u2069 came in at round 2, and scored 10 of a possible 10.")
    expect(tab.page.locator(".stack .who > b")).to_have_text(["Round 2", "Round 3"])
    expect(tab.page.locator(".chart .followed")).to_have_attribute("d", "M1,0 2,-5 3,-10")
    tab.press("Round 1")
    expect(tab.page.locator(".stack .who > b")).to_have_text(["Bob", "Ann"])
    tab.keys("ArrowRight")
    tab.sees(f"\u2068{HEBREW}\u2069 came in.")


def test_on_a_phone_a_large_board_and_its_list_follow_the_choice(open_file):
    tab = open_file(PHONE, LARGE, you=1)
    first, last = (tab.page.get_by_role("button", name=row) for row in ("Round 1 T20", "Round 7 A20"))
    expect(tab.cell("T20")).to_be_in_viewport()
    width = tab.cell("T20").bounding_box()["width"]
    assert width >= 30
    tab.page.get_by_role("slider").fill("6")
    expect(tab.cell("A20")).to_be_in_viewport()
    expect(last).to_be_in_viewport()
    expect(first).not_to_be_in_viewport()
    tab.cell("T20").click()
    expect(first).to_be_in_viewport()
    tab.page.get_by_role("button", name="Better").first.tap()
    tab.hears("Round 1")
    expect(tab.page.get_by_role("gridcell", name="a better call")).to_be_in_viewport()
    tab.press("Zoom in")
    assert tab.cell("T20").bounding_box()["width"] > width


def test_no_dot_of_the_chart_is_a_path_without_length(open_file):
    """WebKit stretches the cap of such a path into a band across the chart."""
    dots = open_file(DESKTOP, you=2).page.locator(".dots")
    assert [dot.evaluate("path => path.getTotalLength() > 0") for dot in dots.all()] == [True, True]


def test_rounds_without_odds_say_so(open_file):
    tab = open_file(DESKTOP, budget_s=0)
    tab.press("Round 1")
    tab.sees("The odds ran out of time.")
    tab.sees_cell("C3, hidden")
    tab.press("Leaderboard")
    tab.sees("their odds ran out of time: 2")


def test_the_leaderboard_opens_it_until_the_next_match(playing):
    hal, ann = playing()
    hal.pick(0, 1)
    ann.call("A2", mine=True)
    hal.until("reveal")
    hal.send("stop")
    ann.press("Review")
    ann.sees_cell("A2, hidden, your call was wrong, 1 called a mine, 33% chance of a mine")
    assert ann.accessibility_faults() == []
    ann.keys("End")
    ann.hears("Game over")
    ann.press("Back")
    ann.press("Review")
    ann.hears("Game over")
    hal.send("start")
    ann.sees("Time to pick")
    hal.send("stop")
    ann.press("Review")
    ann.sees("Ann scored 0 of a possible 0.")


def test_in_the_live_page_the_list_shows_the_round_that_the_board_does(playing):
    hal, ann = playing(layout=["o*" + "." * 8, *["." * 10, "*" * 10] * 4, "." * 10])
    for number, column in enumerate("ABCDEFGH", 1):
        ann.sees_round(number)
        hal.pick(9, number)
        ann.call(f"{column}2", mine=number == 6)  # her only wrong call
        hal.until("round")
    hal.send("stop")
    ann.press("Review")
    ann.button("See the costliest: round 6").tap()
    for number in (6, 7, 8):
        ann.hears(f"Round {number}")
        expect(ann.page.get_by_role("button", name=re.compile(f"^Round {number} .2"))).to_be_in_viewport(
            ratio=0.9
        )
        ann.button("Next round").tap()


def test_a_new_seat_reaches_the_last_results_and_sees_the_countdown_there(open_tab, room, host):
    hal = host(room, tiebreak=True)
    ann = open_tab(room).join("Ann")
    expect(ann.button("Last Results")).to_have_count(0)
    start(hal, ann)
    hal.pick(0, 1, mine=True)
    ann.call("E1", mine=True)
    hal.until("reveal")
    hal.send("stop")
    hal.until("standings")
    late = open_tab(room)
    late.try_to_join("Cy")
    late.press("Last Results")
    late.press("Review")
    expect(late.page.locator(".stack .who")).to_have_text(
        [
            re.compile(rf"{rank}\. {name} .* Time decided: [\d.]+ s")
            for rank, name in enumerate(["Hal", "Ann"], 1)
        ]
    )
    hal.send("configure", auto_start=2, gather_ms=600_000)
    expect(late.page.get_by_role("timer")).to_contain_text("The match starts in")
    hal.send("start")
    late.is_told("The next match has started, so the review has closed.")


def test_a_match_without_a_call_has_no_winner_and_its_review_opens(playing):
    hal, ann = playing()
    hal.send("stop")
    expect(ann.page.locator(".verdict h2")).to_have_text("Game over")
    ann.press("Review")
    ann.press("Next round")
    ann.sees("Ann scored 0 of a possible")


def test_a_wide_name_leaves_room_for_the_list_on_a_small_phone(open_file):
    tab = open_file(
        PHONE | {"viewport": {"width": 320, "height": 640}}, DRIFTING.replace("Bob", "W" * 16), you=2
    )
    tab.press("Leaderboard")
    tab.sees("Boldest right call")
    assert tab.page.locator(".choice").bounding_box()["height"] < 50
    assert tab.page.locator(".stack").evaluate("list => list.scrollWidth <= list.clientWidth")


def test_a_missed_round_names_a_better_call(open_file):
    tab = open_file(DESKTOP, DRIFTING, you=1)
    tab.button("Round 2 Missed: no call 0").click()
    expect(tab.page.locator("[aria-current=true] + .link")).to_have_text(
        "Better · B2: not a mine · 100% to be right"
    )
    tab.sees_cell("B2, hidden, a better call: not a mine, 0% chance of a mine")

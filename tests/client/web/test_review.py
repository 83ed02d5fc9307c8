"""The review's viewer in Chromium: in a file of its own, and from the page's leaderboard."""

import pytest
from playwright.sync_api import expect

from minepot.client.web.review_page import review_page
from minepot.engine.review import review_match
from minepot.harness.script.recording import RecordingTable
from minepot.protocol.reviews import review_event
from tests.support.browser import DESKTOP, PHONE, Tab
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


@pytest.fixture
def open_file(browser, tmp_path):
    """Any error, breach of its policy or request for another file fails the test."""
    file, faults = tmp_path / "review.html", []

    def open_file(device, budget_s=None):
        table = RecordingTable()
        table.run(SCRIPT)
        file.write_text(review_page(review_event(review_match(table.finished[0], budget_s))), "utf-8")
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
    tab.keys("o")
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


def test_rounds_without_odds_say_so(open_file):
    tab = open_file(DESKTOP, budget_s=0)
    tab.press("Round 1")
    tab.sees("The odds ran out of time.")
    tab.sees_cell("C3, hidden")
    tab.press("Leaderboard")
    tab.sees("their odds ran out of time: 2")


def test_the_leaderboard_opens_it_until_the_next_match(open_tab, room, host):
    hal = host(room)
    ann = open_tab(room).join("Ann")
    hal.send("start")
    hal.until("round")
    hal.send("pick", match=1, round=1, row=0, col=1, mine=True)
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

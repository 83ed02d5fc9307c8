"""The page before a match: choosing a room, and the host's lobby."""

import pytest
from attrs import evolve
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, Tab, link_to


@pytest.mark.long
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
    ann.is_told("Ann removed a player.")
    bob.sees("The host has banned you from this room.")
    ann.press("Room access")
    ann.press("Lift 1 Ban")
    expect(ann.button("Lift 1 Ban")).to_have_count(0)
    bob.fill("Password", "sesame")
    bob.join("Rob")


def test_the_lobby_offers_its_rules_a_countdown_and_a_board_that_fits(open_tab, room, guests):
    ann = open_tab(room).join("Ann")
    others = guests(*(f"Expert {number}" for number in range(8)))
    ann.press("Kick Expert 1")
    expect(ann.button("Kick and Ban")).to_be_enabled()  # it is no bot of the server's
    ann.press("Cancel")
    ann.press("Use 16 × 16")
    for rule in ("Let latecomers play", "Skip idle players"):  # the server turned the second on
        ann.flip(rule)
    ann.press("Custom")
    ann.fill("Columns", "32")
    ann.press("中文")
    expect(ann.sheet.locator("[name=cols]")).to_have_value("32")
    ann.press("EN")
    ann.press("Apply")
    ann.flip("Start by itself")
    others[0].until("countdown")
    ann.is_told("The match starts in ")
    settings = others[0].view.settings
    assert (settings.cols, settings.mines, settings.drop_in, settings.idle_rounds) == (32, 170, True, 0)


def test_the_focus_stays_with_its_player_when_a_row_goes(open_tab, room, guests):
    ann = open_tab(room, DESKTOP).join("Ann")
    al, _bob, _cy = guests("Al", "Bob", "Cy")
    ann.button("Kick Bob").focus()
    al.send("leave")
    expect(ann.row("Al")).to_have_count(0)
    expect(ann.button("Kick Bob")).to_be_focused()


def test_one_room_s_password_does_not_lock_the_next(open_tab, room, connect):
    ann = open_tab(room)
    ann.fill("Password (optional)", "sesame")
    ann.join("Ann").press("Leave")
    ann.confirm("Leave")
    ann.fill("Room: choose one, or name a new one", f"{room.room}-b")
    ann.join("Ann")
    assert not connect(room).join(room=f"{room.room}-b").synced().access.locked


def test_a_browser_that_is_too_old_is_told_so(browser, room):
    with browser.new_context() as context:
        context.add_init_script("delete Array.prototype.at")
        tab = Tab(context.new_page())
        tab.page.goto(link_to(room))
        tab.sees("the browser is too old")


def test_another_room_is_chosen_from_the_list_and_has_its_own_link(open_tab, room, host):
    host(room)
    ann = open_tab(evolve(room, room="main"))
    ann.page.get_by_role("button", name=f"{room.room} 1 player").click()
    ann.join("Ann")
    assert ann.page.url.endswith(f"/{room.room}")
    ann.sees(f":{room.port}/{room.room}")
    ann.page.wait_for_function("() => document.querySelector('.invitation img').naturalWidth > 0")

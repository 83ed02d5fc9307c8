"""A window is known by its key, so its points and its room outlast its seat."""

import pytest

from minepot.client.room.session import Ticket
from minepot.client.tk.room.page import enter_room
from minepot.protocol.requests import AddBot
from tests.support.window_match import play_one_round, set_up
from tests.support.windows import canvas_texts

PHONES = {"old": "an-old-phone-s-own-key", "new": "a-newer-phone-s-own-key"}


def table_of(window, span):
    window.press(span)
    window.until(lambda: not window.shows("Looking…"))
    return canvas_texts(window.page.list.canvas)


def test_a_later_window_is_the_same_member_even_after_a_rename_and_another_nickname_is_not(
    table, desktop, room
):
    ann = play_one_round(table, ann_is_right=True)
    ann.visit.rename("Annie")
    ann.until(lambda: ann.view.you.name == "Annie")
    ann.app.close()
    later, other = desktop.open(), desktop.open()
    later.join(room, "Annie")
    assert (later.view.you.name, later.view.you.total, later.view.you.owner) == ("Annie", 5, True)
    other.join(room, "Cy")
    assert (other.view.you.total, other.view.you.owner) == (0, None)
    assert other.shows("Next match")  # and not the results of a match that they never saw


def test_a_second_window_takes_the_seat_and_the_first_does_not_take_it_back_unasked(desktop, room, relay):
    first, second = desktop.open(), desktop.open()
    first.sit_down(relay.address, "Ann")
    relay.cut()
    first.sees("Connection lost.")
    enter_room(second.app, Ticket(room, "Ann", key=first.visit.session.ticket.key), pytest.fail)
    second.settles_in()
    relay.mend()
    first.sees("Your seat is open in another window.")
    assert (second.visit.session.online, second.view.you.id, second.view.total) == (True, 1, 1)


def test_a_seat_that_has_gone_comes_back_as_the_same_member(table):
    ann = play_one_round(table, ann_is_right=True)
    seat = ann.visit.session.token
    ann.app.network.call(lambda: setattr(ann.visit.session._client, "token", "one-that-has-expired"))
    ann.app.network.call(ann.visit.session._client.drop)
    ann.sees("You are back in your seat.")
    assert ann.visit.session.token != seat
    assert (ann.view.you.name, ann.view.you.total, ann.view.you.owner) == ("Ann", 5, True)


def test_create_room_belongs_to_its_window_and_not_to_a_namesake_on_the_same_computer(desktop):
    ann, namesake = desktop.open(), desktop.open()
    namesake.join(ann.create_room("Ann"), "Ann")
    assert (ann.view.you.owner, namesake.view.you.owner, namesake.view.you.name) == (True, None, "Ann 2")
    assert ann.button("Skip idle players").on
    assert ann.button("Time breaks ties").on


def test_a_host_link_makes_an_owner_and_its_key_is_neither_shown_nor_saved(desktop, private_home):
    ann, bob = desktop.open(), desktop.open()
    link, key = ann.create_room("Ann", password="sesame").link, ann.visit.hosted.host_key
    bob.try_to_join(f"{link}#key=stale", "Bob")
    bob.sees("That host link is out of date.")
    assert bob.page.form.boxes["address"].get() == link
    bob.press("Join")
    bob.sees("A password is needed.")
    bob.fill("address", f"{link}?screen=host#key={key}")
    bob.press("List Rooms")
    assert key not in bob.page.form.boxes["address"].get()
    bob.press("Join")
    bob.press("Invite")
    assert bob.view.you.owner
    assert bob.shows(link)
    saved = [file.read_text() for file in private_home.rglob("*.json")]
    assert len(saved) == 3  # preferences, keys and the seat
    assert not [text for text in (*saved, *bob.texts(), bob.app.title()) if key in text]


def test_a_host_key_goes_to_no_other_server(window, room):
    window.press("Join Room")
    window.fill("address", "127.0.0.1:1#key=for-another-server")
    window.fill("room", "no good")
    window.press("Join")
    for box, text in {"address": str(room), "room": ""}.items():
        window.fill(box, text)
    window.press("Join")
    window.settles_in()
    assert window.visit.session.ticket.host_key is None


def test_a_window_that_cannot_save_its_key_plays_and_says_so(window, room, private_home):
    (private_home / "keys.json").mkdir()
    window.join(room, "Ann")
    window.sees("Cannot use your settings folder")


def test_a_stand_in_is_shown_only_what_they_may_do(window, room, connect):
    owner = connect(room).join(room=room.room, name="Ann", key=PHONES["old"])
    window.sit_down(room, "Bob")
    cy = connect(room).join(room=room.room, name="Cy")
    owner.close()
    window.sees("Stands in")
    assert window.button("Add Bot")
    assert window.button("Room access") is None
    window.point_at(window.players, "Ann")
    assert not window.players.canvas.find_withtag("cross")
    window.press("Totals")
    assert window.button("Reset Totals") is None
    window.press("Close")
    window.click_beside(window.players, "Cy", "pencil")
    assert (window.button("Make Host"), window.button("Merge")) == (None, None)
    window.press("Cancel")
    window.click_beside(window.players, "Cy", "cross")
    assert (window.button("Kick and Ban"), window.button("Erase their name and points")) == (None, None)
    window.press("Kick")
    assert cy.until("bye")["code"] == "kicked"


def test_the_owner_appoints_another_after_asking(pair):
    ann, bob = pair
    ann.click_beside(ann.players, "Bob", "pencil")
    ann.press("Make Host")
    assert ann.shows("Make Bob the host?")
    ann.press("Make Host")
    bob.until(lambda: bob.button("Room access") and bob.view.you.owner)
    ann.sees("Waiting for Bob")


def test_both_tables_are_there_for_everyone_and_the_host_resets_one_after_asking(table, desktop, room):
    ann, cy = table[0], desktop.open()
    cy.sit_down(room, "Cy")
    cy.press("Totals")
    cy.sees("Nobody has finished a match yet.")
    cy.app.close()
    play_one_round(table, ann_is_right=True)
    ann.press("Totals")
    season = ["1", "5", "1 match · 1 win", "Ann", "2", "−2", "1 match · 0 wins", "Bob"]
    assert table_of(ann, "Season")[:8] == table_of(ann, "Evening")[:8] == season
    late = desktop.open()
    late.sit_down(room, "Di")
    late.press("Totals")
    late.sees("1 match · 1 win")
    ann.press("Reset Totals")
    assert ann.shows("Start a new evening?")
    ann.press("Reset Totals")
    late.sees("Nobody has finished a match yet.")
    assert table_of(late, "Season")[:8] == season


def test_the_host_merges_a_new_phone_into_its_old_self(window, room, connect):
    window.sit_down(room, "Ann")
    old = connect(room).join(room=room.room, name="Bob", key=PHONES["old"])
    set_up(window)
    play_one_round((window, old), ann_is_right=False)
    old.send("leave")
    old.until("bye")
    new = connect(room).join(room=room.room, name="Bob", key=PHONES["new"])
    window.press("Back to Lobby")
    window.click_beside(window.players, "Bob 2", "pencil")
    window.press("Merge")
    window.click_beside(window.page.list, "Bob")
    assert window.shows("Merge Bob 2 into Bob?")
    window.press("Merge")
    assert new.until("you", lambda you: you["player"]["name"] == "Bob")["player"]["total"] == 5


def test_a_table_of_several_pages_comes_whole_and_names_the_server_s_bots_in_chinese(table, monkeypatch):
    monkeypatch.setattr("minepot.client.room.totals.MAX_PAGE", 2)
    ann, _bob = table
    ann.send(*[AddBot()] * 3)
    play_one_round(table, ann_is_right=True)
    ann.press("Totals")
    ann.press("中文")
    ann.sees("随机机器人 5")
    assert len(ann.visit.session.totals.rows("evening")) == 5

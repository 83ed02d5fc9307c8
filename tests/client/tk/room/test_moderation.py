"""The host keeps order, and everyone hears of it."""

import pytest
from attrs import evolve

from minepot.client.language import _, speak
from minepot.client.tk.look import icons
from minepot.client.wording import explain_closed
from minepot.protocol import Closed, events
from minepot.protocol.requests import Configure, SetAccess
from tests.support.window_match import LONG_CLOCKS, start
from tests.support.windows import canvas_texts


def test_a_ban_says_who_shares_the_address_and_keeps_its_target_out(pair, room):
    ann, bob = pair
    ann.click_beside(ann.players, "Bob", "cross")
    ann.sees("1 other player here shares that address, and stays.")
    assert not ann.shows("That address is yours too")  # an owner gets in past a ban
    ann.press("Kick and Ban")
    ann.sees("Ann removed a player.")
    bob.sees("You are out of the room")
    bob.press("Close")
    bob.try_to_join(room, "Rob")
    bob.sees("The host has banned you from this room.")
    ann.press("Room access")
    ann.press("Lift 1 Ban")
    ann.until(lambda: not ann.shows("Lift"))
    bob.press("Join")
    bob.sees("In the room")


def test_a_host_who_owns_nothing_is_warned_of_banning_their_own_address(window, room, connect):
    founder = connect(room).join(room=room.room, name="Ann")
    window.sit_down(room, "Bob")
    connect(room).join(room=room.room, name="Cy")
    founder.send("leave")
    window.until(lambda: window.button("Room access"))
    window.click_beside(window.players, "Cy", "cross")
    window.sees("That address is yours too")


def test_the_server_s_bot_can_be_kicked_but_not_banned(window):
    window.create_room("Ann")
    window.press("Add Bot")
    window.click_beside(window.players, "Random 2", "cross")
    assert window.button("Kick and Ban") is None
    window.press("Erase their name and points")
    window.press("Kick")
    window.sees("Ann removed Random 2.")


def test_a_network_bot_with_the_name_of_the_server_s_keeps_it_and_can_be_banned(desktop, room, connect):
    ann = desktop.open("zh")
    ann.sit_down(room, "Ann")
    bot = connect(room).join(room=room.room, name="Expert 1", bot=True)
    ann.click_beside(ann.players, "Expert 1", "cross")
    ann.press(_("Kick and Ban"))
    assert bot.until("kicked")["banned"]


def test_the_keyboard_stays_with_its_player_as_others_leave(table, room, connect):
    ann, bob = table
    cy, _di = (connect(room).join(room=room.room, name=name) for name in ("Cy", "Di"))
    ann.sees("In the room: 4")
    ann.players.canvas.focus_force()
    ann.keys("Down", "Down")
    bob.send("leave")
    ann.sees("In the room: 3")
    ann.keys("Delete")
    assert ann.shows("Remove Cy?")
    ann.keys("Escape")
    ann.players.canvas.focus_force()
    ann.keys("Home", "Down")
    cy.send("leave")
    ann.sees("In the room: 2")
    ann.keys("Delete")
    assert not ann.app.has_dialog


def test_the_padlock_is_open_while_the_room_is(ann):

    def shows(icon):
        return str(ann.button("Room access")["image"][0]) == str(ann.app.look.icon(icon))

    assert shows(icons.open_lock)
    ann.send(SetAccess(closed=True))
    ann.until(lambda: shows(icons.lock))


@pytest.mark.parametrize(
    ("closed", "words"),
    [
        (Closed("bad_room", "", "no_new_rooms"), "This server has no such room, and opens no new ones."),
        (Closed("banned", "", "by_operator", 1_800_000_000), "from this server. The ban ends at 2027-01-1"),
        (Closed("banned", "", None, 10**30), "You are banned from here."),
    ],
)
def test_a_refusal_keeps_the_server_s_reason(closed, words):
    speak("en")
    assert words in explain_closed(closed)


def test_the_host_closes_the_room_and_changes_its_password(desktop):
    ann, bob = desktop.open(), desktop.open()
    address = ann.create_room("Ann", password="old")
    ann.sees("Password needed")
    ann.press("Room access")
    ann.press("Closed to newcomers")
    ann.fill("password", "new")
    ann.keys("Return")
    ann.sees("Closed to newcomers · Password needed")
    bob.try_to_join(address, "Bob", password="new")
    bob.sees("This room is closed to newcomers.")
    ann.press("Room access")
    ann.press("Closed to newcomers")
    ann.until(lambda: not ann.view.access.closed)
    bob.press("Join")
    bob.sees("Password needed")
    assert bob.button("Room access") is None
    ann.press("Remove Password")
    bob.until(lambda: not bob.shows("Password needed"))


def test_a_guest_by_link_is_nudged_and_keeps_the_scores_when_the_room_closes(desktop):
    ann, bob = desktop.open(), desktop.open()
    link = ann.create_room("Ann").link
    ann.press("Invite")
    assert ann.shows(link)
    ann.press("Copy Link")
    assert ann.app.clipboard_get() == link
    ann.press("Close")
    bob.join(link, "Bob")
    ann.send(Configure(**LONG_CLOCKS))
    start(ann, bob)
    ann.call(ann.view.hidden_cells[0], True)
    bob.sees("Everyone is waiting for you.")
    ann.press("Back")
    ann.press("Close Room")
    bob.sees("The room has been closed.")
    assert {"Ann", "Bob"} <= set(canvas_texts(bob.page.results.list.canvas))
    bob.press("Leave")
    assert bob.button("Join Room")


def test_players_are_told_who_stopped_the_match(pair):
    ann, bob = pair
    start(ann, bob)
    ann.press("Stop Game")
    assert ann.shows("Time to pick")
    ann.press("Stop Game")
    bob.sees("Ann stopped the match.")


def test_a_notice_stays_until_it_is_dismissed(window, room):
    window.sit_down(room, "Ann")
    window.hear(events.Notice("Back at {9}\x1b"))
    assert window.shows("From the server: Back at {9}")
    window.press("Dismiss")
    assert not window.shows("From the server")


def test_a_drain_is_told_until_it_is_called_off_and_no_match_is_promised_meanwhile(window, room):
    window.sit_down(room, "Ann")
    window.press("Start by itself")
    window.sees("A match starts by itself")
    window.hear(events.Notice("in English", "draining"))
    window.press("Dismiss")
    assert window.shows("The server is about to shut down")
    assert not window.shows("A match starts by itself")
    window.hear(events.Notice("in English", "drain_cancelled"))
    assert window.shows("The server is staying up after all.")
    assert window.shows("A match starts by itself")
    assert not window.shows("The server is about to shut down")


@pytest.mark.parametrize(("auto_start", "prompt"), [(0, "Waiting for players"), (2, "starts by itself")])
def test_a_room_without_a_host_has_no_controls(window, room, auto_start, prompt):
    window.sit_down(room, "Ann")
    window.sees("Add Bot")
    window.app.mailbox.deliver = lambda: False  # the server's next roster would bring the host back
    window.hear(events.NewSettings(evolve(window.view.settings, auto_start=auto_start)))
    window.hear(events.You(evolve(window.view.you, owner=None)))
    window.hear(events.Roster(None, 1))
    assert window.shows(prompt)
    assert window.button("Add Bot") is None
    assert window.button("Start Game").instate(["disabled"])


@pytest.mark.parametrize(
    ("by", "banned", "words"),
    [
        (None, False, "You were removed"),
        ("Bob", True, "The host has banned you"),
        (None, True, "The operator has banned you"),
    ],
)
def test_a_player_who_is_put_out_is_told_how(window, room, by, banned, words):
    window.sit_down(room, "Ann")
    window.hear(events.Kicked(window.view.you.id, "Ann", by, banned))
    window.visit.session._set_status(Closed("kicked", ""))
    window.sees(words)

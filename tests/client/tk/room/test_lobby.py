import socket

import pytest
from attrs import evolve

from minepot.client.files.preferences import PreferenceStore
from minepot.engine import Level
from minepot.protocol import Address
from minepot.protocol.client import channel
from minepot.protocol.requests import AddBot, Configure, Ping, Start
from tests.support.window_match import LONG_CLOCKS
from tests.support.windows import canvas_texts


def saved_name():
    return PreferenceStore(pytest.fail).current.name


def rename(window, text):
    window.click_icon(window.players.canvas, "pencil")
    window.fill(window.page.players.name_editor, text)
    window.keys("Return")


def test_each_sees_themself_first_and_only_the_host_has_the_controls(pair):
    ann, bob = pair
    ann.press("Add Bot")
    ann.press("Large")
    bob.sees("Random 3")
    rows = [text for text in canvas_texts(bob.players.canvas) if text != "0"]
    assert rows == ["Bob", "127.0.0.1", "Ann", "Host", "127.0.0.1", "Random 3", "Bot"]
    bob.until(lambda: bob.button("Large").instate(["selected", "disabled"]))
    assert bob.button("Start Game").instate(["disabled"])
    assert bob.button("Add Bot") is None
    assert bob.shows("Waiting for Ann to start the game.")


def test_nobody_has_a_place_in_a_match_in_which_nobody_scored(ann):
    ann.press("Start Game")
    ann.press("Stop Game")
    ann.press("Stop Game")
    ann.sees("Game over")


def test_start_game_needs_two_players(window):
    window.create_room("Ann")
    assert window.button("Start Game").instate(["disabled"])
    window.press("Add Bot")
    window.until(lambda: window.button("Start Game").instate(["!disabled"]))


def test_a_name_is_set_by_the_pencil_and_saved_at_once(pair, desktop):
    ann, bob = pair
    rename(bob, "Robert")
    assert saved_name() == "Robert"
    ann.sees("Robert")
    rename(bob, "Bartholomew the Great")
    ann.sees("Bartholomew the")
    rename(bob, "  ")
    assert bob.shows("at least one visible character")
    bob.app.close()
    later = desktop.open()
    later.press("Create Room")
    assert later.page.form.boxes["name"].get() == "Bartholomew the"


def test_control_a_selects_all_of_a_text_box(window):
    if window.app.tk.call("tk", "windowingsystem") == "aqua":
        pytest.skip("a Mac selects all with Command-A")
    window.press("Create Room")
    box = window.page.form.boxes["name"]
    window.fill(box, "Mistake")
    box.focus_force()
    window.settle()
    box.event_generate("<Control-KeyPress-a>")
    window.keys("B", "o")
    assert box.get() == "Bo"


def test_a_start_discards_unfinished_names(pair):
    ann, bob = pair
    bob.click_icon(bob.players.canvas, "pencil")
    bob.fill(bob.page.players.name_editor, "Done")
    ann.press("Start Game")
    bob.sees("Time to pick")
    assert not bob.page.players.name_editor.winfo_viewable()
    assert not bob.players.canvas.find_withtag("pencil")
    ann.press("Stop Game")
    ann.press("Stop Game")
    bob.press("Back to Lobby")
    assert bob.view.you.name == saved_name() == "Bob"


def test_a_kicked_player_is_told_why(pair):
    ann, bob = pair
    ann.click_beside(ann.players, "Bob", "cross")
    assert ann.shows("Remove Bob?")
    ann.press("Kick")
    bob.sees("The host removed you from the room.")
    bob.press("Close")
    assert bob.button("Join Room")


def test_names_stay_text_and_emoji_are_safe(window, room, connect):
    window.join(room, "[exit] {$x} 100%")
    connect(room).send("join", version=1, room=room.room, name="😀 {name}")
    window.sees(" {name}")
    assert window.shows("[exit] {$x} 100%")


def test_a_refusal_is_shown_in_the_user_s_language(pair):
    _ann, bob = pair
    bob.press("中文")
    bob.send(Start())
    bob.sees("只有房主可以这样做。")


def test_a_failure_says_why_and_keeps_what_was_typed(window):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        window.try_to_join(address, "Ann", room="friday")
        window.sees(f"No server answers at {address}.")
    window.press("中文")
    assert window.shows(f"{address} 上没有服务器")
    typed = {key: box.get() for key, box in window.page.form.boxes.items()}
    assert typed == {"address": address, "name": "Ann", "password": "", "room": "friday"}
    window.press("English")
    window.fill("room", "no good")
    window.press("Join")
    assert window.shows("A room name is 1 to 32")
    window.fill("address", "what?")
    window.press("Join")
    assert window.shows("Type an address such as")


def test_a_new_room_is_locked_listed_and_asks_for_its_password(desktop, room):
    ann, bob = desktop.open(), desktop.open()
    ann.join(evolve(room, room="main"), "Ann", room=room.room.upper(), password="sesame")
    assert ann.view.room == room.room
    bob.press("Join Room")
    bob.fill("address", f" {room.host}：{room.port} ")
    bob.press("List Rooms")
    bob.click_icon(bob.page.rooms.canvas, "lock")
    bob.press("Join")
    bob.sees("A password is needed.")
    assert bob.app.focus_lastfor() is bob.page.form.boxes["password"]
    bob.fill("password", "wrong")
    bob.keys("Return")
    bob.sees("That password is wrong.")
    bob.fill("password", "sesame")
    bob.keys("Return")
    bob.sees("Waiting for Ann")
    bob.press("Back")
    bob.press("Join Room")
    assert bob.button(str(room))
    assert bob.page.form.boxes["address"].get() == str(room)


def test_create_room_takes_another_port_and_shares_every_address(desktop):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        window = desktop.open(listen_port=taken.getsockname()[1])
        address = window.create_room("Ann")
        assert address.port != taken.getsockname()[1]
    assert window.shows(f"Allow port {address.port} in your firewall")
    window.press("Copy address")
    assert window.app.clipboard_get() == f"127.0.0.1:{address.port}"
    others = [Address("192.168.1.20", address.port), Address("fd00::1", address.port)]
    window.visit.hosted.addresses_to_share += others  # shown, never connected to
    window.press("Invite")
    assert canvas_texts(window.page.list.canvas) == [str(each) for each in (address, *others)]
    window.click_icon(window.page.list.canvas, "copy", 2)
    assert window.app.clipboard_get() == f"[fd00::1]:{address.port}"


def test_closing_a_room_that_others_are_in_asks_first(desktop):
    ann, bob = desktop.open(), desktop.open()
    address = ann.create_room("Ann", password="sesame")
    bob.join(address, "Bob", password="sesame")
    ann.sees("Bob")
    ann.app.tk.call(ann.app.protocol("WM_DELETE_WINDOW"))
    ann.press("Cancel")
    ann.sees("Bob")
    ann.app.tk.call(ann.app.protocol("WM_DELETE_WINDOW"))
    ann.press("Close Room")
    assert ann.app.closed
    bob.sees("The room has been closed.")


def test_pings_go_on_while_each_dialog_is_open(desktop, monkeypatch, connect):
    pings, send = [], channel.Channel.send
    monkeypatch.setattr(channel, "PING_INTERVAL_S", 0.02)
    monkeypatch.setattr(channel, "UNANSWERED_PINGS", 1000)
    monkeypatch.setattr(channel.Channel, "send", lambda self, sent: pings.append(sent) or send(self, sent))
    ann = desktop.open()
    address = ann.create_room("Ann")
    ann.send(Configure(**LONG_CLOCKS), AddBot())

    def pings_go_on(title):
        ann.sees(title)
        pings.clear()
        ann.until(lambda: pings.count(Ping()) >= 3)
        ann.keys("Escape")

    for button, title in [
        ("Invite", "Invite players"),
        ("Custom", "Custom board"),
        ("How to play", "Arrows"),
    ]:
        ann.press(button)
        pings_go_on(title)
    ann.click_beside(ann.players, "Random 2", "cross")
    pings_go_on("Remove Random 2?")
    ann.press("Start Game")
    for button, title in [("Stop Game", "Stop the match?"), ("Back", "Leave the match?")]:
        ann.press(button)
        pings_go_on(title)
    connect(address).send("join", version=1, name="Bob")
    ann.sees("Bob")
    ann.press("Back")
    pings_go_on("Close the room?")
    assert ann.visit.session.online


def test_the_refusal_of_a_no_guess_board_goes_when_the_choice_changes(window):
    window.app.preferences.change(level=Level(9, 9, 70), no_guess=True)
    window.press("Open Game")
    assert window.shows("holds at most")
    window.press("Easy")
    assert not window.shows("holds at most")


def test_create_room_serves_one_room_and_a_stranger_can_open_no_other(window, connect):
    stranger = connect(window.create_room("Ann"))
    stranger.send("join", version=1, room="lair")
    assert stranger.until("error")["detail"] == "no_new_rooms"

"""What a host does from the page: pause, break ties, keep the totals, and deal with a person."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import C2, DESKTOP, E1, LAYOUT, start


@pytest.fixture
def hosted(open_tab, room, host):
    """Ann's tab, which hosts a room with a fixed board, and Hal's socket."""
    hal = host(room)
    ann = open_tab(room, DESKTOP).join("Ann")
    hal.send("appoint", player=2)
    return ann, hal


def play(ann, *others, caption="Start Game"):
    """Ann scores 5 on B1, and each of the others makes a call of their own."""
    ann.press(caption)
    for wire, cell in others:
        wire.until("round", lambda round: round["round"] == 1)
        wire.pick(*cell)
    ann.call("B1", mine=True)
    ann.sees_round(2)
    ann.press("Stop Game")
    ann.confirm("Stop Game")
    ann.sees("Ann stopped the match.")


def table(tab):
    return tab.sheet.locator(".people :is(bdi, .score b)")


def test_a_pause_stops_the_clocks_for_everyone_and_still_takes_picks(hosted, open_tab, room):
    ann, hal = hosted
    bob = open_tab(room, prepare=lambda page: page.clock.install()).join("Bob")
    ann.press("Start Game")
    ann.press("Pause")
    bob.sees("Ann paused the match.")
    clocks = bob.page.locator(".dashboard b").all_text_contents()
    bob.page.clock.fast_forward(10_000)
    bob.call("B1", mine=True)
    bob.hears("You called B1 a mine.")
    bob.page.reload()
    bob.sees("Ann paused the match.")
    expect(bob.page.locator(".dashboard b")).to_have_text(clocks)
    expect(bob.button("Resume").or_(bob.button("Pause"))).to_have_count(0)
    hal.synced()
    hal.pick(*C2)
    ann.call("E1", mine=True)
    ann.hears("You called E1 a mine.")
    ann.press("Resume")
    bob.is_told("Right: B1 was yours alone, +5")
    expect(bob.page.get_by_text("paused")).to_have_count(0)


def test_the_results_say_when_time_decided(hosted):
    ann, hal = hosted
    ann.flip("Time breaks ties")
    play(ann, (hal, E1))
    ann.sees("Time decided between equal scores.")
    for player in hal.until("standings")["players"]:
        expect(ann.row(player["name"])).to_contain_text(f"{player['time_ms'] / 1000:g} s")
    ann.press("Back to Lobby")
    ann.flip("Time breaks ties")
    play(ann, (hal, E1))
    ann.sees("You share first place")
    expect(ann.page.get_by_text("Time decided")).to_have_count(0)


def test_both_tables_count_whoever_left_and_a_reset_is_asked_first(hosted, connect, room):
    ann, hal = hosted
    eve = connect(room).join(name="Eve", room=room.room, key="e" * 22)
    play(ann, (hal, C2), (eve, E1))
    eve.send("leave")
    eve.until("bye")
    play(ann, (hal, C2), caption="Rematch")
    ann.press("Totals")
    expect(table(ann)).to_have_text(["Ann", "10", "Eve", "5", "Hal", "−4"])
    expect(ann.sheet.get_by_role("listitem").first).to_contain_text("2 matches · 2 wins")
    with ann.page.expect_download() as download:
        ann.confirm("Save Scores")
    rows = download.value.path().read_text("utf-8").splitlines()[1:]
    assert rows == ['"Ann",1,5,10,0,2,2', '"Hal",2,-2,-4,0,2,0', '"Eve",,,5,0,1,1']
    ann.press("Reset Totals")
    ann.sees("Start a new evening?")
    ann.press("Reset Totals")
    ann.press("Totals")
    ann.sees("Nobody has finished a match yet.")
    ann.press("Season")
    expect(table(ann)).to_have_text(["Ann", "10", "Eve", "5", "Hal", "−4"])


def test_a_regular_with_a_new_phone_is_merged(hosted, connect, open_tab, room):
    ann, hal = hosted
    old = connect(room).join(name="Eve", room=room.room, key="e" * 22)
    play(ann, (hal, C2), (old, E1))
    old.send("leave")
    eve = open_tab(room)
    eve.try_to_join("Eve")
    expect(eve.button("Last Results")).to_be_visible()  # her first screen is the lobby
    ann.press("Back to Lobby")
    ann.press("Manage Eve 2")
    ann.press("Merge")
    expect(ann.page.get_by_label("Their old name")).to_have_value("Eve")
    ann.confirm("Merge")
    eve.press("Totals")
    expect(eve.sheet.locator("[aria-current] :is(bdi, .score b)")).to_have_text(["Eve", "5"])


def test_a_rude_name_is_changed_or_erased_even_after_a_kick(hosted, guests):
    ann, hal = hosted
    rude, ruder = guests("Rude", "Ruder")
    play(ann, (hal, C2), (rude, E1), (ruder, E1))
    ann.press("Back to Lobby")
    ann.press("Manage Hal")
    ann.sheet.get_by_label("Nickname").fill("Hank")
    ann.confirm("Rename")
    ann.press("Kick Rude")
    ann.confirm("Kick")
    ann.is_told("Ann removed a player.")
    expect(ann.page.get_by_role("list", name="Players")).to_be_focused()
    ann.press("Ban or erase Erased player")
    ann.confirm("Ban")
    assert hal.until("kicked", lambda kicked: kicked["banned"])["name"] == "(erased)"
    ann.press("Last Results")
    expect(ann.page.locator(".people bdi")).to_have_text(["Ann", "Ruder", "Hank"])
    ann.press("Back to Lobby")
    ann.press("Kick Ruder")
    ann.press("Cancel")
    expect(ann.button("Kick Ruder")).to_be_focused()
    ann.press("Kick Ruder")
    ann.flip("Erase their name and points")
    ann.confirm("Kick")
    ann.press("Totals")
    expect(table(ann)).to_have_text(["Ann", "5", "Ruder", "3", "Hank", "−2"])
    ann.press("Close")
    ann.press("Ban or erase Ruder")
    ann.confirm("Ban")
    assert hal.until("kicked", lambda kicked: kicked["banned"])["erased"]
    ann.press("Totals")
    expect(table(ann)).to_have_text(["Ann", "5", "Hank", "−2"])


def test_the_kick_sheet_does_not_count_a_screen_as_a_player(open_tab, room, connect):
    ann = open_tab(room).join("Ann")
    connect(room, "127.0.0.2").join(name="Bob", room=room.room)
    for presenter in (False, True):
        connect(room, "127.0.0.2").join(room=room.room, spectator=True, progress=True, presenter=presenter)
    ann.press("Kick Bob")
    ann.sees("Nobody else here shares that address.")


def test_a_stand_in_is_shown_only_what_they_may_do_until_they_are_appointed(open_tab, room, connect):
    owner = connect(room).join(name="Olga", room=room.room, key="o" * 22)
    owner.send("configure", layout=LAYOUT)
    ann = open_tab(room).join("Ann")
    bob = connect(room).join(name="Bob", room=room.room, key="b" * 22)
    ann.sees("A right call wins the pot")
    expect(ann.page.get_by_role("switch")).to_have_count(0)
    owner.close()
    expect(ann.row("Ann")).to_contain_text("Stands in")
    expect(ann.button("Room access").or_(ann.button("Kick Olga"))).to_have_count(0)
    for opener, offered in {
        "Kick Bob": ["Cancel", "Kick"],
        "Manage Bob": ["Rename"],
        "Totals": ["Evening", "Season", "Save Scores"],
    }.items():
        ann.press(opener)
        expect(ann.sheet.locator("button:not(.tool)")).to_have_text(offered)
        ann.press("Close")
    connect(room).join(room=room.room, key="o" * 22).send("appoint", player=2)
    ann.press("Manage Bob")
    ann.press("Make Host")
    ann.sees("own this room in your place")
    ann.press("Make Host")
    ann.hears("Waiting for Bob")
    start(bob, ann)


def test_ownership_is_not_promised_to_a_player_without_a_key(open_tab, room, connect):
    ann = open_tab(room).join("Ann")
    hal = connect(room).join(name="Hal", room=room.room)
    ann.press("Manage Hal")
    expect(ann.sheet.locator("button:not(.tool)")).to_have_text(["Rename", "Make Host"])
    ann.press("Make Host")
    ann.sees("You stay the owner")
    ann.press("Make Host")
    hal.until("roster", lambda roster: roster["host"] == hal.view.you.id)
    expect(ann.button("Room access")).to_be_visible()

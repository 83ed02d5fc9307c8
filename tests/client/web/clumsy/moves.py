"""What the clumsy guest, its rival and its network do. A move returns whether it fitted the screen."""

from contextlib import suppress

from playwright.sync_api import Error as BrowserError

from tests.client.web.clumsy.guest import SIDE, SLIP_MS
from tests.support.sockets import wait_until

HARMLESS = ["Players", "How to play", "Last round", "Private note", "Zoom in", "Zoom out", "I Am Back"]
HARMLESS += ["Close", "Cancel", "Your rounds", "Leaderboard", "Back to Lobby", "Last Results", "Custom"]


# Playing


def start(guest):
    guest.means_to_start = True
    pressed = guest.press("Start Game", "Rematch")
    guest.means_to_start = False
    return pressed


def choose(guest):
    """Taps a hidden cell off centre, most often the chosen one or its neighbour."""
    before = guest.seen
    if before.screen != "match" or not before.cells:
        return False
    names = sorted(before.cells)
    if (last := before.cells.get(before.chosen)) and guest.random.random() < 0.8:
        names = [name for name in names if _distance(before.cells[name], last) < 1.2 * last["width"]]
    name = guest.random.choice(names)
    after = guest.tap(before.cells[name])
    stood_still = (after.round, after.cells.get(name)) == (before.round, before.cells[name])
    can_call = before.online and "Private note" in after.buttons and "Mine" in after.buttons
    if stood_still and can_call and after.clicks > before.clicks:
        guest.counts["taps checked"] += 1
        assert after.chosen == name, f"a tap on {name} chose {after.chosen}"
    return True


def _distance(one, other):
    return abs(one["x"] - other["x"]) + abs(one["y"] - other["y"])


def call(guest):
    if "Mine" not in guest.seen.buttons and not (choose(guest) and "Mine" in guest.look().buttons):
        return False
    return guest.press(guest.aim_at_call())


def call_late(guest):
    """Aims at a call button, and lands only when the round, or the match, is over."""
    if not (guest.relay.is_sound and choose(guest) and "Mine" in guest.look().buttons):
        return False
    round, box = guest.seen.round, guest.seen.buttons[guest.aim_at_call()]
    wait_until(lambda: guest.look(0).round != round)
    guest.counts["taps after the match"] += guest.look(SLIP_MS).screen == "results"
    if guest.random.random() < 0.2:
        guest.page.keyboard.press("Space")
    else:
        guest.tap(box)
    return True


def rival_calls(guest):
    view = guest.hal.view  # as of the last check, so Hal can be late too
    if view.can_pick:
        hidden = [(row, col) for row in range(SIDE) for col in range(SIDE) if view.is_hidden(row, col)]
        guest.hal.pick(*guest.random.choice(hidden), mine=guest.random.random() < 0.4)
    return view.can_pick


# Looking around


def fiddle(guest):
    return guest.press(*HARMLESS)


def add_up_rounds(guest):
    return guest.press("Your rounds")


def open_review(guest):
    if not guest.press("Review"):
        return False
    guest.check()
    guest.look()
    return True


def close_review(guest):
    return guest.seen.screen == "review" and guest.press("Back")


def nearly_leave(guest):
    """A player in a match, and a host, are asked first."""
    has_stake = {"Private note", "Start Game", "Rematch"} & guest.seen.buttons.keys()
    return has_stake and not guest.seen.sheet and guest.press("Leave")


def tap_behind_dialog(guest):
    if guest.seen.screen != "lobby" or not (guest.seen.sheet or guest.press("How to play")):
        return False
    if guest.look().sheet and guest.seen.screen == "lobby":
        guest.tap(guest.seen.bar[-1])
    return True


# The browser


def go_back(guest):
    """Back closes a sheet or the review. With neither open it leaves the page, and the guest comes again."""
    if not guest.relay.is_sound:
        return False
    seen, match = guest.seen, guest.truth().match
    in_match, was_open = seen.screen == "match", seen.sheet or seen.screen == "review"
    _travel(guest, -1)
    wait_until(lambda: _is_blank(guest) or (was_open and _is_closed(guest)))
    if _is_blank(guest):
        view = guest.truth()
        closed_by_itself = (view.match, view.phase != "lobby") != (match, in_match)
        assert not was_open or closed_by_itself, "Back left the page, and not the sheet"
        guest.page.wait_for_load_state()
        _travel(guest, 1)
        guest.page.wait_for_url(lambda url: url != "about:blank")
    return True


def _travel(guest, entries):
    with suppress(BrowserError):  # the page may be gone before it answers
        guest.page.evaluate(f"history.go({entries})")


def _is_blank(guest):
    guest.page.wait_for_timeout(0)  # Playwright learns of a new address only while it is being called
    return guest.page.url == "about:blank"


def _is_closed(guest):
    with suppress(BrowserError):
        return not guest.look(0).sheet and guest.seen.screen != "review" and not _is_blank(guest)


def reload(guest):
    if not guest.relay.is_sound:
        return False
    try:
        guest.page.reload()
    except BrowserError:  # a sheet that closes steps back in the history, which cancels a reload
        guest.page.reload()
    return True


def scan_again(guest):
    if guest.relay.is_sound:
        guest.page.close()
        guest.open_tab()
    return guest.relay.is_sound


# The network and the server


def change_delay(guest):
    guest.relay.delay_s = guest.random.choice([0, 0, 0, 0.02, 0.1])
    return True


def break_link(guest):
    if not guest.relay.is_sound:
        return False
    guest.random.choice([guest.relay.cut, guest.relay.go_silent])()
    return True


def mend_link(guest):
    if guest.relay.is_sound:
        return False
    guest.relay.mend()
    guest.page.evaluate("witness.markSocketDead()")
    return True


def call_into_silence(guest):
    """A call that the server never got must be offered again, if there is still time."""
    if not (guest.relay.is_sound and choose(guest) and "Mine" in guest.look().buttons):
        return False
    guest.relay.go_silent()
    round, cell = guest.seen.round, guest.seen.chosen
    guest.press(guest.aim_at_call())
    was_sent = f"Sending your call on {cell}" in guest.seen.status
    mend_link(guest)
    guest.check()
    if was_sent and guest.seen.round == round:
        guest.counts["lost calls"] += 1
        assert f"{cell} was lost" in guest.seen.status, f"a lost call got only {guest.seen.status!r}"
    return True


def miss_the_reveal(guest):
    if not (guest.relay.is_sound and call(guest)):
        return False
    guest.check()
    guest.relay.cut()
    round = guest.seen.round
    guest.truth()
    rival_calls(guest)
    wait_until(lambda: guest.truth().phase == "lobby" or guest.hal.view.round != round)
    return mend_link(guest)


def restart(guest):
    guest.stop_server()
    guest.start_server()
    return True


MOVES = {
    start: 12,
    choose: 40,
    call: 25,
    call_late: 3,
    rival_calls: 25,
    fiddle: 25,
    add_up_rounds: 15,
    open_review: 8,
    close_review: 20,
    nearly_leave: 3,
    tap_behind_dialog: 8,
    go_back: 3,
    reload: 2,
    scan_again: 1,
    change_delay: 2,
    break_link: 2,
    mend_link: 25,
    call_into_silence: 2,
    miss_the_reveal: 2,
    restart: 0.4,
}

"""Two windows in a match on a known board."""

from minepot.protocol.requests import Configure

LAYOUT = ("o...*", ".....", "*..**")
MINE, SAFE = (0, 4), (1, 4)


def seat_two(desktop, room, bob_via=None, **settings):
    ann, bob = desktop.open(), desktop.open()
    ann.sit_down(room, "Ann")
    bob.sit_down(bob_via or room, "Bob")
    ann.visit.session.send(Configure(layout=LAYOUT, **{"hold_ms": 0} | settings))
    return ann, bob


def start(host, *others):
    host.press("Start Game")
    for window in (host, *others):
        window.sees("Time to pick")

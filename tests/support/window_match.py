"""These helpers seat Ann and Bob for a match on a known board, whose clocks outlast any test."""

from minepot.protocol.requests import Configure, Start, Stop

LAYOUT = ("o...*", ".....", "*..**")
MINE, SAFE = (0, 4), (1, 4)
LONG_CLOCKS = {"round_ms": 600_000, "match_ms": 3_600_000}


def set_up(host, **settings):
    host.send(Configure(**{"layout": LAYOUT, "hold_ms": 0} | LONG_CLOCKS | settings))
    host.until(lambda: host.view.settings.fixed)


def start(host, *others):
    host.press("Start Game")
    for window in (host, *others):
        window.sees("Time to pick")


def call_by_wire(wire, cell, mine):
    wire.synced()
    wire.pick(*cell, mine)
    wire.until("picked")


def play_one_round(table, *, ann_is_right):
    """One of the two wins 5 points and the other loses 2. Then the match is stopped."""
    ann, bob = table
    ann.send(Start())
    ann.sees("Time to pick")
    ann.call(MINE if ann_is_right else SAFE, True)
    call_by_wire(bob, SAFE if ann_is_right else MINE, True)
    ann.sees("Right" if ann_is_right else "Wrong")
    ann.send(Stop())
    ann.sees("Back to Lobby")
    return ann

"""What the tests of the big screen share."""

from tests.support.sockets import PATIENCE_S

PROJECTOR = {"viewport": {"width": 1920, "height": 1080}}
SMALL_PROJECTOR = {"viewport": {"width": 1024, "height": 768}}


def begin(players):
    players[0].send("start")
    for player in players:
        player.until("round")


def play(players, *calls):
    for player, (cell, mine) in zip(players, calls, strict=True):
        player.pick(*cell, mine)
    for player in players:
        player.until("reveal")
        player.synced()


def leaders(screen):
    return screen.page.locator(".leaders bdi").evaluate_all(
        """names => names.sort((a, b) => a.getBoundingClientRect().y - b.getBoundingClientRect().y)
            .map((name) => name.textContent)"""
    )


def hold_endings(screen):
    """From here an ending stays at each step until Skip is pressed."""
    screen.page.evaluate("() => { const now = performance.now(); performance.now = () => now }")


def stop_clock(screen):
    """From here the page's clock, which must be installed, moves only when it is told to."""
    screen.page.clock.pause_at(screen.page.evaluate("Date.now() / 1000") + PATIENCE_S)

"""The page and the big screen in WebKit, as on an iPhone or a Mac."""

import pytest
from PIL import ImageColor

from tests.support.sockets import wait_until
from tests.support.webkit import open_webkit

pytestmark = pytest.mark.long

# Each round has Ann's cell, her call and Hal's. Her second is a blunder, as B1 has explained the 1 at A1.
ROUNDS = [("B1", True, (0, 3)), ("A2", True, (0, 4)), ("B2", False, (0, 2))]


def party_link(room):
    """Like a link to a home network, it is no secure context, though it is loopback."""
    return f"http://[::ffff:127.0.0.1]:{room.port}/{room.room}"


def width_of_colour(picture, colour):
    pixels, wanted = picture.convert("RGB").load(), ImageColor.getrgb(colour)
    return sum(any(pixels[x, y] == wanted for y in range(picture.height)) for x in range(picture.width))


def test_a_guest_plays_a_match_and_opens_its_review(room, host):
    hal = host(room)
    with open_webkit(450, 860) as ann:
        ann.open(party_link(room))
        assert ann.run("return isSecureContext") is False
        ann.fill("name", "Ann")
        ann.press("Join")
        ann.sees("In the room: 2")
        hal.send("start")
        hal.until("round")
        for number, (cell, mine, hals_cell) in enumerate(ROUNDS, 1):
            ann.sees(f"Round\n{number}")
            ann.call(cell, mine)
            hal.pick(*hals_cell)
            hal.until("round")
        hal.send("stop")
        assert {each["name"]: each["score"] for each in hal.until("standings")["players"]} == {
            "Ann": 8,
            "Hal": 1,
        }
        ann.sees("You win!")
        ann.press("Review")
        ann.sees("Ann scored 8 of a possible 15.")
        # The blunder is a dot of 6 px. WebKit would draw a line of no length as a band across the chart.
        red = ann.run("return getComputedStyle(document.querySelector('.dots.bad')).color")
        assert wait_until(lambda: width_of_colour(ann.picture(".chart"), red)) <= 6
        ann.press("Next round")
        ann.sees("Round 2\nCells")
        assert ann.run("return faults") == []


def test_a_presenter_runs_a_match_to_its_podium(room, connect):
    with open_webkit(1280, 760) as screen:
        screen.open(f"{party_link(room)}?screen=host")
        screen.sees("0 players")
        ann, bob = (connect(room).join(name=name, room=room.room) for name in ("Ann", "Bob"))
        screen.press("Start Game")
        ann.until("round")
        row, col = next((row, line.index(".")) for row, line in enumerate(ann.view.board) if "." in line)
        ann.pick(row, col)
        screen.sees("1 of 2 have picked")
        bob.synced()
        bob.pick(row, col, mine=False)
        bob.until("reveal")
        screen.run("const now = performance.now(); performance.now = () => now")  # the ending waits for Skip
        for name, place in (("Players", "nav"), ("Stop Game", ".sheet"), ("Stop Game", ".buttons")):
            screen.press(name, f"{place} button")
        screen.press("Skip")
        screen.sees("5 points")
        assert screen.run("return faults") == []

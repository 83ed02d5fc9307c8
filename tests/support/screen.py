"""What the tests of the big screen share."""

PROJECTOR = {"viewport": {"width": 1920, "height": 1080}}
SMALL_PROJECTOR = {"viewport": {"width": 1024, "height": 768}}

# B1 and E1 are mines, and the others are safe.
B1, C1, D1, E1, A2, B2 = (0, 1), (0, 2), (0, 3), (0, 4), (1, 0), (1, 1)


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
    rows = screen.page.locator(".leaders bdi").all()
    return [row.text_content() for row in sorted(rows, key=lambda row: row.bounding_box()["y"])]

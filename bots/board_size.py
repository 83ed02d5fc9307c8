"""A board suits only so many players."""

from minepot.protocol.settings import MIN_PLAYERS, SIZES

CELLS_A_SEAT = 10  # with fewer, the board is gone in a few rounds, and luck decides


def cells_of(size: str) -> int:
    return SIZES[size]["rows"] * SIZES[size]["cols"]


def seats_that_suit(cells: int) -> int:
    return max(cells // CELLS_A_SEAT, MIN_PLAYERS)


def crowding_warning(cells: int, seats: int) -> str | None:
    if seats <= seats_that_suit(cells):
        return None
    return (
        f"a board of {cells:,} cells is too small for {seats:,} seats, so luck counts for much: "
        f"allow {CELLS_A_SEAT} cells a seat"
    )

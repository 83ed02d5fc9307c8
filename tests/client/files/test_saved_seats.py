import os

import pytest

from minepot.client.files.saved_seats import SavedSeat, SeatClaim, take_abandoned_seat
from minepot.protocol import Address

SEAT = SavedSeat(Address(room="friday", tls=True), "Ann", False, "secret")


@pytest.fixture
def claim():
    claim = SeatClaim()
    claim.save(SEAT)
    return claim


def test_a_seat_goes_to_one_window_at_a_time(claim):
    assert take_abandoned_seat() is None
    claim.release()
    assert take_abandoned_seat(Address()) is None
    next_claim, seat = take_abandoned_seat(SEAT.address)
    assert seat == SEAT
    assert take_abandoned_seat() is None
    next_claim.forget()
    assert take_abandoned_seat() is None


@pytest.mark.parametrize("spoil", [lambda path: os.utime(path, (0, 0)), lambda path: path.write_text("{")])
def test_an_old_or_damaged_seat_is_cleared_away(claim, private_home, spoil):
    claim.release()
    spoil(next(private_home.glob("seats/*.json")))
    assert take_abandoned_seat() is None
    assert not list(private_home.glob("seats/*"))

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minepot.harness.load.plan import CannotRun, Churn, default_processes
from minepot.protocol import Address
from minepot.protocol.names import clean_room_name
from tests.support.load import plan


@given(st.integers(1, 40), st.integers(2, 40), st.integers(1, 12))
def test_workers_share_every_seat_evenly(rooms, players, processes):
    seats_by_worker = plan(rooms=rooms, players=players, processes=processes).seats_by_worker()
    assert [seat for share in seats_by_worker for seat in share] == list(range(rooms * players))
    assert 1 <= min(map(len, seats_by_worker)) >= max(map(len, seats_by_worker)) - 1


def test_two_tests_of_one_server_use_different_rooms():
    assert plan().address_of(0).room != plan().address_of(0).room


def test_a_named_room_is_used_as_it_is_or_as_a_prefix():
    address = Address(room="x" * 32)
    assert plan(address=address, rooms=1).address_of(3) == address
    last = plan(address=address, rooms=500_000, players=2).address_of(999_999).room
    assert clean_room_name(last) == "x" * 24 + "-500000"


def test_readings_fall_on_the_end_of_the_ramp_and_of_the_test():
    assert plan(ramp_ms=1_500, duration_ms=2_000).reading_times_s() == [0.75, 1.5, 2.5, 3.5]
    assert plan(ramp_ms=0, duration_ms=200).reading_times_s() == [0.2]


@pytest.mark.parametrize(("text", "per_second"), [("5", 5), (" .5 ", 0.5), ("2%", 4), ("2.5 %", 5), ("0", 0)])
def test_churn_is_players_or_a_percentage(text, per_second):
    assert Churn.parse(text).per_second(200) == per_second


@pytest.mark.parametrize("text", ["", "-1", "nan", "inf", "5/s"])
def test_other_churn_is_refused(text):
    with pytest.raises(ValueError, match="players a second"):
        Churn.parse(text)


def test_the_open_file_limit_is_named_or_worked_around():
    with pytest.raises(CannotRun, match=r"limit of 1,024.*--processes"):
        plan(rooms=500).check_open_files(1_024)
    with pytest.raises(CannotRun, match=r"A server for 2,000 bots.*limit of 1,024"):
        plan(rooms=500, address=None, processes=4).check_open_files(1_024)
    processes = default_processes(2_000, spare_cores=1, open_files=1_024)
    assert processes == 3
    plan(rooms=500, processes=processes).check_open_files(1_024)

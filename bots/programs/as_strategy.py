"""A program can play wherever a strategy can: on a live server, in the arena, or at a `Table`."""

import atexit
import sys
from random import Random

from minepot.protocol.view import RoomView

from ..failures import BadMove
from ..strategy import Move, Odds, Strategy, uses_odds
from .launch import Launch
from .program import CannotStart, Program, ProgramLimits

MOST_SEATS = 100


def program_strategy(launch: Launch, limits: ProgramLimits) -> Strategy:
    """Start the program, to learn whether it wants odds, or raise ValueError with the cause."""
    seats: dict[str, _Seat] = {}  # each has a process, since a program may remember what it has seen

    def new_program() -> Program:
        program = Program(launch, limits, _pass_on)
        atexit.register(program.stop)  # its process ends with ours
        return program

    def play(view: RoomView, rng: Random, odds: Odds | None = None) -> Move:
        assert view.you
        name = view.you.name
        if name not in seats:
            if len(seats) >= MOST_SEATS:
                raise BadMove(f"a program plays at most {MOST_SEATS} seats, as each is a process")
            seats[name] = _Seat(new_program() if seats else first)
        return seats[name].move(view, rng, odds)

    first = new_program()
    try:
        first.start()
    except CannotStart as error:
        raise ValueError(str(error)) from None
    return uses_odds(play) if first.wants_odds else play


class _Seat:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._match = 0
        self._last_turn = (0, 0)

    def move(self, view: RoomView, rng: Random, odds: Odds | None) -> Move:
        # A program knows a new board by its number, and in the arena every match is a room's first.
        last_match, last_round = self._last_turn
        if view.match != last_match or view.round <= last_round:
            self._match = max(self._match + 1, view.match)
        self._last_turn = view.match, view.round
        return self._program.move(view, rng, odds, self._match)


def _pass_on(output: bytes) -> None:
    sys.stderr.write(output.decode(errors="replace"))

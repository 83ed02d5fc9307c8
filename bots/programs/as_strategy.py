"""Lets a program play wherever a strategy can: on a live server, in the arena, at a `Table`."""

import atexit
import sys
from pathlib import Path
from random import Random

from minepot.protocol.view import RoomView

from ..failures import BadMove
from ..strategy import Move, Odds, Strategy, uses_odds
from .launch import Launch, launch_for
from .program import Allowance, CannotStart, Program

MOST_SEATS = 100


def program_strategy(manifest: Path, allowance: Allowance) -> Strategy:
    """Starts the program, to learn whether it wants odds. Raises ValueError with the cause."""
    seats = _Seats(launch_for(manifest), allowance)
    return uses_odds(seats.play) if seats.wants_odds else seats.play


class _Seats:
    """A process for each seat, since a program may remember what it has seen. They end with this one."""

    def __init__(self, launch: Launch, allowance: Allowance) -> None:
        self._launch = launch
        self._allowance = allowance
        self._by_name: dict[str, Program] = {}
        self._first = self._new_program()
        try:
            self._first.start()
        except CannotStart as error:
            raise ValueError(str(error)) from None
        self.wants_odds = self._first.wants_odds

    def play(self, view: RoomView, rng: Random, odds: Odds | None = None) -> Move:
        assert view.you
        name = view.you.name
        if name not in self._by_name:
            if len(self._by_name) >= MOST_SEATS:
                raise BadMove(f"a program plays at most {MOST_SEATS} seats, as each is a process")
            self._by_name[name] = self._new_program() if self._by_name else self._first
        return self._by_name[name].move(view, rng, odds, view.match)

    def _new_program(self) -> Program:
        program = Program(self._launch, self._allowance, _pass_on)
        atexit.register(program.stop)
        return program


def _pass_on(output: bytes) -> None:
    sys.stderr.write(output.decode(errors="replace"))

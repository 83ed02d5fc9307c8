"""A `Contestant` is an entry while the contest runs: its program, its faults, and whether it still plays.

It gets its copy in `prepare`, and plays from `start` until it sits out or is stopped. A fault costs it the
round. It sits out for good if it cannot start, or keeps failing. Its moves may come from any thread, but only
one at a time.
"""

from collections import deque
from collections.abc import Callable
from functools import partial
from random import Random

from minepot.bots.entries.confinement import Confinement
from minepot.bots.entries.copies import PrivateCopy
from minepot.bots.failures import BadMove, board_note
from minepot.bots.programs.program import CannotStart, Program, ProgramLimits
from minepot.bots.strategy import Move, Odds, Strategy, uses_odds
from minepot.protocol.names import printable
from minepot.protocol.view import RoomView

from ..bot_match import PlayedMatch, SeatResult
from .entries import Entry
from .entry_files import EntryFiles, Fault

# An entry sits out at either of these. Each fault can cost everybody a second, and a restart.
FAULTS_IN_A_ROW = 10
RECENT_FAULTS, RECENT_TURNS = 20, 40


class Contestant:
    def __init__(
        self,
        entry: Entry,
        nickname: str,
        limits: ProgramLimits,
        files: EntryFiles,
        warn: Callable[[str], object],
        confinement: Confinement | None = None,
    ) -> None:
        self.name = entry.name
        self.nickname = nickname
        self.yardstick = entry.yardstick
        self.results: list[SeatResult] = []
        self.faults = 0
        self.sat_out: str | None = None  # why
        self.program: Program | None = None  # None if the entry has nothing to run
        self.copy = PrivateCopy(entry.source, confinement)
        self._limits = limits
        self.files = files
        self._warn = warn
        self._recent_faults: deque[bool] = deque(maxlen=RECENT_TURNS)
        self._stopped = False

    def prepare(self) -> None:
        try:
            self.program = Program(self.copy.prepare(), self._limits, self.files.add_output)
        except ValueError as fault:
            self._cannot_load(fault)

    def start(self) -> None:
        self.files.mark_output("at the start")
        try:
            if self.program and not self._stopped:
                self.program.start()
        except CannotStart as fault:
            self._cannot_load(fault)

    def stop(self) -> None:
        self._stopped = True
        if self.program:
            self.program.stop()
        self.copy.remove()

    def strategy(self, match: int) -> Strategy:
        assert self.program
        play = partial(self.move, match)
        return uses_odds(play) if self.program.wants_odds else play

    def add_result(self, match: PlayedMatch, seat: SeatResult) -> None:
        self.results.append(seat)
        self.files.add_match(match, seat)

    def move(self, match: int, view: RoomView, rng: Random, odds: Odds | None = None) -> Move:
        """Return its move, or count a fault and raise `BadMove`."""
        if self._stopped:
            raise BadMove("it plays no more")
        assert self.program
        when = f"match {match}, round {view.round}"
        self.files.mark_output(when)
        try:
            move = self.program.move(view, rng, odds if self.program.wants_odds else None, match)
        except BadMove as fault:
            if self._stopped:  # the contest was interrupted, which is no fault of the entry's
                raise
            self._count_fault(when, fault, board_note(view))
            if isinstance(fault, CannotStart):
                self._sit_out(f"it did not start again: {fault}")
            elif self._keeps_failing():
                self._sit_out(f"it kept failing: {fault}")
            raise
        self._recent_faults.append(False)
        return move

    def _cannot_load(self, fault: Exception) -> None:
        if not self._stopped:
            self._count_fault("at the start", fault)
            self._sit_out(f"it cannot load: {fault}")

    def _count_fault(self, when: str, fault: Exception, board: str = "") -> None:
        line = printable(f"{when}: {fault}")
        details = f"{fault.details if isinstance(fault, BadMove) else ''}\n{board}".strip()
        self.faults += 1
        self._recent_faults.append(True)
        self.files.add_fault(Fault(line, "\n".join(map(printable, details.expandtabs(4).splitlines()))))

    def _keeps_failing(self) -> bool:
        latest = list(self._recent_faults)[-FAULTS_IN_A_ROW:]
        return latest.count(True) == FAULTS_IN_A_ROW or self._recent_faults.count(True) >= RECENT_FAULTS

    def _sit_out(self, why: str) -> None:
        self.sat_out = printable(why)
        self.stop()
        self.files.add_fault_line(f"It sits out, as {self.sat_out}")
        self._warn(f"{self.name} sits out, as {self.sat_out}")

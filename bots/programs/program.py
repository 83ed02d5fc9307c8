"""A `Program` plays turns, and replaces its process whenever that is lost."""

import os
from collections.abc import Callable
from random import Random

import orjson
from attrs import frozen

from minepot.protocol.view import RoomView

from ..chooser import checked_move
from ..entries.launcher import EXEC_FAILED
from ..failures import BadMove
from ..strategy import Move, Odds
from .answers import Message
from .launch import Launch, line_end_advice, why_it_cannot_run
from .process import Process, ProcessLost
from .turns import SEED_BITS, encode_turn

_LONGEST_ERROR = 400
LONGEST_DETAILS = 4_000


@frozen(kw_only=True)
class ProgramLimits:
    move_ms: int = 1_000
    start_ms: int = 10_000
    memory_mb: int = 512


class CannotStart(BadMove):
    """The program did not get as far as saying that it is ready."""


class Program:
    """Call `stop` at the end. `on_output` gets all that it prints besides its answers, on other threads."""

    def __init__(self, launch: Launch, limits: ProgramLimits, on_output: Callable[[bytes], object]) -> None:
        self.wants_odds = False  # known once it has started
        self.moves = 0
        self.thinking_s = self.slowest_s = 0.0  # replacing a process is no part of a move
        self._launch = launch
        self._limits = limits
        self._on_output = on_output
        self._process: Process | None = None
        self._line_ends = line_end_advice(launch)  # before the program can change its files

    def start(self) -> None:
        """Wait until it is ready, unless it is already, or raise `CannotStart`."""
        if self._process:
            return
        try:
            self._process = Process(self._launch, self._limits.memory_mb, self._pass_on)
            ready = self._process.answer(self._limits.start_ms / 1000, self._launch.if_not_ready)
            if isinstance(number := ready.get(EXEC_FAILED), int) and 0 < number < 256:
                raise OSError(number, os.strerror(number))
            _raise_own_error(ready)
            self.wants_odds = ready.get("odds") is True
            return
        except (OSError, ValueError) as error:
            cause, details = self._line_ends or why_it_cannot_run(self._launch, error), ""
        except BadMove as fault:
            cause, details = ". ".join(filter(None, [str(fault), self._line_ends])), fault.details
        self.stop()
        raise CannotStart(self._launch.explain(cause), self._launch.as_handed_in(details))

    def move(self, view: RoomView, rng: Random, odds: Odds | None, match: int) -> Move:
        """Return its move, or raise `BadMove` for a late, wrong or missing answer."""
        self.start()
        try:
            return self._move(view, rng, odds, match)
        except BadMove as fault:
            if isinstance(fault, ProcessLost):
                self.stop()  # a late answer would be taken for that of the next turn
            raise BadMove(
                self._launch.explain(str(fault)), self._launch.as_handed_in(fault.details)
            ) from None

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.stop()

    def _pass_on(self, output: bytes) -> None:
        text = self._launch.as_handed_in(output.decode(errors="surrogateescape"))
        self._on_output(text.encode(errors="surrogateescape"))

    def _move(self, view: RoomView, rng: Random, odds: Odds | None, match: int) -> Move:
        process, move_ms = self._process, self._limits.move_ms
        assert process
        turn = encode_turn(view, odds, match=match, seed=rng.getrandbits(SEED_BITS), move_ms=move_ms)
        try:
            answer = process.ask(turn, move_ms / 1000)
        finally:
            took_s = process.thinking_s()
            self.moves += 1
            self.thinking_s += took_s
            self.slowest_s = max(self.slowest_s, took_s)
        _raise_own_error(answer)
        move = answer.get("row"), answer.get("col"), answer.get("mine")
        if tuple(map(type, move)) != (int, int, bool):
            example = '{"row": 3, "col": 2, "mine": false}'
            raise BadMove(f"it answered {_as_json(answer):.60}, not a move such as {example}")
        return checked_move(move, view)


def _as_json(answer: Message) -> str:
    try:
        return orjson.dumps(answer).decode()
    except orjson.JSONEncodeError:  # it reads deeper nesting than it writes
        return "with deeply nested lists"


def _raise_own_error(message: Message) -> None:
    if isinstance(error := message.get("error"), str):
        details = message.get("details")
        details = details[-LONGEST_DETAILS:] if isinstance(details, str) else ""
        raise BadMove(" ".join(error[:_LONGEST_ERROR].split()), details)

"""Run as a program, this makes one out of the Python strategy that its argument names."""

import io
import json
import os
import random
import sys
import threading
import time
from typing import IO, Any

from minepot.runtime.children import take_stdin

from ..chooser import Chooser
from ..entries.loading import CannotLoad, load_strategy
from ..failures import (
    authors_traceback,
    describe_failure,
    failure_details,
    format_stack,
    place_of,
    running_frames,
)
from ..strategy import WithOdds
from .answers import STACK
from .program import LONGEST_DETAILS
from .turns import TurnView, odds_in

_SAMPLE_EVERY_S = 0.05


def _main(name: str) -> None:
    turns, answers = take_stdin(), _take_stdout()
    sys.dont_write_bytecode = True  # an entry's folder stays as it was handed in
    random.seed(0)
    busy = threading.Event()
    threading.Thread(target=_report_stacks, args=(answers, threading.get_ident(), busy), daemon=True).start()
    busy.set()
    try:
        strategy = load_strategy(name, watched=False)
    except ValueError as error:
        details = authors_traceback(error.__cause__) if error.__cause__ else ""
        print(error, details, sep="\n")
        _send(answers, _error(error.reason if isinstance(error, CannotLoad) else str(error), details))
        return
    busy.clear()
    _send(answers, {"odds": isinstance(strategy, WithOdds)})
    chooser, match = Chooser(strategy), None
    for line in turns:
        turn = json.loads(line)
        if turn["match"] != match:  # as in the arena, a class gets a new instance for each match
            chooser, match = Chooser(strategy), turn["match"]
        busy.set()
        answer = _answer(chooser, turn)
        busy.clear()
        _send(answers, answer)


def _answer(chooser: Chooser, turn: dict[str, Any]) -> dict[str, object]:
    view = TurnView(turn)
    random.seed(f"{turn['seed']}/shared")
    try:
        return chooser.choose(view, random.Random(turn["seed"]), odds_in(turn))._asdict()
    except (Exception, SystemExit) as error:
        print(f"Match {view.match}: {describe_failure(error)}", failure_details(error), sep="\n")
        return _error(describe_failure(error), authors_traceback(error))


def _error(cause: str, details: str) -> dict[str, object]:
    return {"error": cause[:LONGEST_DETAILS], "details": details[-LONGEST_DETAILS:]}  # a line is bounded


def _report_stacks(answers: IO[bytes], thread: int, busy: threading.Event) -> None:
    """A late process is killed with no chance to speak, so this keeps saying where a slow strategy is."""
    while busy.wait():
        time.sleep(_SAMPLE_EVERY_S)
        if frames := running_frames(thread):
            stack = format_stack(frames)[-LONGEST_DETAILS:]
            _send(answers, {STACK: f"{place_of(frames[-1])}\n{stack}"})


def _take_stdout() -> IO[bytes]:
    """Whatever the strategy prints then goes to standard error, and cannot be taken for a move."""
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.stdout = sys.stderr
    return pipe


def _send(pipe: IO[bytes], message: dict[str, object]) -> None:
    sys.stderr.flush()
    pipe.write(json.dumps(message, ensure_ascii=False).encode(errors="replace") + b"\n")
    pipe.flush()


if __name__ == "__main__":
    _main(sys.argv[1])

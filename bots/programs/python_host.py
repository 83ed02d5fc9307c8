"""Run as a program, this makes one out of the Python strategy that its argument names."""

import io
import json
import os
import random
import sys
from typing import IO, Any

from minepot.runtime.children import take_stdin

from ..chooser import Chooser
from ..failures import describe_failure, failure_details
from ..loading import CannotLoad, load_strategy
from ..strategy import WithOdds
from .turns import TurnView, odds_in


def _main(name: str) -> None:
    turns, answers = take_stdin(), _take_stdout()
    sys.dont_write_bytecode = True  # an entry's folder stays as it was handed in
    random.seed(0)
    try:
        strategy = load_strategy(name, watched=False)
    except ValueError as error:
        print(error)
        if error.__cause__:
            print(failure_details(error.__cause__))
        _send(answers, {"error": error.reason if isinstance(error, CannotLoad) else str(error)})
        return
    _send(answers, {"odds": isinstance(strategy, WithOdds)})
    chooser, match = Chooser(strategy), None
    for line in turns:
        turn = json.loads(line)
        if turn["match"] != match:  # as in the arena, a class gets a new instance for each match
            chooser, match = Chooser(strategy), turn["match"]
        _send(answers, _answer(chooser, turn))


def _answer(chooser: Chooser, turn: dict[str, Any]) -> dict[str, object]:
    view = TurnView(turn)
    random.seed(f"{turn['seed']}/shared")
    try:
        return chooser.choose(view, random.Random(turn["seed"]), odds_in(turn))._asdict()
    except (Exception, SystemExit) as error:
        print(f"Match {view.match}: {describe_failure(error)}", failure_details(error), sep="\n")
        return {"error": describe_failure(error)}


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
    pipe.write(json.dumps(message).encode() + b"\n")
    pipe.flush()


if __name__ == "__main__":
    _main(sys.argv[1])

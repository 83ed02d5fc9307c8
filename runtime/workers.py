"""Child processes that call Python functions for us."""

import _thread
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from functools import partial
from multiprocessing import spawn
from subprocess import PIPE
from typing import IO, Any, ParamSpec, Self, TypeVar

from .children import Child, take_stdin

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_COMMAND = (sys.executable, "-P", "-c", f"from {__name__} import be_worker; be_worker()")
_STOP_AGAIN_S = 0.01

_importing_main = False


class WorkerDied(BrokenExecutor):
    """A job's process ended, or could not start. The pool itself goes on working."""


class OutOfTime(BaseException):
    """This stops a job under `call_within`. It is no `Exception`, so that the job does not catch it."""


class WorkerPool:
    """Processes start one by one, as jobs overlap. One that dies costs only the job that it was doing.

    Functions, arguments and results must pickle. What a job prints goes to standard error.
    """

    def __init__(self, workers: int, *, low_priority: bool) -> None:
        if _importing_main:
            raise RuntimeError('workers import the main file: start them under `if __name__ == "__main__":`')
        self._low_priority = low_priority
        self._threads = ThreadPoolExecutor(workers, "worker")  # each only waits for one process's answer
        self._lock = threading.RLock()
        self._processes: dict[int, Child] = {}
        self._idle: list[Child] = []
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def submit(
        self, work: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Result]:
        """The future's callbacks run on some other thread. After `close` this raises RuntimeError."""
        return self._threads.submit(self._call, pickle.dumps(partial(work, *args, **kwargs)))

    def close(self) -> None:
        """End the workers at once. Jobs that wait are cancelled, and those under way fail."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        with self._lock:
            self._closed = True
            idle, self._idle = self._idle, []
            everyone = list(self._processes.values())
        for child in everyone:
            child.kill()
            child.process.wait()
        for child in idle:  # a busy one's pipes are for its thread to close
            self._dismiss(child)

    def _call(self, job: bytes) -> Any:
        child = self._take_worker()
        assert child.process.stdin
        assert child.process.stdout
        try:
            _send(child.process.stdin, job)
            answer = pickle.load(child.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._dismiss(child)
            raise WorkerDied(f"a worker process ended with status {child.process.returncode}") from None
        self._put_back(child)
        result, error = pickle.loads(answer)
        if error is not None:
            raise error
        return result

    def _take_worker(self) -> Child:
        with self._lock:
            if self._closed:
                raise WorkerDied("the pool was closed")
            while self._idle:
                child = self._idle.pop()
                if child.process.poll() is None:
                    return child
                self._dismiss(child)  # it died while idle
            try:
                child = Child(_COMMAND, stdout=PIPE, stderr=None)
            except OSError as error:
                raise WorkerDied(f"a worker process could not start: {error}") from None
            self._processes[child.process.pid] = child
        assert child.process.stdin
        surroundings = spawn.get_preparation_data("worker")  # our path, folder and main file
        del surroundings["authkey"]
        pickle.dump((surroundings, self._low_priority), child.process.stdin)
        return child

    def _put_back(self, child: Child) -> None:
        with self._lock:
            if not self._closed:
                self._idle.append(child)
                return
        self._dismiss(child)

    def _dismiss(self, child: Child) -> None:
        child.stop(0)
        with self._lock:
            del self._processes[child.process.pid]


def call_within(seconds: float, work: Callable[[], Result]) -> Result | type[OutOfTime]:
    """Return the work's result, or `OutOfTime` if it had to be stopped. This is for a worker to call."""
    may_stop, ended = True, threading.Event()

    def stop(*_: object) -> None:
        nonlocal may_stop
        if may_stop:
            may_stop = False
            raise OutOfTime

    def notice_ignored(ignored: "sys.UnraisableHookArgs") -> None:
        """Python ignores an exception in a finalizer, so the work then has to be stopped again."""
        nonlocal may_stop
        if ignored.exc_type is OutOfTime:
            may_stop = True
        else:
            earlier_hook(ignored)

    def interrupt() -> None:  # Windows has no alarm signal
        wait_s = seconds
        while not ended.wait(wait_s):
            _thread.interrupt_main()
            wait_s = _STOP_AGAIN_S

    earlier_handler = signal.signal(signal.SIGINT, stop)
    earlier_hook, sys.unraisablehook = sys.unraisablehook, notice_ignored
    timer = threading.Thread(target=interrupt)
    try:
        timer.start()
        try:
            return work()
        finally:
            may_stop = False
    except OutOfTime:
        return OutOfTime
    finally:
        ended.set()
        timer.join()
        sys.unraisablehook = earlier_hook
        signal.signal(signal.SIGINT, earlier_handler)


def _send(pipe: IO[bytes], pickled: bytes) -> None:
    """A message is pickled twice, so that one that the other side cannot load leaves the pipe in step."""
    pickle.dump(pickled, pipe)
    pipe.flush()


def _answer(job: bytes) -> bytes:
    try:
        return pickle.dumps((pickle.loads(job)(), None))
    except BaseException as error:
        error.add_note("In the worker process:\n" + "".join(traceback.format_tb(error.__traceback__)))
        return pickle.dumps((None, error))


def be_worker() -> None:
    global _importing_main
    jobs, answers = take_stdin(), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    try:
        surroundings, low_priority = pickle.load(jobs)
        if low_priority and hasattr(os, "nice"):
            os.nice(10)
        _importing_main = True
        spawn.prepare(surroundings)
        _importing_main = False
        while True:
            _send(answers, _answer(pickle.load(jobs)))
    except (EOFError, BrokenPipeError):
        os._exit(0)  # the parent has gone

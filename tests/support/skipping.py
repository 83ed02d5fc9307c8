"""A real server whose clock a test can push on, so that minutes pass at once. Each SIGUSR1 is one step."""

import signal
import sys
from contextlib import contextmanager
from unittest.mock import patch

from minepot.harness import children
from minepot.server.steady_clock import SteadyClock

STEP_S = 15  # a client that pings after each step is never timed out


@contextmanager
def skipping_server(*options, port=0):
    """Yields the server's address, and a function that lets time pass and calls `keep_alive` at each step."""

    def skip(seconds, keep_alive):
        for _ in range(seconds // STEP_S):
            child.process.send_signal(signal.SIGUSR1)
            assert b"skipped\n" in child.process.stdout  # this reads as far as that line
            keep_alive()

    def command(*arguments):
        return [sys.executable, "-P", __file__, *map(str, arguments)]

    with (
        patch.object(children, "minepot_command", command),
        children.run_server(*options, port=port) as (child, address),
    ):
        yield address, skip


class _SkippingClock(SteadyClock):
    def __init__(self, reactor):
        super().__init__(reactor)
        signal.signal(signal.SIGUSR1, lambda *_: reactor.callFromThread(self._step))

    def _step(self):
        self._skipped_s -= STEP_S
        self._fire_due()
        print("skipped", flush=True)


if __name__ == "__main__":
    from minepot.cli import main

    with patch("minepot.server.running.SteadyClock", _SkippingClock):
        main()

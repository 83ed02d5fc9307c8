"""A process with all that it started. Run as a program, this is the janitor that ends orphaned families."""

import os
import signal
import sys
from contextlib import suppress

import psutil


class Family:
    """On POSIX the head must lead a process group, which still holds descendants whose parent has gone."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._head: psutil.Process | None = None
        with suppress(psutil.Error):
            self._head = psutil.Process(pid)

    def members(self) -> list[psutil.Process]:
        """Return the head, then its descendants."""
        if self._head is None:
            return []
        try:
            return [self._head, *self._head.children(recursive=True)]
        except psutil.Error:
            return []

    def kill(self) -> None:
        members = self.members()  # first, as killing a parent hides its children
        if sys.platform != "win32" and not self._id_is_a_strangers():
            with suppress(OSError):
                os.killpg(self._pid, signal.SIGKILL)
        for member in members:
            with suppress(psutil.Error):
                member.kill()

    def _id_is_a_strangers(self) -> bool:
        head_is_there = self._head is not None and self._head.is_running()
        return not head_is_there and psutil.pid_exists(self._pid)


def _be_janitor() -> None:
    """Read `watch PID` and `forget PID`. Input ends when the parent does, even if that is killed outright."""
    families: dict[str, Family] = {}
    for line in sys.stdin:
        verb, pid = line.split()
        if verb == "watch":
            families[pid] = Family(int(pid))
        else:
            families.pop(pid, None)
    for family in families.values():
        family.kill()


if __name__ == "__main__":
    _be_janitor()

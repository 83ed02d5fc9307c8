"""Run as a program, this confines itself and then becomes an entry's command.

    python -I -S launcher.py PLAN COMMAND...

It starts in the entry's folder but is not yet confined, so it must import nothing from there: hence `-I`.
Importing Minepot would slow every start, so it imports nothing of that either.

Landlock decides what may be opened, connected to and signalled. It has no say over `chmod`, and cannot give
an entry a `/dev/shm` of its own. So where `unshare` gave it its own mounts, those see to both.
"""

import ctypes
import json
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

EXEC_FAILED = "minepot_errno"  # the field of the line that it prints if the command cannot be run

_SHARED_MEMORY = "/dev/shm"
_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
_SOCKET_FOLDERS = ("/run", "/tmp/.X11-unix")  # which only the newest Landlock can guard

# These are the kernel's numbers.
_SYS_MOUNT_SETATTR, _AT_FDCWD, _AT_RECURSIVE, _READ_ONLY, _MS_BIND = 442, -100, 0x8000, 1, 0x1000
_PR_SET_SECUREBITS, _NO_ROOT_FOR_GOOD = 28, 0b11


def _main(plan: dict[str, Any], command: list[str]) -> None:
    folder = Path.cwd()
    os.chdir("/")  # the library may start a program to find libc
    sys.path.append(plan["library"])
    libc = ctypes.CDLL(None, use_errno=True)
    own = [plan["copy"]]
    if plan["namespaces"]:
        own += _mount(libc, plan["copy"], [plan["copy"], *plan["read"]])
    # A command that runs as root would otherwise get the right to undo the mounts.
    if libc.prctl(_PR_SET_SECUREBITS, _NO_ROOT_FOR_GOOD, 0, 0, 0) and plan["namespaces"]:
        raise OSError(ctypes.get_errno(), "root's rights cannot be given up")
    _restrict(plan["read"], plan["list"], own)
    os.chdir(folder)
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and the command would too
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execvp(command[0], command)
    except OSError as error:
        print(f'\n{{"error": "it cannot be run", "{EXEC_FAILED}": {error.errno}}}', flush=True)


def _mount(libc: ctypes.CDLL, copy: str, needed: list[str]) -> list[str]:
    """Make everything read-only but the copy, and return the further places that are the entry's own."""

    def must(result: int) -> None:
        if result:
            raise OSError(ctypes.get_errno(), "a mount was refused")

    def set_flags(path: str, flags: int, *, add: int = 0, clear: int = 0) -> None:
        change = (ctypes.c_uint64 * 4)(add, clear)
        size = ctypes.c_size_t(ctypes.sizeof(change))
        must(libc.syscall(_SYS_MOUNT_SETATTR, _AT_FDCWD, os.fsencode(path), flags, change, size))

    def cover(folder: str) -> bool:
        if not Path(folder).is_dir() or any(Path(path).is_relative_to(folder) for path in needed):
            return False
        must(libc.mount(b"tmpfs", folder.encode(), b"tmpfs", 0, b"size=128m"))
        return True

    for folder in _SOCKET_FOLDERS:
        cover(folder)
    set_flags("/", _AT_RECURSIVE, add=_READ_ONLY)
    must(libc.mount(os.fsencode(copy), os.fsencode(copy), None, _MS_BIND, None))
    set_flags(copy, 0, clear=_READ_ONLY)
    return [_SHARED_MEMORY] if cover(_SHARED_MEMORY) else []


def _restrict(readable: list[str], listable: list[str], own: list[str]) -> None:
    from landlockpy import AccessFS, Ruleset, Scope

    read_file = AccessFS.READ_FILE | AccessFS.EXECUTE
    with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:  # and no port is allowed
        for path in own:
            rules.allow_path(path, rules.handled_fs & ~(AccessFS.MAKE_CHAR | AccessFS.MAKE_BLOCK))
        for path in listable:
            rules.allow_path(path, AccessFS.READ_DIR)
        for path in (*readable, *_DEVICES):
            with suppress(FileNotFoundError, PermissionError):  # what we cannot reach, nor can the entry
                more = AccessFS.READ_DIR if Path(path).is_dir() else AccessFS.NONE
                rules.allow_path(path, read_file | (AccessFS.WRITE_FILE if path in _DEVICES else more))
        rules.restrict()


if __name__ == "__main__":
    _main(json.loads(sys.argv[1]), sys.argv[2:])

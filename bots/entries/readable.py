"""These are the places that a confined entry may read: the system, and the installations of its languages.

Landlock's rules can only allow, and each covers a whole folder. So a folder that holds something private is
never allowed whole: what lies beside the private part is allowed piece by piece. An installation is allowed
by its usual parts and not by its top folder, which may as well be the home folder or the course's.
"""

import os
import shutil
import stat
import sys
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

SYSTEM = (
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/etc",
    "/nix/store",
    "/sys/devices/system/cpu",
)
_PARTS = ("bin", "lib", "lib64", "libexec", "include", "conf", "jre", "pyvenv.cfg")
_USUAL_COMMANDS = ("python3", "python", "node", "java")  # which an entry's own script may start


def system_secrets() -> Iterator[Path]:
    """Only their owner may read these, such as `/etc/shadow`. Under root, an entry is that owner."""
    for folder, folders, files in os.walk("/etc"):
        for name in (*folders, *files):
            path = Path(folder, name)
            if os.access(path, os.R_OK) and not path.lstat().st_mode & stat.S_IROTH:
                yield path


def import_folders() -> list[Path]:
    """Return where Python finds libraries. Of a checkout, only Minepot's packages count."""
    packages = [marker.parent for marker in Path(__file__).resolve().parents[2].glob("*/py.typed")]
    installed = [Path(folder) for folder in sys.path if folder.endswith("-packages")]
    return [
        folder.resolve() for folder in (Path(os.__file__).parent, *installed, *packages) if folder.is_dir()
    ]


def python_places() -> list[Path]:
    prefixes = [part for prefix in (sys.prefix, sys.base_prefix) for part in _parts(Path(prefix).resolve())]
    return [Path(sys.executable), *prefixes, *import_folders()]


def command_places(program: str, search_path: str) -> list[Path]:
    """Only commands on the teacher's PATH count, since an entry could name any folder as its command's."""
    places = []
    for name in (*_USUAL_COMMANDS, Path(program).name):
        if found := shutil.which(name, path=search_path):
            real = Path(found).resolve()
            places.append(real)
            if real.parent.name == "shims":  # a version manager, such as pyenv, keeps the real ones beside it
                places.append(real.parent.parent)
            elif real.parent.name == "bin":
                places += _parts(real.parent.parent)
    return places


def without(private: Collection[Path], places: Iterable[Path]) -> list[Path]:
    """Return real paths that cover the places, except for whatever is private in them."""
    around = {parent for path in private for parent in path.parents}
    allowed, waiting = set(), [place.resolve() for place in places]
    while waiting:
        place = waiting.pop()
        if place in private or not os.access(place, os.R_OK):
            continue
        if place in around:
            waiting += [item for item in place.iterdir() if not item.is_symlink()]  # a rule would follow it
        else:
            allowed.add(place)
    return sorted(allowed)


def _parts(prefix: Path) -> list[Path]:
    home = Path.home().resolve()
    is_personal = prefix in (home, home / ".local")  # where `bin` has the user's own scripts
    return [prefix / part for part in _PARTS if not is_personal or part in ("lib", "lib64", "pyvenv.cfg")]

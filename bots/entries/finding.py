"""An entry is a bot as someone hands it in. Every command finds and names one here.

An entry is `NAME.py`, or a folder or a zip that holds `bot.toml`, `bot.py` or `NAME.py`. That file is its
main file, and the entry runs in the folder around it. People zip a folder and unzip it into another, so the
main file may lie a few folders down.
"""

import re
from collections.abc import Sequence
from os.path import commonprefix
from pathlib import Path

from minepot.protocol.names import MAX_NICKNAME, clean_nickname, cut_name, name_key, printable

from .zips import unpack

MANIFEST = "bot.toml"
PYTHON_FILE = "bot.py"
PYTHON_FUNCTION = "play"
MANIFEST_EXAMPLE = 'command = ["node", "bot.js"]'
DEEPEST_FOLDER = 5

_PYTHON = (".py", ".pyw", ".pyc", ".ipynb")
_ARCHIVES = (".zip", ".rar", ".7z", ".tar", ".tgz")
_PROGRAMS = (
    *(".js", ".mjs", ".cjs", ".ts", ".java", ".jar", ".kt", ".c", ".cc", ".cpp", ".cs", ".go", ".rs"),
    *(".rb", ".lua", ".php", ".pl", ".r", ".jl", ".hs", ".swift", ".sh", ".bat", ".exe"),
)
_ADDED_ENDINGS = (".txt", ".rtf", ".zip", ".gz", ".xz", ".bz2")
_MOST_FOLDERS = 200  # that are searched at each depth


def is_passed_over(path: Path) -> bool:
    """Hidden names, such as `.git` and `__MACOSX`, and folders of libraries are never entries."""
    return path.name.startswith((".", "_")) or path.name in ("node_modules", "venv")


def is_attempt(path: Path) -> bool:
    """Any folder, archive or source code was meant as an entry, whether or not it can play."""
    return path.is_dir() or path.name.lower() == MANIFEST or bool(_ending(path))


def entry_name(path: Path) -> str:
    """An entry has the name of its file or folder. A main file, such as `ann/bot.py`, has its folder's."""
    if path.name.lower() in (MANIFEST, PYTHON_FILE):
        path = path.parent
    return plain_name(path.resolve() if path.name in ("", "..") else path)


def plain_name(path: Path) -> str:
    name = path.name if path.is_dir() else path.name.removesuffix(_ending(path) or path.suffix)
    name = printable(name).strip(" .")
    return name if name_key(name) else "entry"  # a seat needs a name that can be seen


def nicknames(names: Sequence[str]) -> list[str]:
    """Fit each name to a seat, so that no two are alike and the server has none to number."""
    fitted = {name: clean_nickname(name) for name in names}
    taken: dict[str, str] = {}
    for name in names:
        nickname = fitted[name]
        alike = [other for other in fitted if other != name and fitted[other] == nickname]
        if alike and len(name) > MAX_NICKNAME:  # show the word in which it differs from the most alike
            shared = max((commonprefix([name, other]) for other in alike), key=len)  # noqa: RUF071
            rest = name[min(len(re.sub(r"[^\W_]{1,5}$", "", shared)), len(name) + 7 - MAX_NICKNAME) :]
            nickname = clean_nickname(f"{cut_name(nickname, 6)}…{rest}")
        wanted, number = nickname, 1
        while name_key(nickname) in taken:
            number += 1
            nickname = f"{cut_name(wanted, MAX_NICKNAME - 1 - len(str(number)))} {number}"
        taken[name_key(nickname)] = nickname
    return list(taken.values())


def main_file(path: Path) -> Path:
    """Return the entry's `.py` file or `bot.toml`, or raise ValueError with the cause and the remedy."""
    try:
        if path.is_dir() or path.suffix.lower() == ".zip":
            return _search(path, entry_name(path), unzipped=False)
    except OSError as error:
        raise ValueError(f"{Path(error.filename or path).name} cannot be read: {error.strerror}") from None
    if path.suffix.lower() == ".py" or path.name.lower() == MANIFEST:
        return path
    if path.suffix.lower() in _PROGRAMS and path.with_name(MANIFEST).is_file():
        raise ValueError(f"{path.name} is run by the {MANIFEST} beside it: name their folder instead")
    raise ValueError(_remedy(path.name, f"{plain_name(path)}.py"))


def _search(path: Path, name: str, *, unzipped: bool) -> Path:
    if not path.is_dir():
        return _search(unpack(path), name, unzipped=True)
    folders, others = [path], list[Path]()
    for _ in range(DEEPEST_FOLDER):
        items = sorted(item for folder in folders for item in folder.iterdir() if not is_passed_over(item))
        folders = [item for item in items if item.is_dir()][:_MOST_FOLDERS]
        files = [item for item in items if item.is_file()]
        wanted = (MANIFEST, PYTHON_FILE, f"{name.lower()}.py")
        found = [file for each in wanted for file in files if file.name.lower() == each]
        if rival := next((file for file in found if file.parent != found[0].parent), None):
            both = " and ".join(file.relative_to(path).as_posix() for file in (found[0], rival))
            raise ValueError(f"it holds more than one entry, {both}: keep one")
        if found:
            return found[0]
        others += [file for file in files if _ending(file) or file.name.lower().startswith(MANIFEST)]
    if len(others) == 1 and others[0].suffix.lower() == ".zip" and not unzipped:
        return _search(others[0], name, unzipped=False)
    if not others:
        raise ValueError(f"it holds no {PYTHON_FILE} and no {MANIFEST}: add one")
    likeliest = min(others, key=lambda file: ("bot" not in file.name.lower(), ".toml" not in file.name))
    raise ValueError(f"it holds no {PYTHON_FILE} and no {MANIFEST}. {_remedy(likeliest.name, PYTHON_FILE)}")


def _ending(path: Path) -> str:
    """Return the part that marks code or an archive: `.py` in `ann.b.py`, and `.py.txt` in `cy.py.txt`."""
    endings = path.suffixes[-2:] if path.suffix.lower() in _ADDED_ENDINGS else [path.suffix]
    while endings and endings[0].lower() not in (*_PYTHON, *_ARCHIVES, *_PROGRAMS):
        del endings[0]
    return "".join(endings)


def _remedy(file: str, python_file: str) -> str:
    kind, *added = ["." + part for part in _ending(Path(file)).lower().split(".")[1:]] or [""]
    if file.lower().startswith(MANIFEST):
        return f"{file} has the wrong ending: rename it to {MANIFEST}"
    if kind in _ARCHIVES or added not in ([], [".txt"], [".rtf"]):
        return f"{file} is an archive that is not opened: unpack it, or hand in a single .zip"
    if kind in _PROGRAMS:
        return f"{file} needs a folder with a {MANIFEST} that says how to run it, such as {MANIFEST_EXAMPLE}"
    if kind == ".py":
        cause = f"ends in {added[0]}" if added else "has another name"
        return f"{file} {cause}: rename it to {python_file}"
    return f"{file} is not a .py file: save the code as {python_file}"

"""An entry is a bot as someone hands it in. Every command finds and names one here.

An entry is `NAME.py`, or a folder or a zip that holds `bot.toml`, `bot.py`, `NAME.py`, or just one Python
file that defines `play`. That file is its main file, and the entry runs in the folder around it. People zip a
folder and unzip it into another, so the main file may lie a few folders down.
"""

import re
from collections.abc import Sequence
from os.path import commonprefix, isdir
from pathlib import Path

from minepot.protocol.names import MAX_NICKNAME, clean_nickname, cut_name, name_key, printable

from .downloads import by_student, is_from_a_platform, is_from_moodle
from .folders import temporary_folder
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
_LONGEST_NAME = 56  # characters, so that a name and a number fit in any folder's name
_MOST_CODE = 1_000_000  # bytes of a file that are searched
# The code is searched as text, so that a file with a syntax error is still found, and told of it.
_DEFINES_PLAY = re.compile(
    rb"(?:^(?:\xef\xbb\xbf)?|[\r\n])(?:(?:async +def|def|class)[ \t]+play\b|play *[:=])"
)
_IMPORTS_PLAY = re.compile(rb"\bimport +[*(]|\bimport\b[^\n]{0,200}\bplay\b")


def is_passed_over(path: Path) -> bool:
    """Hidden names, such as `.git` and `__MACOSX`, and folders of libraries are never entries."""
    return path.name.startswith((".", "_")) or path.name in ("node_modules", "venv")


def is_attempt(path: Path) -> bool:
    """Any folder, archive or source code was meant as an entry, whether or not it can play."""
    return path.is_dir() or is_code(path.name)


def is_code(name: str) -> bool:
    return name.lower() == MANIFEST or bool(_ending(Path(name)))


def look_like_a_download(names: Sequence[str]) -> bool:
    """Canvas's names are less telling than Moodle's: an entry may have a file `run_1_2024_a.txt`."""
    code = [name for name in names if is_code(name) and not name.startswith(".")]
    return sum(map(is_from_a_platform, code)) > len(code) / 2 or any(map(is_from_moodle, names))


def entry_name(path: Path) -> str:
    """An entry has the name of its file or folder. A main file, such as `ann/bot.py`, has its folder's."""
    if path.name.lower() in (MANIFEST, PYTHON_FILE):
        path = path.parent
    return plain_name(path.resolve() if path.name in ("", "..") else path)


def plain_name(path: Path) -> str:
    is_folder = isdir(path)  # noqa: PTH112 (it never raises)
    return tidy_name(path.name if is_folder else path.name.removesuffix(_ending(path) or path.suffix))


def tidy_name(name: str) -> str:
    """An entry's name is also the name of a folder, and of a seat, which needs one that can be seen."""
    name = cut_name(printable(name), _LONGEST_NAME).strip(" .")
    return name if name_key(name) else "entry"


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


def main_file(path: Path, name: str | None = None, unzip_to: Path | None = None) -> Path:
    """Return the entry's `.py` file or `bot.toml`, or raise ValueError with the cause and the remedy."""
    try:
        if path.is_dir() or path.suffix.lower() == ".zip":
            return _search(path, [name or entry_name(path)], unzip_to, unzipped=False)
    except OSError as error:
        raise ValueError(f"{Path(error.filename or path).name} cannot be read: {error.strerror}") from None
    if path.suffix.lower() == ".py" or path.name.lower() == MANIFEST:
        return path
    if path.suffix.lower() in _PROGRAMS and path.with_name(MANIFEST).is_file():
        raise ValueError(f"{path.name} is run by the {MANIFEST} beside it: name their folder instead")
    raise ValueError(_remedy(path.name, f"{plain_name(path)}.py"))


def _search(path: Path, names: list[str], unzip_to: Path | None, *, unzipped: bool) -> Path:
    if not path.is_dir():
        # Ann checked `ann.zip` with its `ann.py`, and a download then calls her entry `Ann Lee`.
        names = [*names, plain_name(path)]
        return _search(unpack(path, unzip_to or temporary_folder()), names, None, unzipped=True)
    folders, code, named = [path], list[Path](), list[Path]()
    for _ in range(DEEPEST_FOLDER):
        items = sorted(item for folder in folders for item in folder.iterdir() if not is_passed_over(item))
        _refuse_a_download(items)
        folders = [item for item in items if item.is_dir()][:_MOST_FOLDERS]
        files = [item for item in items if item.is_file()]
        code += [file for file in files if _ending(file) or file.name.lower().startswith(MANIFEST)]
        named = named or _named_as_main(files, names, path)
        if named and (named[0].name.lower() == MANIFEST or _has(named[0], _DEFINES_PLAY, _IMPORTS_PLAY)):
            return named[0]
    python = [file for file in code if file.suffix.lower() == ".py"]
    players = [file for file in python if _has(file, _DEFINES_PLAY)]
    if len(players) == 1:
        return players[0]
    if named or (len(code) == 1 and python):
        return (named or python)[0]  # loading it tells what it lacks
    if len(code) == 1 and code[0].suffix.lower() == ".zip" and not unzipped:
        return _search(code[0], names, unzip_to, unzipped=False)
    lack = f"it holds no {PYTHON_FILE} and no {MANIFEST}"
    if players:
        both = " and ".join(file.relative_to(path).as_posix() for file in players[:2])
        raise ValueError(f"{both} both define {PYTHON_FUNCTION}: rename the one to run to {PYTHON_FILE}")
    if not code:
        raise ValueError(f"{lack}: add one")
    likeliest = min(code, key=lambda file: ("bot" not in file.name.lower(), ".toml" not in file.name))
    raise ValueError(f"{lack}. {_remedy(likeliest.name, PYTHON_FILE)}")


def _refuse_a_download(items: list[Path]) -> None:
    """One student's code would play for the whole class, and the others would vanish."""
    if len(by_student(items)) > 1 and look_like_a_download([item.name for item in items]):
        raise ValueError("it holds a whole class's download: give just that to minepot contest")


def _named_as_main(files: list[Path], names: list[str], top: Path) -> list[Path]:
    """Return those of one depth's files that have a main file's name, the likeliest first."""
    wanted = (MANIFEST, PYTHON_FILE, *(f"{name.lower()}.py" for name in names))
    found = [file for each in wanted for file in files if file.name.lower() == each]
    # `bob/bob.py` beside `ann/bot.py` is someone else's entry, which must not vanish.
    own_named = [file for file in files if file.name.lower() == f"{file.parent.name.lower()}.py"]
    for file in [*found, *own_named] if found else ():
        if file.parent != found[0].parent and (file in found or _has(file, _DEFINES_PLAY)):
            both = " and ".join(each.relative_to(top).as_posix() for each in (found[0], file))
            raise ValueError(f"it holds more than one entry, {both}: keep one")
    return found


def _has(file: Path, *patterns: re.Pattern[bytes]) -> bool:
    with file.open("rb") as opened:
        code = opened.read(_MOST_CODE)
    return any(pattern.search(code) for pattern in patterns)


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
    if kind == ".py" and added:
        return f"{file} ends in {added[0]}: rename it to {python_file}"
    if kind == ".py":
        return f"{file} does not define {PYTHON_FUNCTION}: add def {PYTHON_FUNCTION}(view, rng)"
    return f"{file} is not a .py file: save the code as {python_file}"

"""A class is a folder or a zip of hand-ins. Listing it gives one `HandIn` for each student.

Every attempt is listed, even one that cannot play, so that nobody vanishes without a word.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from attrs import evolve, frozen

from minepot.protocol.names import name_key
from minepot.runtime.plural import counted

from .downloads import by_student, is_from_a_platform
from .finding import (
    MANIFEST,
    PYTHON_FILE,
    entry_name,
    is_attempt,
    is_passed_over,
    look_like_a_download,
    plain_name,
    tidy_name,
)
from .folders import digest_of, list_files, temporary_folder
from .zips import is_zip, top_names, unpack_class

MAX_ENTRIES = 200
MATCHES_FOLDER = "matches"
ENTRIES_FOLDER = "entries"

_NOTES = (".md", ".txt", ".json", ".csv", ".ini", ".db")  # a teacher's notes, and what systems leave
_MOST_NAMED = 10

Warn = Callable[[str], object]


@frozen
class HandIn:
    name: str
    files: tuple[tuple[str, Path], ...]  # files and folders, each with its place in a copy; `.` is the top
    shared: tuple[Path, ...] = ()  # the class's modules
    download: Path | None = None  # the zip that it came out of
    problem: str | None = None  # why it cannot play, if that is known already


def list_class(path: Path, warn: Warn, out: Path | None = None) -> list[HandIn]:
    """Raise OSError, or ValueError if the class itself is a zip that cannot be opened."""
    folder = _Folder(path)
    hand_ins, downloads = list[HandIn](), list[Path]()
    for item in sorted(folder.others, key=_naming_order):
        problem = folder.problems.get(item)
        if not problem and _is_download(item):
            downloads.append(item)
        elif _holds_results(item):
            continue
        elif out and out.resolve().is_relative_to(item):
            warn(f"skipped {item.name}, as it holds --out")
        elif problem or is_attempt(item):
            name = free_name((each.name for each in hand_ins), plain_name(item), tidy_name(item.name))
            files = ((item.name, item),) if problem else _as_files(item)
            hand_ins.append(HandIn(name, files, download=folder.zip, problem=problem))
        elif item.suffix.lower() not in _NOTES:
            warn(f"skipped {item.name}: an entry is NAME.py, or a folder or zip with bot.py or bot.toml")
        if len(hand_ins) > MAX_ENTRIES:
            return hand_ins
    students = folder.students()
    for item in downloads:
        students += _students_in(item, students, MAX_ENTRIES - len(hand_ins) - len(students), warn)
    namesakes = Counter(hand_in.name.casefold() for hand_in, _ in students)
    students.sort(key=lambda student: (student[0].name.casefold(), student[1]))
    for hand_in, number in students[: MAX_ENTRIES + 1]:
        longer = f"{hand_in.name} ({number[:12]})"
        name = longer if namesakes[hand_in.name.casefold()] > 1 else hand_in.name
        hand_ins.append(evolve(hand_in, name=free_name((each.name for each in hand_ins), name, longer)))
    shared = _shared_modules(folder.items, warn)
    return [evolve(hand_in, shared=shared) for hand_in in hand_ins]


def hand_in_at(path: Path) -> HandIn:
    """Return the entry that a user names, or raise OSError or ValueError.

    `CLASS/NAME` names the entry that a contest would call NAME, which need not be a file of its own.
    """
    if not path.exists():
        if path.parent.is_dir() or is_zip(path.parent):
            for hand_in in list_class(path.parent, lambda _: None):
                if hand_in.name == path.name:
                    return hand_in
        raise ValueError("there is no such file, and no entry of that name")
    real = path.resolve()
    top = real.parent if real.name.lower() in (MANIFEST, PYTHON_FILE) else real
    beside = top.parent.glob("_*")
    return HandIn(entry_name(path), _as_files(top), _shared_modules(beside, lambda _: None))


def free_name(taken: Iterable[str], name: str, longer_name: str) -> str:
    """Names become folders, so they must differ in more than letter case."""
    names = {each.casefold() for each in taken}
    choices = [name, longer_name, *(f"{longer_name} {number}" for number in range(2, len(names) + 2))]
    return next(choice for choice in choices if choice.casefold() not in names)


class _Folder:
    def __init__(self, path: Path) -> None:
        self.zip = None if path.is_dir() else path
        self.problems: dict[Path, str] = {}  # why an item could not be unpacked
        top = temporary_folder() if self.zip else path.resolve()
        if self.zip:
            self.problems = {top / name: problem for name, problem in unpack_class(path, top).items()}
        self.items = sorted({*top.iterdir(), *self.problems})
        self.others = [
            item for item in self.items if not (is_from_a_platform(item.name) or is_passed_over(item))
        ]

    def students(self) -> list[tuple[HandIn, str]]:
        """Return the hand-in of each student that a platform has named, and their number there."""
        students = []
        for (name, number), files in by_student(self.items).items():
            problem = next((self.problems[path] for _, path in files if path in self.problems), None)
            students.append((HandIn(tidy_name(name), tuple(files), (), self.zip, problem), number))
        return students


def _students_in(
    download: Path, known: list[tuple[HandIn, str]], room: int, warn: Warn
) -> list[tuple[HandIn, str]]:
    """Return the hand-ins that are not `known` yet, as they are if a teacher has also unzipped the download.

    A student can make a zip look like a download. So this is said aloud, replaces nobody's hand-in, and
    cannot stop the contest.
    """
    folder = _Folder(download)
    students, new, changed = folder.students(), list[tuple[HandIn, str]](), list[str]()
    for hand_in, number in students:
        key = name_key(hand_in.name)
        earlier = [_content(each) for each, own in known if own == number and name_key(each.name) == key]
        if not earlier or _content(hand_in) not in earlier:
            new.append((hand_in, number))
            changed += [hand_in.name] if earlier else []
    if len(new) > room:
        problem = f"its {len(students):,} hand-ins would make over {MAX_ENTRIES} entries: split it"
        return [(HandIn(plain_name(download), (), problem=problem), "download")]
    warn(f"{download.name} is a class's download, with {counted(len(students), 'hand-in')}")
    for other in folder.others[:_MOST_NAMED]:
        warn(f"skipped {other.name} in {download.name}, as no student's name is on it")
    for name in changed:
        warn(f"{name} is entered twice, as {download.name} has other files of theirs: keep one download")
    return new


def _content(hand_in: HandIn) -> bytes | str:
    try:
        return hand_in.problem or digest_of(list_files(hand_in.files))
    except (ValueError, OSError) as error:
        return str(error)


def _as_files(path: Path) -> tuple[tuple[str, Path], ...]:
    return (("." if path.is_dir() else path.name, path),)


def _is_download(path: Path) -> bool:
    try:
        if path.is_symlink() or not (path.is_dir() or is_zip(path)):
            return False
        names = [item.name for item in path.iterdir()] if path.is_dir() else top_names(path)
    except OSError:
        return False
    return look_like_a_download(names)


def _shared_modules(items: Iterable[Path], warn: Warn) -> tuple[Path, ...]:
    shared = []
    for item in sorted(items):
        if item.name.startswith("_") and not item.name.startswith("__") and not is_from_a_platform(item.name):
            try:
                if item.suffix == ".py" or (item / "__init__.py").is_file():
                    list_files([(item.name, item)])
                    shared.append(item)
            except (ValueError, OSError) as error:
                warn(f"{item.name} is not shared with the class: {error}")
    return tuple(shared)


def _naming_order(path: Path) -> tuple[bool, str, str]:
    """`ann/` or `ann.py` keeps the name `ann`, even beside `ann.js` or `ann.zip`."""
    return not (path.is_dir() or path.suffix.lower() == ".py"), path.name.casefold(), path.name


def _holds_results(path: Path) -> bool:
    """An earlier `--out` is no entry, though an entry may have a folder of matches of its own."""
    try:
        attempts = {item.name for item in path.iterdir() if is_attempt(item) and not is_passed_over(item)}
    except OSError:
        return False
    return MATCHES_FOLDER in attempts and attempts <= {MATCHES_FOLDER, ENTRIES_FOLDER}

"""Moodle and Canvas put the student's name in the name of each file or folder of a class's download.

Ann Example_1001_assignsubmission_file/bot.py     Moodle, with a folder for each student
Ann Example_1001_assignsubmission_file_bot.py     Moodle, without
exampleann_LATE_101_9001_bot-1.py                 Canvas, which adds `-1` if a name was used before,
                                                  and a UUID once it was used about eight times
exampleann_101_text.html                          Canvas, for text in place of a file
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

_MOODLE = re.compile(r"(?P<name>[^.].*?)_(?P<id>\d+)_assignsubmission(?:_[a-z]+)?(?:_(?P<file>.*))?")
_CANVAS = re.compile(  # `\w` alone would miss an accent that is stored apart, and a garbled letter
    r"(?P<name>[\w\x80-\U0010ffff-]*?)"
    r"(?:_LATE|_late)?_(?P<id>\d+)_(?:\d{3,}_|(?=(?:text|link)\.html$))(?P<file>.+)"
)
_NUMBERED = re.compile(
    r"(?:-\d{1,2}|-[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})+(?=(?:\.[A-Za-z]\w*)*(?:\.\w+)?$)"
)
_KEEP_ONE_NAME = (".py", ".zip", ".toml")  # a second copy of these would be a second entry


def is_from_a_platform(name: str) -> bool:
    return bool(_read(name))


def is_from_moodle(name: str) -> bool:
    return bool(_MOODLE.fullmatch(name))


def by_student(paths: Iterable[Path]) -> dict[tuple[str, str], list[tuple[str, Path]]]:
    """Group the paths from a platform by the student's name and id, and give each its own name again.

    A student's folder is named `.`.
    """
    students: defaultdict[tuple[str, str], list[tuple[str, Path]]] = defaultdict(list)
    named = [(path, found) for path in paths if (found := _read(path.name))]
    # Shorter names come first, so that `bot-1.py` does not take the name of a `bot.py`.
    for path, found in sorted(named, key=lambda read: (len(read[1]["file"] or ""), read[0])):
        files = students[found["name"] or found["id"], found["id"]]
        taken = {place for place, _ in files}
        name = found["file"] if (found["file"] or "").strip(".") else "."
        names = [_NUMBERED.sub("", name) or name, name] if found.re is _CANVAS else [name]
        free = [each for each in dict.fromkeys(names) if each == "." or each not in taken] or [path.name]
        # The number in `level-1.txt` may be the student's own, so such a file gets both names.
        files += [(each, path) for each in (free[:1] if name.lower().endswith(_KEEP_ONE_NAME) else free)]
    return students


def _read(name: str) -> re.Match[str] | None:
    return _MOODLE.fullmatch(name) or _CANVAS.fullmatch(name)

"""An entry runs in a private copy of its files, so that no hand-in is ever changed."""

import os
from pathlib import Path

from attrs import evolve

from ..programs.launch import Launch, launch_for, python_launch
from .confinement import Confinement, clean_environment
from .finding import main_file
from .folders import copy_files, digest_of, list_files, remove, temporary_folder
from .hand_ins import HandIn
from .zips import garbled_names, is_zip

_REFUSED = "Permission denied|AccessDenied|Read-only file system|not permitted|EACCES|EPERM|EROFS|unreachable"
_MISSING = "No such file|FileNotFound|NoSuchFile|ENOENT|No module named|Cannot find module"


class PrivateCopy:
    """`source` may be the name of a built-in strategy. Without `confinement` the entry is trusted."""

    def __init__(self, source: HandIn | str, confinement: Confinement | None) -> None:
        self.digest = b""  # of its files, once `prepare` has read them
        self._source = source
        self._confinement = confinement
        self._top: Path | None = None

    def prepare(self) -> Launch:
        """Make the copy and return how to start it, or raise ValueError, which costs this entry alone."""
        try:
            top = self._top = temporary_folder()
            source = self._source
            launch = python_launch(source, top) if isinstance(source, str) else self._copy(source, top)
        except OSError as error:
            raise ValueError(
                f"{Path(error.filename or 'it').name} cannot be copied: {error.strerror}"
            ) from None
        launch = evolve(launch, environment=clean_environment(launch.folder))
        if self._confinement is None:
            return launch
        refused = _REFUSED, "A confined entry may use only its own files and the system's, and no network"
        prefix = self._confinement.prefix(launch.command[0], top)
        return evolve(launch, prefix=prefix, advice=(*launch.advice, refused))

    def remove(self) -> None:
        if self._top:
            remove(self._top)

    def _copy(self, hand_in: HandIn, top: Path) -> Launch:
        if hand_in.problem:
            raise ValueError(hand_in.problem)
        files, folder = list_files(hand_in.files), top / "files"
        folder.mkdir()
        copy_files(files, folder)
        self.digest = digest_of(files)
        is_one_file = len(hand_in.files) == 1 and hand_in.files[0][0] != "."
        main = main_file(
            folder / hand_in.files[0][0] if is_one_file else folder, hand_in.name, top / "unzipped"
        )
        for module in hand_in.shared:
            if not os.path.lexists(main.with_name(module.name)):
                shared = list_files([(module.name, module)])
                copy_files(shared, main.parent)
                self.digest += digest_of(shared)
        launch = launch_for(main)
        program = Path(os.path.realpath(launch.folder / launch.command[0]))
        if program.is_relative_to(top) and program.is_file():
            program.chmod(0o700)  # an upload loses this
        advice = _advice_on_missing_files(hand_in, top, is_alone=is_one_file and main.parent == folder)
        return evolve(launch, advice=((_MISSING, advice),) if advice else ())


def _advice_on_missing_files(hand_in: HandIn, top: Path, *, is_alone: bool) -> str | None:
    if is_alone:
        return "An entry that is one file gets no others: to use more, put them all in a folder"
    paths = [Path(folder, name) for folder, folders, files in os.walk(top) for name in (*folders, *files)]
    zips = [*filter(is_zip, paths), *filter(None, [hand_in.download])]
    garbled = {name for file in zips for name in garbled_names(file)} & {path.name for path in paths}
    if not garbled:
        return None
    names = ", ".join(sorted(garbled)[:3])
    return f"The zip garbled the name of {names}: name files with only English letters and digits"

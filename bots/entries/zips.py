"""Zips are unpacked within limits, and never outside their folder."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath, PureWindowsPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from .downloads import is_from_a_platform
from .folders import DEEPEST, FOLDER, Bounds

ZIP = Bounds(mb=50, items=2_000)  # both packed and unpacked
DOWNLOAD = Bounds(mb=2_000, items=200_000)

_FROM_MACOS = {"__MACOSX", ".DS_Store"}
_ENCRYPTED = 0x1
_NAMED_IN_UTF8 = 0x800
_EXECUTABLE = 0o100 << 16
_DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, IndexError, OverflowError)


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def unpack(file: Path, folder: Path) -> Path:
    """Unpack one entry. Return the folder, or raise OSError, or ValueError with the cause and the remedy."""
    with _opened(file, ZIP) as archive:
        _check(archive.infolist(), ZIP)
        _extract(archive, archive.infolist(), folder)
    return folder


def unpack_class(file: Path, folder: Path) -> dict[str, str]:
    """Unpack each of a class's files and folders by itself, and return why any could not be, by its name."""
    with _opened(file, DOWNLOAD) as archive:
        problems, room = {}, DOWNLOAD.mb * 1024 * 1024
        for name, members in _by_top_name(archive).items():
            try:
                size = _check(members, FOLDER)
                if size > room:
                    raise ValueError(f"is past the first {DOWNLOAD.mb:,} MB of {file.name}: split that")
                room -= size
                _extract(archive, members, folder)
            except ValueError as error:
                problems[name] = f"it {error}"
            except OSError as error:
                problems[name] = f"it cannot be unpacked: {error.strerror}"
    return problems


def top_names(file: Path) -> list[str]:
    """Return the names that `unpack_class` would make, or none if the zip cannot be read."""
    try:
        with _opened(file, DOWNLOAD) as archive:
            return list(_by_top_name(archive))
    except (ValueError, OSError):
        return []


def garbled_names(file: Path) -> set[str]:
    """A zip that does not say how its names are encoded is read as code page 437, which is seldom right."""
    try:
        with _opened(file, DOWNLOAD) as archive:
            unsure = [each.filename for each in archive.infolist() if not each.flag_bits & _NAMED_IN_UTF8]
    except (ValueError, OSError):
        return set()
    return {part for name in unsure for part in name.split("/") if not part.isascii()}


@contextmanager
def _opened(file: Path, bounds: Bounds) -> Iterator[ZipFile]:
    try:
        bounds.check(size=file.stat().st_size, items=0)
        with _noticing_damage():
            archive = ZipFile(file)
        with archive:
            bounds.check(size=0, items=len(archive.infolist()))
            for member in archive.infolist():
                member.filename = member.filename.replace("\\", "/")  # as some Windows tools write it
            yield archive
    except ValueError as error:
        raise ValueError(f"{file.name} {error}") from None


@contextmanager
def _noticing_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise ValueError("is damaged, or is not a zip: make it again") from None


def _parts(member: ZipInfo) -> tuple[str, ...]:
    return PurePosixPath(member.filename.lstrip("/")).parts


def _by_top_name(archive: ZipFile) -> dict[str, list[ZipInfo]]:
    """Group the members by file or folder, after taking off any folder that is around them all."""
    members = [each for each in archive.infolist() if _parts(each) and _FROM_MACOS.isdisjoint(_parts(each))]
    groups: defaultdict[str, list[ZipInfo]] = defaultdict(list)
    for _ in range(DEEPEST):
        groups.clear()
        for member in members:
            groups[_parts(member)[0]].append(member)
        members = [member for member in members if len(_parts(member)) > 1]
        if len(groups) != 1 or not members or any(map(is_from_a_platform, groups)):
            break
        for member in members:
            member.filename = member.filename.lstrip("/").partition("/")[2].lstrip("/")
    return groups


def _check(members: list[ZipInfo], bounds: Bounds) -> int:
    """Return their size. A member is never read past the size that it states, so that can be trusted."""
    size, items = 0, set[tuple[str, ...]]()
    for member in members:
        place = PureWindowsPath(member.filename)
        if place.drive or ".." in place.parts:
            raise ValueError(f"holds {member.filename!r:.80}, which lies outside it: zip the entry's folder")
        # The other methods are unpacked in memory without a bound.
        if member.flag_bits & _ENCRYPTED or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise ValueError("has a password or an unusual compression: make it again with default settings")
        parts = _parts(member)[: DEEPEST + 2]
        items.update(parts[: end + 1] for end in range(len(parts)))  # a zip need not list its folders
        size += member.file_size
        bounds.check(size=size, items=len(items), depth=len(parts) - 1)
    return size


def _extract(archive: ZipFile, members: list[ZipInfo], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    with _noticing_damage():
        for member in members:
            unpacked = Path(archive.extract(member, folder))  # a link becomes a plain file
            if member.external_attr & _EXECUTABLE:
                unpacked.chmod(0o700)

"""An entry that came as a zip is unpacked into a temporary folder, which lasts until this process ends."""

import atexit
import shutil
import tempfile
import zlib
from pathlib import Path, PureWindowsPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

MOST_MB = 50  # both packed and unpacked
MOST_FILES = 2_000

_MOST_BYTES = MOST_MB * 1024 * 1024
_TOO_LARGE = f"is over {MOST_MB} MB or {MOST_FILES:,} files: leave out libraries and whatever is not needed"
_ENCRYPTED = 0x1
_EXECUTABLE = 0o100 << 16


def unpack(file: Path) -> Path:
    """Return the new folder, or raise OSError, or ValueError with the cause and the remedy."""
    if file.stat().st_size > _MOST_BYTES:
        raise ValueError(f"{file.name} {_TOO_LARGE}")
    try:
        with ZipFile(file) as archive:
            if not (refusal := _refusal(archive.infolist())):
                return _extract(archive)
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, IndexError, OverflowError):
        refusal = "is damaged, or is not a zip: make it again"
    raise ValueError(f"{file.name} {refusal}")


def _extract(archive: ZipFile) -> Path:
    folder = Path(tempfile.mkdtemp(prefix="minepot-entry-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for member in archive.infolist():
        member.filename = member.filename.replace("\\", "/")  # as older Windows tools write it
        unpacked = Path(archive.extract(member, folder))  # a link becomes a plain file
        if member.external_attr & _EXECUTABLE:
            unpacked.chmod(0o700)
    return folder


def _refusal(members: list[ZipInfo]) -> str | None:
    # A member is never read past the size that it states, so the stated sizes can be trusted.
    if len(members) > MOST_FILES or sum(member.file_size for member in members) > _MOST_BYTES:
        return _TOO_LARGE
    for member in members:
        place = PureWindowsPath(member.filename)  # which takes both kinds of slash
        if place.drive or ".." in place.parts:
            return f"holds {member.filename!r:.80}, which lies outside it: zip the entry's own folder"
        # The other methods are unpacked in memory without a bound.
        if member.flag_bits & _ENCRYPTED or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            return "has a password or an unusual compression: make it again with the default settings"
    return None

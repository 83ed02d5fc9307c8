"""The window remembers its user's choices in one file."""

from collections.abc import Callable
from operator import index
from typing import Any, Literal, get_args

from attrs import asdict, evolve, field, fields_dict, frozen
from attrs.validators import deep_iterable, in_, instance_of

from minepot.engine import LEVELS, Level
from minepot.protocol.codes import Refusal
from minepot.protocol.names import clean_nickname
from minepot.runtime.home import config_folder

from .user_files import JsonFile, Trouble, reporting

RECENT_ADDRESSES = 3

LanguageSetting = Literal["auto", "en", "zh"]
Theme = Literal["dark", "light"]


@frozen
class Preferences:
    name: str = field(default="", validator=instance_of(str))
    language: LanguageSetting = field(default="auto", validator=in_(get_args(LanguageSetting)))
    theme: Theme = field(default="dark", validator=in_(get_args(Theme)))
    level: Level = LEVELS["easy"]
    no_guess: bool = field(default=False, validator=instance_of(bool))
    alerts: bool = field(default=True, validator=instance_of(bool))
    recent: tuple[str, ...] = field(default=(), validator=deep_iterable(instance_of(str), instance_of(tuple)))


def _parse(fields: dict[str, Any]) -> Preferences:
    known = {name: fields[name] for name in fields_dict(Preferences) if name in fields}
    if "level" in known:
        known["level"] = Level(**{name: index(value) for name, value in dict(known["level"]).items()})
    if isinstance(known.get("recent"), list):
        known["recent"] = tuple(known["recent"][:RECENT_ADDRESSES])
    return Preferences(**known)


class PreferenceStore:
    """`current` is always usable. If the file is not, `on_trouble` hears why, and changes last one run."""

    def __init__(self, on_trouble: Callable[[Trouble], None]) -> None:
        self._on_trouble = on_trouble
        self._file = JsonFile(config_folder() / "preferences.json", 1, _parse, asdict, on_trouble)
        self.current = Preferences()
        with reporting(on_trouble):
            self.current = self._file.load()

    def change(self, **changes: Any) -> None:
        """Save these fields at once, and leave the others as any other window has saved them."""
        self.current = evolve(self.current, **changes)
        with reporting(self._on_trouble):
            self._file.update(lambda saved: evolve(saved, **changes))

    def take_name(self, typed: str) -> str | None:
        """Save a nickname as a server will take it, and return it. A blank one is None, and is not saved."""
        try:
            name = clean_nickname(typed)
        except Refusal:
            return None
        self.change(name=name)
        return name

    def remember_address(self, address: str) -> None:
        latest_first = dict.fromkeys([address, *self.current.recent])
        self.change(recent=tuple(latest_first)[:RECENT_ADDRESSES])

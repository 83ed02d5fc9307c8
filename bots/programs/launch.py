"""How an entry on disk is started: a Python file through `python_host`, anything else by its `bot.toml`."""

import shutil
import tomllib
from pathlib import Path

from attrs import frozen

from minepot.runtime.children import python_command

MANIFEST = "bot.toml"
PYTHON_FILE = "bot.py"
PYTHON_FUNCTION = "play"

_EXAMPLE = 'command = ["node", "bot.js"]'


@frozen
class Launch:
    command: tuple[str, ...]
    folder: Path


def main_file(path: Path) -> Path | None:
    """The `.py` file or the `bot.toml` that makes `path` an entry, in any letter case."""
    if not path.is_dir():
        return path if path.suffix.lower() == ".py" or path.name.lower() == MANIFEST else None
    files = {file.name.lower(): file for file in path.iterdir()}
    return files.get(MANIFEST) or files.get(PYTHON_FILE)


def launch_for(file: Path) -> Launch:
    """Raises ValueError with what is wrong in a `bot.toml`."""
    file = file.absolute()
    if file.name.lower() != MANIFEST:
        return python_launch(f"{file}:{PYTHON_FUNCTION}", file.parent)
    try:
        command = tomllib.loads(file.read_text("utf-8-sig")).get("command")
    except UnicodeDecodeError:
        raise ValueError(f"{file.name} is not UTF-8: save it as that") from None
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise ValueError(f"{file.name}: {error}") from None
    if not (command and isinstance(command, list) and all(isinstance(word, str) for word in command)):
        raise ValueError(f"{file.name} needs a list of words, such as {_EXAMPLE}")
    program, *arguments = command
    if Path(program).name == program:
        program = shutil.which(program) or program  # Windows finds `npm.cmd` only this way
    return Launch((program, *arguments), file.parent)


def python_launch(strategy: str, folder: Path) -> Launch:
    return Launch(tuple(python_command(f"{__package__}.python_host", strategy)), folder)

"""The operator's end sends an instruction to the server that has a data folder."""

import socket
from pathlib import Path

from .messages import CONTACT_FILE, HOST, VERSION, Contact, Instruction, Reply, Request, from_line, to_line

PATIENCE_S = 20
LONGEST_REPLY = 256 * 1024 * 1024


class Unreachable(Exception):
    """The message names the folder, the cause and the remedy."""


class WrongFolder(Unreachable):
    pass


class NotRunning(Unreachable):
    pass


def send_instruction(folder: Path, instruction: Instruction) -> Reply:
    contact = _read_contact(folder)
    try:
        with socket.create_connection((HOST, contact.port), PATIENCE_S) as connection:
            connection.sendall(to_line(Request(contact.secret, instruction)))
            with connection.makefile("rb") as lines:
                reply = from_line(lines.readline(LONGEST_REPLY), Reply)
    except TimeoutError:
        raise Unreachable(
            f"The server of {folder} did not answer within {PATIENCE_S} s. See its log."
        ) from None
    except (OSError, OverflowError):
        reply = None
    if reply is None or reply.outcome == "stranger":  # a server that was killed leaves its file behind
        raise _not_running(folder)
    return reply


def is_running(folder: Path) -> bool:
    try:
        with socket.create_connection((HOST, _read_contact(folder).port), PATIENCE_S):
            return True
    except (Unreachable, OSError, OverflowError):
        return False


def _read_contact(folder: Path) -> Contact:
    file = folder / CONTACT_FILE
    try:
        contact = from_line(file.read_bytes(), Contact)
    except (FileNotFoundError, NotADirectoryError):
        if folder.is_dir():
            raise _not_running(folder) from None
        raise WrongFolder(f"There is no folder {folder}. Give the server's --data folder.") from None
    except OSError as error:
        raise WrongFolder(f"Cannot read {file}: {error.strerror}. Run this as the server's user.") from None
    if contact is None or contact.version != VERSION:
        raise Unreachable(f"{file} is damaged, or is from another Minepot. Restart the server.")
    return contact


def _not_running(folder: Path) -> NotRunning:
    return NotRunning(f"No server is running on the data in {folder}. Start it, or check the folder.")

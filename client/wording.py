"""This module puts codes, names and numbers into the user's language."""

import re
import sys
import time
from contextlib import suppress
from math import ceil, inf
from typing import Literal

from attrs import frozen

from minepot.engine import ImpossiblePositionError, Level
from minepot.protocol import Address, Closed
from minepot.protocol.events import Access, Error, Notice, Player, TotalsRow
from minepot.protocol.names import printable

from .files.user_files import DamagedFile, NewerFileError, Trouble
from .language import _, ngettext, pgettext

_EMOJI = re.compile("[\u231a-\u23ff\u25fd\u25fe\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]")
_MANY_CAUSES = ("server_full", "bad_settings", "no_review")  # only the server's words tell which
_LONGEST_NOTICE = 500
_EMOJI_STYLE = "\ufe0f"

Tone = Literal["quiet", "plain", "gold", "good", "bad"]


@frozen
class Toast:
    """A toast is the line at the bottom of a page."""

    text: str
    tone: Tone = "quiet"
    until_s: float = inf


def displayable(text: str) -> str:
    """Make someone's own text safe to draw: a colour emoji crashes Tk on many Linux systems."""
    text = printable(text)
    return text if sys.platform in ("win32", "darwin") else _EMOJI.sub("□", text).replace(_EMOJI_STYLE, "")


def explain(code: str, message: str = "", address: Address | None = None) -> str:
    """Explain an `error`, a `bye` or a failure to connect. An unknown code keeps the server's words."""
    if sentence := (_refusals() | _endings()).get(code):
        where = address.host_and_port if address else ""
        reason = displayable(message).split(": ", 1)[-1]  # what follows the message's own opening
        if code in _MANY_CAUSES and message:
            return f"{sentence} {displayable(message)[:200]}"
        return sentence.format(address=where, detail=displayable(message), reason=reason)
    return displayable(message)[:200] or displayable(code)[:200]


def explain_closed(closed: Closed, address: Address | None = None) -> str:
    """Say why a join failed or a seat ended, with the exact cause and a ban's end if the server gave them."""
    causes: dict[str | None, str] = {
        "no_new_rooms": _("This server has no such room, and opens no new ones."),
        "by_host": _("The host has banned you from this room."),
        "by_operator": _("The operator has banned you from this server."),
    }
    text = causes.get(closed.detail) or explain(closed.code, closed.message, address)
    if closed.until:
        with suppress(OverflowError, OSError, ValueError):  # a time that no calendar has
            end = time.strftime("%Y-%m-%d %H:%M", time.localtime(closed.until))
            return f"{text} {_('The ban ends at {time}.').format(time=end)}"
    return text


def explain_error(error: Error) -> str:
    if (error.code, error.detail) == ("bad_name", "by_host"):
        return _("The host chose your nickname for this evening.")
    if error.request == "merge" and error.code != "match_running":  # only the server's words tell why
        return displayable(error.message)[:200]
    return explain(error.code, error.message)


def _refusals() -> dict[str, str]:
    return {
        "bad_message": _("The server did not understand that. It may be another version of Minepot."),
        "bad_version": _("That server runs another version of Minepot. Upgrade the older one."),
        "bad_room": _("A room name is 1 to 32 of a-z, 0-9, _ and -."),
        "bad_password": _("That password is wrong. Ask whoever runs the room."),
        "needs_password": _("A password is needed. Ask whoever runs the room."),
        "bad_token": _("Your old seat was gone, so you have a new one."),
        "bad_key": _("The server does not accept your key for this nickname. Choose another nickname."),
        "bad_host_key": _(
            "That host link is out of date. Join without it, or ask the operator for the new one."
        ),
        "seat_in_use": _("Your seat is open in another window."),
        "not_owner": _("You only stand in for the host, so you cannot do that."),
        "bad_name": _("A nickname needs at least one visible character."),
        "bad_address": _("Type an address such as 192.168.1.20 or example.org:18766, or paste a link."),
        "bad_settings": _("The server does not allow those settings."),
        "bad_strategy": _("This server has no such bot."),
        "bad_player": _("That player has already gone."),
        "not_joined": _("Join a room first."),
        "already_joined": _("You are already in a room."),
        "not_host": _("Only the host can do that."),
        "match_running": _("Wait until the match has ended."),
        "no_match": _("The match has ended."),
        "too_few_players": _("A match needs two players. Add a bot, or wait for someone."),
        "not_playing": _("You are watching this match, so you cannot pick."),
        "stale_round": _("Too late: that round had ended."),
        "already_picked": _("You have picked this round, and a pick is final."),
        "bad_cell": _("Pick a hidden cell."),
        "server_full": _("The server has no room for more. Try again later."),
        "banned": _("You are banned from here."),
        "room_closed": _("This room is closed to newcomers."),
        "draining": _("The server is about to shut down, so no new match can start."),
        "no_odds": _("The host does not allow odds."),
        "no_review": _("The server has no review of this match."),
    }


def _endings() -> dict[str, str]:
    return {
        "left": _("You left the room."),
        "kicked": _("The host removed you from the room."),
        "removed": _("You were removed from the room."),
        "replaced": _("Your seat was taken over from another window."),
        "timeout": _("The server heard nothing from you for too long."),
        "too_long": _("That was too long for the server. Try a shorter name or password."),
        "too_fast": _("Too many requests or wrong passwords. Wait a moment, then try again."),
        "too_slow": _("Your connection could not keep up with the room."),
        "shutdown": _("The server has shut down."),
        "closed": _("The room has been closed."),
        "unreachable": _("No server answers at {address}. Check the address, and that the room is open."),
        "unknown_host": _("Cannot find {address}. Check its spelling."),
        "no_answer": _("No answer from {address}. Check the address and the host's firewall."),
        "not_minepot": _("What answers at {address} is not a Minepot server. Check the port."),
        "tls_failed": _("Cannot verify the certificate of {address}: {reason}"),
        "broken": _("The server at {address} sent something that cannot be true, so the window hung up."),
        "forbidden": _("The web server at {address} does not let you in. Ask its operator."),
        "not_found": _("No game is at that link. Check it: a link without a room ends in a slash."),
        "redirected": _(
            "That link leads to another. Open it in a browser, and use the link that it ends at."
        ),
        "bad_gateway": _("The game behind {address} is down or busy. Try again later."),
        "no_websocket": _("{address} opened no WebSocket. Check the link, and whether it needs https://."),
        "tls_setup": _("Cannot set up TLS: {detail}"),
        "too_many_files": _("This computer is out of open files. Close some programs."),
        "lost": _("The connection to {address} was lost. Check the port, and whether it needs tls://."),
        "gave_up": _("The connection to {address} was lost, and did not come back."),
        "cannot_host": _("Cannot open a room on this computer: {detail}"),
    }


def file_trouble(trouble: Trouble) -> str:
    if isinstance(trouble, DamagedFile):
        return _("{file} was damaged. It is kept as {copy}.").format(
            file=trouble.path.name, copy=trouble.moved_to.name
        )
    if isinstance(trouble, NewerFileError):
        return _("Your settings are from a newer Minepot, so changes are not saved.")
    return _("Cannot use your settings folder: {detail}").format(detail=trouble.strerror or trouble)


def level_name(name: str) -> str:
    return {"easy": _("Easy"), "medium": pgettext("level", "Medium"), "hard": _("Hard")}.get(
        name, _("Custom")
    )


def strategy_name(name: str) -> str:
    return {"random": _("Random"), "casual": _("Casual"), "expert": _("Expert")}.get(name, name)


def name_of(player: Player | TotalsRow) -> str:
    """The server's own bots are named in the user's language."""
    strategy, number = player.strategy, player.name.rpartition(" ")[2]
    if not (strategy and number.isdigit()) or strategy_name(strategy) == strategy:
        return displayable(player.name)
    return displayable(_("{strategy} {number}").format(strategy=strategy_name(strategy), number=number))


def total_if_it_differs(player: Player) -> str:
    return "" if player.total == player.score else _("Total {total}").format(total=points(player.total))


def access_tags(access: Access) -> str:
    tags = [(access.closed, _("Closed to newcomers")), (access.locked, _("Password needed"))]
    return " · ".join(text for applies, text in tags if applies)


def notice_text(notice: Notice) -> str:
    if notice.code == "draining":
        return explain("draining")
    if notice.code == "drain_cancelled":
        return _("The server is staying up after all.")
    return _("From the server: {text}").format(text=displayable(notice.text)[:_LONGEST_NOTICE])


def mine_count(mines: int) -> str:
    return ngettext("{count} mine", "{count} mines", mines)


def player_count(players: int) -> str:
    return ngettext("{count} player", "{count} players", players)


def board_size(level: Level) -> str:
    return f"{level.cols} × {level.rows} · {mine_count(level.mines)}"


def clock(seconds: float) -> str:
    """Write a time as `2:05` or `1:02:05`. A countdown shows 0 only when it is over."""
    minutes, second = divmod(max(ceil(seconds), 0), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


def points(score: int) -> str:
    return str(score).replace("-", "−")


def signed(change: int) -> str:
    return f"+{change}" if change > 0 else points(change)


def why_no_odds(error: BaseException) -> str:
    if isinstance(error, ImpossiblePositionError):
        return _("No odds: your flags fit no layout of mines, so at least one is wrong.")
    return _("No odds for this move: they take too long to work out.")

"""Leaving a room, which asks first if anything would be lost."""

from collections.abc import Callable

from ..language import _
from ..pages.dialogs import Message
from ..shell import Shell
from ..widgets.controls import Command
from .visit import Visit


def ask_to_leave(shell: Shell, visit: Visit, then: Command) -> None:
    def leave() -> None:
        visit.end()
        then()

    def ask(words: Callable[[], tuple[str, str]]) -> None:
        """The words are looked up each time, as the language may change while the dialog is open."""
        shell.open_dialog(lambda shell: Message(shell, *words(), (_("Leave"), leave)))

    def close_room(shell: Shell) -> Message:
        text = _("The room runs on this computer, so leaving ends it for everyone in it.")
        return Message(shell, _("Close the room?"), text, (_("Close Room"), leave))

    view, you = visit.session.view, visit.session.view.you
    others = [player for player in view.players[1:] if player.strategy is None]
    if visit.room_closed or you is None:
        leave()
    elif visit.hosted and (others or view.total > len(view.listed)):
        shell.open_dialog(close_room)
    elif view.phase != "lobby" and you.role == "player":
        ask(
            lambda: (_("Leave the match?"), _("You give up your seat, and cannot come back into this match."))
        )
    elif you.score or you.total:
        ask(lambda: (_("Leave the room?"), _("You give up your seat and your points.")))
    elif view.is_host and any(player.connected for player in others):
        ask(lambda: (_("Leave the room?"), _("You are the host. Someone else takes over.")))
    else:
        leave()

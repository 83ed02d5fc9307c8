"""With these dialogs a host stops a match, and kicks, bans or erases a player."""

from collections.abc import Callable
from functools import partial

from minepot.protocol.events import Player
from minepot.protocol.requests import CheckBan, Kick, Request, Stop

from ...language import _, ngettext
from ...room.session import UNASKED
from ...wording import name_of
from ..look import icons
from ..pages.dialogs import Message
from ..shell import Shell
from ..widgets.controls import Button, Switch, change, paragraph, wrappable
from .visit import Visit


def confirm(visit: Visit, words: Callable[[], tuple[str, str, str]], request: Request) -> None:
    """Ask before sending `request`. `words` gives a title, a text and a button, in the present language."""

    def make(shell: Shell) -> Message:
        title, text, caption = words()
        return Message(shell, title, text, (caption, partial(send_and_close, visit, request)))

    visit.shell.open_dialog(make)


def send_and_close(visit: Visit, request: Request) -> None:
    visit.session.send(request)
    visit.shell.close_dialog()


def ask_to_stop(visit: Visit) -> None:
    def words() -> tuple[str, str, str]:
        return _("Stop the match?"), _("It ends for everyone, with the scores so far."), _("Stop Game")

    confirm(visit, words, Stop())


def ask_to_kick(visit: Visit, player: Player) -> None:
    visit.kicks.ban_reach = None
    if player.strategy is None and visit.session.in_full_charge:
        visit.session.send(CheckBan(player.id, id=UNASKED))
    visit.shell.open_dialog(KickDialog, visit, player, {"erase": True})


class KickDialog(Message):
    """A player who has gone is marked `kicked`, and can be erased or banned. A stand-in can only kick."""

    def __init__(self, shell: Shell, visit: Visit, player: Player, ticked: dict[str, bool]) -> None:
        self._visit, self._player, self._ticked = visit, player, ticked
        self._may_ban = visit.session.in_full_charge
        title = _("Remove {name}?").format(name=name_of(player))
        text, caption = _("They lose their seat in this room."), _("Kick")
        if player.kicked:
            text, caption = _("They have no seat in this room."), _("Erase")
        super().__init__(shell, title, text, (caption, partial(self._kick, ban=False)))
        self._erase = Switch(
            self.body, _("Erase their name and points"), partial(ticked.__setitem__, "erase")
        )
        self._reach = paragraph(self.body)
        if self._may_ban:
            self._erase.grid(sticky="w", pady=(self.px(6), 0))
        if self._may_ban and player.strategy is None:  # the server's own bots have no address to ban
            paragraph(self.body, _("A ban keeps newcomers from their address out of this room.")).grid(
                sticky="ew", pady=(self.px(6), 0)
            )
            self._reach.grid(sticky="ew")
            caption = _("Ban") if player.kicked else _("Kick and Ban")
            ban = Button(self.body, caption, partial(self._kick, ban=True), icons.lock)
            ban.guarded().grid(sticky="ew", pady=(self.px(8), 0))

    def refresh(self, now_s: float) -> None:
        self._erase.set(self._ticked["erase"])
        if (reach := self._visit.kicks.ban_reach) is None or reach.player != self._player.id:
            return
        if reach.others:
            sharing = ngettext(
                "{count} other player here shares that address, and stays.",
                "{count} other players here share that address, and stay.",
                reach.others,
            )
            you = self._visit.session.view.you
            if reach.yours and not (you and you.owner):  # an owner gets in past a ban
                sharing += " " + _("That address is yours too: once you leave, you cannot come back.")
            change(self._reach, text=wrappable(sharing), foreground=self.look.palette.accent)
        else:
            change(self._reach, text=_("Nobody else here shares that address."))

    def _kick(self, *, ban: bool) -> None:
        erase = (self._player.kicked and not ban) or (self._may_ban and self._ticked["erase"])
        send_and_close(self._visit, Kick(self._player.id, ban or None, erase or None))

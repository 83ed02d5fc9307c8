"""A host's buttons beside a name lead to these dialogs, which rename, appoint or merge that player."""

from functools import partial

from attrs import evolve

from minepot.protocol.codes import Refusal
from minepot.protocol.events import Player, TotalsRow
from minepot.protocol.names import clean_nickname
from minepot.protocol.requests import Appoint, Merge, Rename

from ...language import _
from ...room.rivals import everyone_is_listed
from ...wording import displayable, explain, name_of
from ..look import icons
from ..pages.dialogs import Dialog
from ..shell import Shell
from ..widgets.controls import Button, paragraph
from ..widgets.form import Form
from ..widgets.row_list import Row, RowButton
from .moderation import ask_to_kick, confirm, send_and_close
from .totals_list import TotalsList
from .visit import Visit


def host_buttons(visit: Visit, player: Player) -> list[RowButton]:
    """Return the buttons for what the viewer may do about someone in a list, who may have gone since."""
    session, view = visit.session, visit.session.view
    if not (session.in_charge and view.you) or player.id == view.you.id:
        return []
    seated = next((each for each in session.players if each.id == player.id), None)
    player = seated or evolve(player, kicked=player.kicked or everyone_is_listed(view))
    if view.is_stand_in and (player.kicked or not player.connected):  # whoever they stand in for is away
        return []

    def edit() -> None:
        visit.shell.open_dialog(PersonDialog, visit, player, {"name": player.name})

    buttons: list[RowButton] = [] if player.strategy else [(icons.pencil, edit)]
    return buttons if player.owner else [*buttons, (icons.cross, partial(ask_to_kick, visit, player))]


def ask_to_merge(visit: Visit, player: Player) -> None:
    visit.shell.open_dialog(MergeDialog, visit, player)


class PersonDialog(Dialog):
    def __init__(self, shell: Shell, visit: Visit, player: Player, typed: dict[str, str]) -> None:
        super().__init__(shell, name_of(player), (_("Rename"), self._rename))
        self._visit, self._player, self._typed = visit, player, typed
        session, gap = visit.session, (0, self.px(8))
        if session.in_full_charge and not (player.kicked or player.role == "spectator"):
            Button(self.body, _("Make Host"), self._appoint, icons.crown).grid(sticky="ew", pady=gap)
            if session.view.phase == "lobby" and player.member and not player.bot:
                merge = partial(ask_to_merge, visit, player)
                Button(self.body, _("Merge"), merge, icons.person).grid(sticky="ew", pady=gap)
        self.form = Form(typed, self._rename)
        self.form.field(self.body, "name", _("Nickname")).grid(sticky="ew", pady=gap)
        paragraph(self.body, _("They cannot change it back this evening.")).grid(sticky="ew")
        self.first_focus = self.form.boxes["name"]
        self.form.boxes["name"].select_range(0, "end")

    def _rename(self) -> None:
        try:
            name = clean_nickname(self._typed["name"])
        except Refusal as refusal:
            self.shell.say(explain(refusal.code), "bad")
        else:
            send_and_close(self._visit, Rename(name, self._player.id))

    def _appoint(self) -> None:
        player, you = self._player, self._visit.session.view.you

        def words() -> tuple[str, str, str]:
            title = _("Make {name} the host?").format(name=name_of(player))
            text = _("They get the host's controls in your place.")
            if you and you.owner and player.member:
                text = _("They get the host's controls, and own this room in your place.")
            elif you and you.owner:
                text = _(
                    "They get the host's controls too. You stay the owner, because they joined without a key."
                )
            return title, text, _("Make Host")

        confirm(self._visit, words, Appoint(player.id))


class MergeDialog(Dialog):
    def __init__(self, shell: Shell, visit: Visit, player: Player) -> None:
        super().__init__(shell, _("Who was {name} before?").format(name=name_of(player)), width=440)
        self._visit, self._player = visit, player
        about = _(
            "For a regular with a new phone. {name} takes over the old name, and their totals are added up."
        )
        paragraph(self.body, about.format(name=name_of(player))).grid(sticky="ew", pady=(0, self.px(8)))
        self.list = TotalsList(self.body, self._make_choosable)
        self.list.grid(sticky="ew")
        visit.session.totals.forget()

    def refresh(self, now_s: float) -> None:
        session = self._visit.session
        rows, you = session.totals.rows("season"), session.view.you or self._player
        others = [row for row in rows or () if not row.bot and row.player not in (self._player.id, you.id)]
        self.list.show_table(rows and others)

    def _make_choosable(self, row: Row, old: TotalsRow) -> list[RowButton]:
        player = self._player

        def words() -> tuple[str, str, str]:
            title = _("Merge {name} into {old}?").format(name=name_of(player), old=displayable(old.name))
            text = _("They become one player, with the points of both. This cannot be undone.")
            return title, text, _("Merge")

        row.on_click(partial(confirm, self._visit, words, Merge(player.id, old.name)))
        return []

"""Create Room."""

from attrs import Factory, define

from minepot.protocol import Closed

from ...hosting import HostedRoom
from ...room_session import Ticket
from ..language import _
from ..room.page import enter_room
from ..room.visit import Visit
from ..shell import Shell, Toast
from ..widgets.controls import Button, paragraph
from ..widgets.form import Form
from ..wording import explain
from .page import Page


@define
class _Draft:
    typed: dict[str, str] = Factory(dict)
    busy: bool = False
    abandoned: bool = False
    failure: Closed | None = None
    visit: Visit | None = None


def open_create_page(shell: Shell) -> None:
    draft = _Draft({"name": shell.preferences.current.name, "password": shell.options.password})
    shell.go(lambda shell: CreatePage(shell, draft))


class CreatePage(Page):
    def __init__(self, shell: Shell, draft: _Draft) -> None:
        super().__init__(shell, _("Create Room"), back=shell.go_home)
        self._draft = draft
        self.form = Form(draft.typed, self._create)
        panel = self.centred_card(360)
        about = _("The room runs on this computer while you are in it. Others join by the address it shows.")
        paragraph(panel, about).grid(sticky="ew")
        self.form.field(panel, "name", _("Nickname")).grid(sticky="ew", pady=self.px(14))
        self.form.field(panel, "password", _("Password (optional)")).grid(sticky="ew")
        self._create_button = Button(panel, _("Create Room"), self._create, style="Accent")
        self._create_button.grid(sticky="ew", pady=(self.px(20), 0), ipady=self.px(4))

    def take_focus(self) -> None:
        self.form.boxes["name"].focus_set()

    def escape(self) -> None:
        self.shell.go_home()

    def left(self) -> None:
        self._draft.abandoned = True
        if self._draft.visit:
            self._draft.visit.stop_knocking()

    def refresh(self, now_s: float) -> None:
        failure = self._draft.failure
        self._create_button.enable(not self._draft.busy)
        self.prompt = Toast(explain(failure.code, failure.message), "bad") if failure else None

    def _create(self) -> None:
        shell, draft = self.shell, self._draft
        if draft.busy:
            return
        draft.busy, draft.failure = True, None
        name, password = shell.preferences.take_name(draft.typed["name"]), draft.typed["password"] or None

        def failed(failure: Closed) -> None:
            draft.busy, draft.failure = False, failure

        def opened(room: HostedRoom) -> None:
            if draft.abandoned:
                shell.network.wind_up(room.stop)
            else:
                draft.visit = enter_room(shell, Ticket(room.own_address, name, password), failed, hosted=room)

        where = shell.options.listen_host, shell.options.listen_port
        shell.network.attempt(lambda: HostedRoom(shell.network.reactor, password, *where), opened, failed)

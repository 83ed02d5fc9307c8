"""The Create Room page starts a server in this process, and joins it."""

from minepot.protocol import Closed

from ...language import _
from ...room.hosting import HostedRoom
from ...room.session import Ticket
from ...wording import Toast, explain_closed
from ..room.page import enter_room
from ..room.visit import Visit
from ..shell import Shell
from ..widgets.controls import Button, paragraph
from ..widgets.form import Form
from .page import Page


class _Draft:
    """The draft has what the page holds and does, apart from its widgets."""

    def __init__(self, shell: Shell) -> None:
        self.typed = {"name": shell.preferences.current.name, "password": shell.options.password}
        self.busy = False
        self.failure: Closed | None = None
        self._shell = shell
        self._abandoned = False
        self._visit: Visit | None = None

    def create(self) -> None:
        if self.busy:
            return
        self.busy, self.failure = True, None
        shell, network = self._shell, self._shell.network
        name, password = shell.preferences.take_name(self.typed["name"]), self.typed["password"] or None

        def opened(room: HostedRoom) -> None:
            if self._abandoned:
                network.call_before_stop(room.stop)
            else:
                ticket = Ticket(room.own_address, name, password, host_key=room.host_key)
                self._visit = enter_room(shell, ticket, self._failed, hosted=room)

        where = shell.options.listen_host, shell.options.listen_port
        network.attempt(lambda: HostedRoom(network.reactor, password, *where), opened, self._failed)

    def abandon(self) -> None:
        self._abandoned = True
        if self._visit:
            self._visit.cancel_joining()

    def _failed(self, failure: Closed) -> None:
        self.busy, self.failure = False, failure


def open_create_page(shell: Shell) -> None:
    shell.go(CreatePage, _Draft(shell))


class CreatePage(Page):
    def __init__(self, shell: Shell, draft: _Draft) -> None:
        super().__init__(shell, _("Create Room"), back=shell.go_home)
        self._draft = draft
        self.form = Form(draft.typed, draft.create)
        panel = self.centred_card(360)
        about = _(
            "The room runs on this computer while you are in it. Others join by its link or its address."
        )
        paragraph(panel, about).grid(sticky="ew")
        self.form.field(panel, "name", _("Nickname")).grid(sticky="ew", pady=self.px(14))
        self.form.field(panel, "password", _("Password (optional)")).grid(sticky="ew")
        self._create_button = Button(panel, _("Create Room"), draft.create, style="Accent")
        self._create_button.grid(sticky="ew", pady=(self.px(20), 0), ipady=self.px(4))
        self.first_focus = self.form.boxes["name"]

    def left(self) -> None:
        self._draft.abandon()

    def refresh(self, now_s: float) -> None:
        failure = self._draft.failure
        self._create_button.enable(not self._draft.busy)
        self.prompt = Toast(explain_closed(failure), "bad") if failure else None

"""One connection of a script's client, and the answers that it still waits for.

Most requests have no answer of their own, so each is followed by a ping, whose pong says that the server has
dealt with it. A join needs none, since it ends with `ready`. The server answers in order, so a refusal
belongs to the oldest request whose answer has not yet come.
"""

from collections import deque
from collections.abc import Callable
from math import inf

from attrs import Factory, define
from twisted.internet.defer import Deferred

from minepot.protocol import events, requests
from minepot.protocol.client.channel import Channel
from minepot.protocol.client.status import Closed, diagnose
from minepot.protocol.codec import encode
from minepot.protocol.events import Event

from ..link import Link
from .stages import Stage

Message = requests.Request | bytes


@define(eq=False)
class Answer:
    is_to_a_join: bool = False
    came: Deferred[None] = Factory(Deferred)  # it also fires if the connection ends first
    refusal: events.Error | events.Bye | None = None
    failure: Closed | None = None  # why the connection broke before it came


class _PatientChannel(Channel):
    most_unanswered_pings = inf  # the script says when a client hangs up, even after a long freeze


class Connection:
    def __init__(
        self,
        stage: Stage,
        on_event: Callable[["Connection", Event], None],
        on_end: Callable[["Connection"], None],
    ) -> None:
        self.channel = _PatientChannel(
            stage.clock, self._receive, lambda cause: self.fail(diagnose(cause, stage.address))
        )
        self.link = Link(stage.clock, self.channel)
        self.is_open = True
        self._on_event = on_event
        self._on_end = on_end
        self._due: deque[Answer] = deque()
        self._latest = Answer()

    def send(self, message: Message) -> None:
        self.link.write(message if isinstance(message, bytes) else encode(message))

    def ask(self, message: Message | None) -> Answer:
        """With no message, this only passes a barrier."""
        answer = self._latest = Answer(isinstance(message, requests.Join))
        self._due.append(answer)
        if message is not None:
            self.send(message)
        if not answer.is_to_a_join:
            self.channel.sync().addCallback(lambda passed: self._answer_oldest() if passed else None)
        return answer

    def fail(self, failure: Closed) -> None:
        for answer in self._due:
            answer.failure = failure
        self.close()

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            self.channel.close()
            self._on_end(self)
            while self._due:
                self._answer_oldest()  # last, as a live script goes on from inside it

    def _receive(self, event: Event) -> None:
        self._on_event(self, event)
        if isinstance(event, events.Bye):
            for answer in self._due:
                answer.refusal = answer.refusal if event.code == "left" else event
            self.close()
        elif isinstance(event, events.Error | events.Ready):
            # A request that is worked on elsewhere, such as a review, can be refused after its pong.
            answer = self._due[0] if self._due else self._latest
            if isinstance(event, events.Error):
                answer.refusal = event
            if answer.is_to_a_join and self._due:
                self._answer_oldest()

    def _answer_oldest(self) -> None:
        self._due.popleft().came.callback(None)

"""The clumsy host: Sam again, who comes late by the host link, sleeps 6 minutes and opens second tabs.

Beside the guest's checks, after each step:

- Sam owns the room and has the host's controls, and Hal has never been more than a stand-in since Sam came
- between matches, the evening's totals are the sums of the matches that Hal saw end
"""

from collections import Counter

from tests.client.web.clumsy import moves
from tests.client.web.clumsy.guest import Guest
from tests.support.browser import link_to
from tests.support.operating import Admin
from tests.support.sockets import Wire, wait_until

SLEEP_S = 360


class Host(Guest):
    def arrive(self):
        self.scores = {}  # by match
        self.answers = {}  # the last of each type that Hal was sent
        self.start_server()
        self.hal = Wire(self.address).join(name="Hal", key="h" * 22)
        self.host_key = "#" + Admin(self.data)("link").strip().partition("#")[2]
        self.take_seat(self.host_key)
        self.find_seat()

    def hear(self, event):
        self.answers[event["type"]] = event
        if event["type"] == "standings":
            self.scores[event["match"]] = {player["name"]: player["score"] for player in event["players"]}
        super().hear(event)

    def ask(self, answer, request, **fields):
        self.answers.pop(answer, None)
        self.hal.send(request, **fields)
        self.truth()
        return self.answers.get(answer, {})

    def check(self):
        super().check()
        view = self.truth()
        assert view.host == self.seat or view.is_stand_in, "Hal has become the host"
        assert "#" not in self.page.url, "the address bar shows the host key"
        if self.relay.is_sound and self.seen.screen in ("lobby", "results"):
            assert self.seen.hosts, "the host has no controls"
        ended = len(self.scores)
        rows = self.ask("totals", "list_totals", span="evening", offset=0, limit=10)["rows"]
        if ended == len(self.scores):
            totals = Counter()
            for scores in self.scores.values():
                totals.update(scores)
            assert Counter({row["name"]: row["points"] for row in rows}) == totals, "points were lost"


def sleep(host):
    """The seat expires meanwhile, and Hal tries to lock its owner out."""
    if not host.relay.is_sound:
        return False
    host.relay.cut()
    wait_until(lambda: host.skip(15, host.truth) or host.hal.view.is_host)
    host.skip(SLEEP_S, host.truth)
    assert [player.name for player in host.hal.view.listed] == ["Hal"]
    refusal = host.ask("error", "set_access", closed=True)
    assert refusal.get("code") == "not_owner", "Hal has become the host"
    moves.mend_link(host)
    host.find_seat()
    return True


def open_second_tab(host):
    """The first tab is awake, or else asleep with its connection cut. Either way it must give the seat up."""
    if not host.relay.is_sound:
        return False
    first = host.page
    if host.random.random() < 0.5:
        host.relay.cut()
        moves.mend_link(host)
    host.open_tab(host.random.choice(["", host.host_key]))
    host.check()
    offer, second = first.get_by_role("button", name="Continue as Sam"), host.page
    is_seated = "witness.lookOnceBack().then((seen) => JSON.parse(seen).online)"

    def has_given_up():
        assert second.evaluate("witness.look(0).then((seen) => JSON.parse(seen).online)"), (
            "a waking tab took the seat back"
        )
        return first.evaluate(is_seated) is False and offer.count()

    wait_until(has_given_up)
    first.close()
    return True


def reopen_host_link(host):
    """Not while a sheet is open or closing, whose step back in the history could cancel the load."""
    if not host.relay.is_sound or host.page.evaluate("history.state"):
        return False
    with host.page.expect_event("load"):
        host.page.goto(link_to(host.relay.address) + host.host_key)
    return True


# Back is left out, since a link that is opened again adds to the browser's history.
HOST_MOVES = moves.MOVES | {sleep: 8, open_second_tab: 8, reopen_host_link: 2, moves.go_back: 0}

"""A seeded, clumsy guest, who hosts a room from a phone behind a bad relay.

Sam, the guest, makes one random move in each step. Hal plays on a plain socket straight to the server, and
what he is sent stands for the server's truth. After each step:

- every call that was sent or revealed is one that the screen named when Sam aimed at its button
- no match was started, and no seat left, unless Sam meant it
- Sam has one seat, and the score on the screen is the server's
- the console has no error

The server runs in real time, so a round may end in the middle of any move. The seed fixes Sam's choices, but
not those moments. The page's own timers run only when `witness.js` is told to let time pass.
"""

import json
from collections import Counter, deque
from contextlib import ExitStack, contextmanager
from pathlib import Path
from random import Random
from types import SimpleNamespace

from playwright.sync_api import Error as BrowserError

from minepot.engine import cell_name
from tests.support.browser import PHONE, link_to
from tests.support.relay import Relay
from tests.support.skipping import skipping_server
from tests.support.sockets import PATIENCE_S, Wire, free_port, wait_until

SIDE = 12
ROOM = ("--rows", SIDE, "--cols", SIDE, "--match", "10s", "--round", "2500ms", "--hold", "100ms")
GLANCE_MS = 1_000  # a guest who means to press something has looked for this long
SLIP_MS = 200  # a finger that is already on its way cannot be stopped for this long
THUMB_PX = 14
OFF_CENTRE = 0.35
# The browser itself reports a broken link in the console.
NETWORK_NOISE = ("WebSocket connection to", "net::ERR_")
FINAL_REQUESTS = {"start", "leave", "stop", "kick"}


class Guest:
    def __init__(self, context, seed, data):
        self.random = Random(seed)
        self.counts = Counter()
        self.recent = deque(maxlen=12)
        self.errors = []
        self.named_calls = set()  # (match, round, cell, mine)
        self.means_to_start = False
        self.steps = self.starts_sent = 0
        self.context, self.data = context, data
        self.hal = self.seat = None
        self._server = ExitStack()
        self._options, self._port = (*ROOM, "--data", data), free_port()
        context.add_init_script(path=Path(__file__).with_name("witness.js"))
        context.on("weberror", lambda error: self.errors.append(str(error.error)))
        context.on("console", self._heed)

    def arrive(self):
        self.start_server()
        self.take_seat()
        self.hal = Wire(self.address).join(name="Hal")
        self.find_seat()

    def take_seat(self, fragment=""):
        self.relay = Relay(self.address)
        self.open_tab(fragment)
        self.page.get_by_label("Nickname").fill("Sam")
        wait_until(self._is_seated)

    def find_seat(self):
        wait_until(self._is_seated)
        self.seat = next(player.id for player in self.truth().listed if player.name != "Hal")

    def start_server(self):
        self.address, self.skip = self._server.enter_context(skipping_server(*self._options, port=self._port))
        if self.hal:
            self.hal.close()
            self.hal = Wire(self.address).join(token=self.hal.token)

    def stop_server(self):
        self._server.close()

    def open_tab(self, fragment=""):
        self.page = self.context.new_page()
        self._touch = self.context.new_cdp_session(self.page)
        self.page.goto(link_to(self.relay.address) + fragment)

    # Eyes and thumbs

    def look(self, ms=GLANCE_MS):
        return self._take_in(self.page.evaluate("ms => witness.look(ms)", ms))

    def tap(self, box):
        x, y = (
            box[start] + box[length] * (0.5 + self.random.uniform(-OFF_CENTRE, OFF_CENTRE))
            for start, length in (("x", "width"), ("y", "height"))
        )
        finger = {"x": x, "y": y, "radiusX": THUMB_PX, "radiusY": THUMB_PX}
        self._touch.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [finger]})
        self._touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        return self._take_in(self.page.evaluate("ms => witness.lookAfterTap(ms)", SLIP_MS))

    def press(self, *names):
        """Taps one of these buttons if any is in sight, and now and then taps it twice."""
        if not (found := [name for name in names if name in self.seen.buttons]):
            return False
        box = self.seen.buttons[self.random.choice(found)]
        self.tap(box)
        if self.random.random() < 0.3:
            self.counts["double taps"] += 1
            self.tap(box)
        return True

    def aim_at_call(self):
        """Returns the name of a call button, having noted the call that the screen says it would make."""
        mine = self.random.random() < 0.4
        self.named_calls.add((self.truth().match, self.seen.round, self.seen.chosen, mine))
        return "Mine" if mine else "Not a mine"

    # The checks

    def truth(self):
        """Returns the server's view of the room, as of now."""
        self.hal.send("ping")
        while (event := self.hal.read())["type"] != "pong":
            self.hear(event)
        return self.hal.view

    def hear(self, event):
        if event["type"] == "reveal":
            for player, row, col, mine in event["calls"]:
                if player == self.seat:
                    self._check_call(self.hal.view.match, event["round"], row, col, mine)
                    self.counts["calls revealed"] += 1

    def check(self):
        if self.relay.is_sound:
            try:
                wait_until(self._is_up_to_date)
            except AssertionError as error:
                if "never held" not in str(error):
                    raise
                raise AssertionError(f"the screen never showed the server's state: {self._state}") from None
        view = self.truth()
        guests = [(player.id, player.name) for player in view.listed if player.name != "Hal"]
        assert guests == [(self.seat, "Sam")], f"the guest does not have one seat: {guests}"
        assert view.match <= self.starts_sent, "a match was started unasked"
        assert not self.seen.overflows, "the page is wider than the phone"
        assert not self.errors, f"the console has an error: {self.errors}"

    def _is_seated(self):
        seen = self._take_in(self.page.evaluate("witness.lookOnceBack()"))
        if seen.screen == "join" and "Join" in seen.buttons:
            self.look()
            self.press("Continue as Sam", "Join")
        return seen.online and seen.screen != "join"

    def _is_up_to_date(self):
        self._state = "it is offline"
        if not self._is_seated():
            return False
        view, seen = self.truth(), self.seen
        ranked = view.standings.players if view.standings and seen.screen == "results" else view.listed
        score = next((player.score for player in ranked if player.id == self.seat), 0)
        if view.phase == "lobby" and seen.screen == "results" and seen.score not in (None, score):
            assert self.look(0).score == score, f"the results show {self.seen.score} points, not {score}"
        round = 0 if view.phase == "lobby" else view.round
        self._state = f"{seen.score} points in round {seen.round}, not {score} in {round}; {seen.status!r}"
        return seen.score in (None, score) and seen.round == round and "Sending" not in seen.status

    def _take_in(self, screen):
        self.seen = SimpleNamespace(**json.loads(screen))
        for request in self.seen.sent:
            if request["type"] == "pick":
                if request["idle"]:  # an idle player's choice outlasts its round
                    self.named_calls |= {
                        (match, request["round"], *call) for match, _, *call in self.named_calls
                    }
                self._check_call(*(request[name] for name in ("match", "round", "row", "col", "mine")))
            elif request["type"] == "start" and self.means_to_start:
                self.starts_sent += 1
            else:
                assert request["type"] not in FINAL_REQUESTS, f"the page sent {request['type']} unasked"
        return self.seen

    def _check_call(self, match, round, row, col, mine):
        call = (match, round, cell_name(row, col), mine)
        assert call in self.named_calls, f"the screen never named the call {call}"

    def _heed(self, message):
        if message.type == "error" and not any(noise in message.text for noise in NETWORK_NOISE):
            self.errors.append(message.text)


@contextmanager
def seated_guest(browser, seed, data, script=None, kind=Guest):
    """`script` stands in for the page's own."""
    with browser.new_context(locale="en", reduced_motion="reduce", **PHONE) as context:
        context.set_default_timeout(1000 * PATIENCE_S)
        if script:
            context.route(
                "**/app.js?*", lambda route: route.fulfill(body=script, content_type="text/javascript")
            )
        guest = kind(context, seed, data)
        try:
            guest.arrive()
            yield guest
        finally:
            guest.stop_server()
            for end in (guest.hal, getattr(guest, "relay", None)):
                if end:
                    end.close()


def stumble(guest, moves, steps):
    """Makes that many moves, drawn by their weights. A move that does not fit the screen is not counted."""
    for _ in range(steps):
        guest.steps += 1
        try:
            wait_until(lambda: _make_a_move(guest, moves))
            guest.check()
        except (AssertionError, BrowserError) as error:
            raise AssertionError(
                f"{error}\nat step {guest.steps}, after: {', '.join(guest.recent)}"
            ) from error


def _make_a_move(guest, moves):
    guest.look()
    for move in guest.random.choices(list(moves), moves.values(), k=10):
        guest.recent.append(f"{move.__name__} ({guest.seen.screen})")
        if move(guest):
            guest.counts[move.__name__] += 1
            return True
        guest.recent.pop()
    return False

"""Faults that the page once had. Each is put back by changing its script, to show that the guest finds it."""

from attrs import frozen

from minepot.client.web.site import site_files
from tests.client.web.clumsy import host, moves
from tests.client.web.clumsy.guest import Guest


@frozen
class Fault:
    changes: dict[str, str]
    complaint: str
    moves: tuple  # those that meet it soonest
    kind: type = Guest

    def script(self):
        script = site_files()["app.js"].decode()
        for sound, faulty in self.changes.items():
            assert script.count(sound) == 1, f"the page has changed, so plant this another way: {sound}"
            script = script.replace(sound, faulty)
        return script


FAULTS = {
    "a visited cell takes its neighbours' taps": Fault(
        {"stopsTab ? 0 : -1": "null"}, "a tap on", (moves.start, moves.choose)
    ),
    "a late tap presses Rematch": Fault(
        {"PAUSE_MS = 700": "PAUSE_MS = 0"}, "sent start unasked", (moves.start, moves.call_late)
    ),
    "a choice outlives its round": Fault(
        {"if (round !== this.#round) {": "if (!this.#round) {"},
        "never named the call",
        (moves.start, moves.call_late),
    ),
    "a tap behind a dialog starts the match": Fault(
        {"isModal = Boolean(sheet)": "isModal = false"}, "sent start unasked", (moves.tap_behind_dialog,)
    ),
    "a host leaves without being asked": Fault(
        {"if (hasStake &&": "if (false &&"}, "sent leave unasked", (moves.nearly_leave,)
    ),
    "Back leaves the page": Fault(
        {"backButton.update(Boolean(roomScreen?.canGoBack))": ""},
        "Back left the page",
        (moves.fiddle, moves.go_back),
    ),
    "a closed tab loses its seat": Fault(
        {"of storedItems()": "of []", "secret(label) ?? ": ""}, "does not have one seat", (moves.scan_again,)
    ),
    "a lost call goes unmentioned": Fault(
        {"call?.isOpen ? call : null": "null"}, "a lost call got only", (moves.start, moves.call_into_silence)
    ),
    "your rounds do not add up": Fault(
        {"unseen !== 0": "false"},
        "the results show",
        (moves.start, moves.miss_the_reveal, moves.add_up_rounds),
    ),
    "a waking tab takes the seat back": Fault(
        {"borrowed: undefined, if_free: true": "borrowed: undefined"},
        "took the seat back",
        (host.open_second_tab,),
        host.Host,
    ),
    "a host who slept comes back as a stranger": Fault(
        {
            "if_free: true": "key: keyOf(String(Math.random()))",
            "= hostKey();": "= this.#hasSeat ? undefined : hostKey();",
        },
        "Hal has become the host|has no controls|does not have one seat",
        (host.sleep,),
        host.Host,
    ),
}

"""A long run of the clumsy guest: `python -m tests.client.web.clumsy --steps 5000`."""

from argparse import ArgumentParser
from tempfile import TemporaryDirectory

from tests.client.web.clumsy.faults import FAULTS
from tests.client.web.clumsy.guest import Guest, seated_guest, stumble
from tests.client.web.clumsy.host import HOST_MOVES, Host
from tests.client.web.clumsy.moves import MOVES
from tests.support.browser import chromium

REPORT_EVERY = 100

parser = ArgumentParser(description=__doc__)
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--steps", type=int, default=5_000)
parser.add_argument("--plant", choices=FAULTS, help="put this fault back")
parser.add_argument("--host", action="store_true", help="run the clumsy host instead")
options = parser.parse_args()
script = options.plant and FAULTS[options.plant].script()
kind, moves = (Host, HOST_MOVES) if options.host else (Guest, MOVES)

with chromium() as browser, TemporaryDirectory() as data:
    with seated_guest(browser, options.seed, data, script, kind) as guest:
        try:
            for done in range(0, options.steps, REPORT_EVERY):
                stumble(guest, moves, min(REPORT_EVERY, options.steps - done))
                print(f"{guest.steps} steps", flush=True)
        finally:
            print(
                f"matches: {guest.hal.view.match}",
                *(f"{what}: {n}" for what, n in guest.counts.items()),
                sep="\n",
            )
    print(f"{options.steps} steps of seed {options.seed} found no fault")

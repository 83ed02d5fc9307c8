"""A long run of the clumsy guest: `python -m tests.client.web.clumsy --steps 5000`."""

from argparse import ArgumentParser
from tempfile import TemporaryDirectory

from tests.client.web.clumsy.faults import FAULTS
from tests.client.web.clumsy.guest import seated_guest, stumble
from tests.client.web.clumsy.moves import MOVES
from tests.support.browser import chromium

REPORT_EVERY = 100

parser = ArgumentParser(description=__doc__)
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--steps", type=int, default=5_000)
parser.add_argument("--plant", choices=FAULTS, help="put this fault back")
options = parser.parse_args()
script = options.plant and FAULTS[options.plant].script()

with chromium() as browser, TemporaryDirectory() as data:
    with seated_guest(browser, options.seed, data, script) as guest:
        try:
            for done in range(0, options.steps, REPORT_EVERY):
                stumble(guest, MOVES, min(REPORT_EVERY, options.steps - done))
                print(f"{guest.steps} steps", flush=True)
        finally:
            print(
                f"matches: {guest.hal.view.match}",
                *(f"{what}: {n}" for what, n in guest.counts.items()),
                sep="\n",
            )
    print(f"{options.steps} steps of seed {options.seed} found no fault")

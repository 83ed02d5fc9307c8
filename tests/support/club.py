"""A `World` with a room of members, called `club`."""

from tests.support.memory import LAYOUT, MINE, OTHER_MINE, World
from tests.support.storage import StoredWorld

HOUR, DAY = 3600, 24 * 3600


def key(name):
    return f"the secret key of {name}".ljust(22, ".")


class Club(World):
    def member(self, name, **fields):
        return self.join(name, **{"room": "club", "key": key(name), "grace": True, **fields})

    def people(self, *names, **fields):
        return [self.member(name, **fields) for name in names]

    def turned_away(self, name, host="127.0.0.1", **fields):
        fields = {"room": "club", "key": key(name), **fields}
        return self.connect(host).refusal("join", version=1, name=name, **fields)

    def start(self, host, **settings):
        host.do("configure", layout=LAYOUT, **settings)
        host.do("start")

    def play(self, winner, loser, host=None):
        """Play a match of one round, in which the winner gains 5 and the loser loses 2."""
        self.start(host or winner)
        winner.pick(MINE)
        loser.pick(OTHER_MINE, False)
        self.wait(20 if winner.view.phase == "picking" else 3)
        (host or winner).do("stop")

    def totals(self, peer, span="evening"):
        rows = peer.do("list_totals", span=span, offset=0, limit=500)[-1]["rows"]
        return [(row["name"], row["points"], row["matches"], row["wins"], row["rank"]) for row in rows]


class StoredClub(Club, StoredWorld):
    pass

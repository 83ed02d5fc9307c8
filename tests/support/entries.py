"""Contest entries for tests. They do not import Minepot, and so start quickly."""

import json
import sys
from textwrap import indent

ANSWER = 'row, col = turn["hidden_cells"][0]\nprint(json.dumps({"row": row, "col": col, "mine": False}))'


def write_program(folder, each_turn=ANSWER, first='print("{}")'):
    """`each_turn` and `first` are Python. The former has `turn`."""
    folder.mkdir(parents=True)
    loop = "for line in sys.stdin:\n    turn = json.loads(line)\n" + indent(each_turn, "    ")
    (folder / "main.py").write_text(f"import json, os, sys, time\n{first}\n{loop}\n")
    (folder / "bot.toml").write_text(f"command = {json.dumps([sys.executable, '-S', 'main.py'])}")
    return folder

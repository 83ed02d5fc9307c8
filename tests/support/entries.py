"""Contest entries for tests."""

import io
import json
import sys
from textwrap import indent
from zipfile import ZIP_DEFLATED, ZipFile

from minepot.bots.entries.confinement import why_not_confinable
from minepot.bots.programs.program import ProgramLimits

UNCONFINABLE = why_not_confinable()
TRUST_IF_NEEDED = ("--trust-entries",) if UNCONFINABLE else ()
PATIENT = ProgramLimits(move_ms=60_000, start_ms=60_000)
PLAY = "def play(view, rng): return *rng.choice(view.hidden_cells), False\n"
ANSWER = 'row, col = turn["hidden_cells"][0]\nprint(json.dumps({"row": row, "col": col, "mine": False}))'


def write_program(folder, each_turn=ANSWER, first='print("{}")'):
    """`each_turn` and `first` are Python. The former has `turn`. Without Minepot, it starts quickly."""
    folder.mkdir(parents=True)
    loop = "for line in sys.stdin:\n    turn = json.loads(line)\n" + indent(each_turn, "    ")
    (folder / "main.py").write_text(f"import json, os, sys, time\n{first}\n{loop}\n")
    (folder / "bot.toml").write_text(f"command = {json.dumps([sys.executable, '-S', 'main.py'])}")
    return folder


def zipped(files, compression=ZIP_DEFLATED):
    content = io.BytesIO()
    with ZipFile(content, "w", compression) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder

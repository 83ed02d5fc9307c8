import json
import re
import subprocess
from pathlib import Path

import pytest
from attrs import asdict

import minepot.client.web
from minepot.client.tk.look.palette import PALETTES
from minepot.client.web.site import site_files
from minepot.engine import cell_name
from minepot.protocol.settings import SIZES
from tests.support.catalogue import javascript_strings
from tests.support.programs import program

SITE = {name: content.decode() for name, content in site_files().items()}
SCRIPTS = {name: text for name, text in SITE.items() if name.endswith(".js")}


def in_javascript(module, expression):
    url = Path(minepot.client.web.__file__).with_name(module).resolve().as_uri()
    code = f"import * as module from {json.dumps(url)}; console.log(JSON.stringify({expression}))"
    return json.loads(subprocess.check_output([program("node"), "--input-type=module", "--eval", code]))


def imports_of(name):
    direct = set(re.findall(r'^import [^;]* from "\./(.*)";', SCRIPTS[name], re.MULTILINE))
    return direct.union(*map(imports_of, direct))  # a cycle would never return


def test_the_whole_site_is_under_150_kb():
    folder = Path(minepot.client.web.__file__).parent
    assert sum(len(file.read_text("utf-8").encode()) for file in folder.glob("*.*")) < 150_000


def test_the_chinese_has_every_string_of_the_page():
    strings = {text for name, source in SCRIPTS.items() for text in javascript_strings(source, name)}
    assert strings - json.loads(SITE["zh.json"]).keys() == set()


def test_no_text_can_become_markup():
    sinks = re.compile(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|DOMParser")
    assert [name for name, source in SCRIPTS.items() if sinks.search(source)] == []


def test_every_script_is_loaded_but_those_for_the_type_checker():
    unloaded = SCRIPTS.keys() - imports_of("app.js") - {"app.js", "review-file.js"}
    assert unloaded == {"context.js", "messages.js", "review-types.js"}


def test_the_board_can_be_drawn_without_a_room():
    assert imports_of("board.js") == {"cells.js", "dom.js", "grid.js", "icons.js", "viewport.js"}


@pytest.mark.parametrize("theme", PALETTES)
def test_the_colours_are_the_window_s(theme):
    rules = SITE["theme.css"].partition(f'[data-theme="{theme}"]')[2].partition("}")[0]
    colours = dict(re.findall(r"--([\w-]+): (#\w+)", rules))
    palette = {name.replace("_", "-"): colour for name, colour in asdict(PALETTES[theme]).items()}
    palette |= {f"n{number}": colour for number, colour in enumerate(palette.pop("numbers"), 1)}
    del palette["flag"]
    assert {name: colours.get(name) for name in palette} == palette


def test_the_sizes_are_the_protocol_s():
    assert in_javascript("lobby.js", "module.SIZES") == SIZES


def test_cells_have_the_engine_s_names():
    names = in_javascript(
        "cells.js", "Array.from({length: 100}, (_, index) => module.cellName(index, index))"
    )
    assert names == [cell_name(index, index) for index in range(100)]

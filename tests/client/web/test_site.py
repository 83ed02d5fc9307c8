import json
import posixpath
import re
import subprocess
from hashlib import sha256
from pathlib import Path

import pytest
from attrs import asdict

import minepot.client.web
from minepot.client.tk.look.palette import PALETTES
from minepot.client.web.bundle import BundleError, joined_script
from minepot.client.web.site import site_files
from minepot.engine import cell_name
from minepot.protocol.settings import SIZES
from tests.support.catalogue import javascript_strings
from tests.support.programs import program

SITE = {name: content.decode() for name, content in site_files().items()}
FOLDER = Path(minepot.client.web.__file__).parent
SCRIPTS = {file.relative_to(FOLDER).as_posix(): file.read_text("utf-8") for file in FOLDER.glob("*/*.js")}


def in_javascript(module, expression):
    url = (FOLDER / module).resolve().as_uri()
    code = f"import * as module from {json.dumps(url)}; console.log(JSON.stringify({expression}))"
    return json.loads(subprocess.check_output([program("node"), "--input-type=module", "--eval", code]))


def imports_of(name):
    paths = re.findall(r'^import [^;]* from "(.*)";', SCRIPTS[name], re.MULTILINE)
    direct = {posixpath.normpath(f"{name}/../{path}") for path in paths}
    return direct.union(*map(imports_of, direct))  # a cycle would never return


@pytest.mark.parametrize(
    "line",
    [
        'import a from "./a.js";',
        'import * as all from "./a.js";',
        'import { a as b } from "./a.js";',
        'import { b } from "./a.js";',
        'import { a } from "./main.js";',
        'import "./a.js";',
        'const later = await import("./a.js");',
        "const here = import.meta.url;",
        "export default 1;",
        "export let count = 0;",
        "export const { a } = window;",
        "export function* each() {}",
        "export { a };",
        'export * from "./a.js";',
    ],
)
def test_the_bundler_refuses_what_it_would_misread(line):
    with pytest.raises(BundleError, match=r"main\.js"):
        joined_script("main.js", {"main.js": line + "\n", "a.js": "export const a = 1;\n"}.__getitem__)


def test_the_chinese_has_every_string_of_the_page():
    chinese = json.loads(re.search(r'id="zh">(.*)</script>', SITE["index.html"])[1])
    strings = {text for name in imports_of("play/app.js") for text in javascript_strings(SCRIPTS[name], name)}
    assert strings - chinese.keys() == set()


@pytest.mark.parametrize("page", ["index.html", "screen.html"])
def test_an_asset_s_address_changes_with_its_content(page):
    assets = [url.split("?v=") for url in re.findall(r'"assets/([^"]+)"', SITE[page])]
    assert len(assets) == 2
    assert all(sha256(SITE[name].encode()).hexdigest().startswith(version) for name, version in assets)


def test_no_text_can_become_markup():
    sinks = re.compile(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|DOMParser")
    assert [name for name, source in SCRIPTS.items() if sinks.search(source)] == []


def test_every_script_is_loaded_but_those_for_the_type_checker():
    entries = {"play/app.js", "screen/screen.js", "review/review.js", "review/file.js"}
    unloaded = SCRIPTS.keys() - entries.union(*map(imports_of, entries))
    assert unloaded == {"shared/types.js"}


def test_the_board_can_be_drawn_without_a_room():
    assert imports_of("shared/board.js") == {
        f"shared/{name}.js" for name in ("cells", "dom", "grid", "icons", "overview", "viewport")
    }


@pytest.mark.parametrize("theme", PALETTES)
def test_the_colours_are_the_window_s(theme):
    rules = SITE["index.css"].partition(f'[data-theme="{theme}"]')[2].partition("}")[0]
    colours = dict(re.findall(r"--([\w-]+): (#\w+)", rules))
    palette = {name.replace("_", "-"): colour for name, colour in asdict(PALETTES[theme]).items()}
    palette |= {f"n{number}": colour for number, colour in enumerate(palette.pop("numbers"), 1)}
    del palette["flag"]
    assert {name: colours.get(name) for name in palette} == palette


def test_the_sizes_are_the_protocol_s():
    assert in_javascript("shared/lobby.js", "module.SIZES") == SIZES


def test_cells_have_the_engine_s_names():
    names = in_javascript(
        "shared/cells.js", "Array.from({length: 100}, (_, index) => module.cellName(index, index))"
    )
    assert names == [cell_name(index, index) for index in range(100)]

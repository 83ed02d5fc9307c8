import ast
import inspect
import os
import shutil
import subprocess
import sys
from pathlib import Path
from string import Formatter
from typing import get_args

import pytest

from minepot.client.language import read_catalogue
from minepot.client.tk.desktop import why_no_chinese
from minepot.client.wording import clock, displayable, explain
from minepot.protocol.client import status
from minepot.protocol.codes import ByeCode, ErrorCode
from tests.support.catalogue import javascript_strings, source_strings
from tests.support.programs import cannot_run


def placeholders(text):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name}


def test_every_string_is_translated_and_nothing_else_is():
    assert read_catalogue("zh").keys() == source_strings().keys()


def test_translations_keep_their_placeholders():
    plurals = source_strings()
    for english, chinese in read_catalogue("zh").items():
        assert placeholders(chinese) == placeholders(plurals.get(english) or english), english


def test_every_code_has_words_of_our_own():
    tree = ast.parse(inspect.getsource(status))
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    own_codes = [call.args[0].value for call in calls if getattr(call.func, "id", "") == "Closed"]
    assert "unreachable" in own_codes
    for code in [*get_args(ErrorCode), *get_args(ByeCode), *own_codes]:
        assert explain(code, "the server's words") != "the server's words", code


def test_a_later_server_s_code_keeps_its_words():
    assert explain("not_invented_yet", "No {entry}\x1b") == "No {entry}"


@pytest.mark.parametrize(("locale", "caption"), [("zh_CN.UTF-8", "加入房间"), ("de_DE.UTF-8", "Join Room")])
def test_auto_follows_the_system(desktop, monkeypatch, locale, caption):
    monkeypatch.setenv("LC_ALL", locale)
    assert desktop.open(language="auto").button(caption)


def test_the_chosen_language_is_remembered(desktop):
    desktop.open().press("中文")
    assert desktop.open(language=None).button("加入房间")


def test_emoji_are_kept_from_linux_s_fonts(monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    assert displayable("小明😀❤️!") == "小明□□!"


@pytest.mark.parametrize(("seconds", "text"), [(-1, "0:00"), (0.2, "0:01"), (125, "2:05"), (3725, "1:02:05")])
def test_clock(seconds, text):
    assert clock(seconds) == text


@pytest.mark.skipif(sys.platform in ("win32", "darwin"), reason="only X11 can lack a Chinese font")
def test_without_a_chinese_font_the_window_says_so_in_english(display, tmp_path):
    fonts = subprocess.run(
        ["fc-match", "-f", "%{file}", "DejaVu Sans"], capture_output=True, text=True
    ).stdout
    if "DejaVu" not in fonts:
        cannot_run("this needs a font with no Chinese in it, such as DejaVu Sans")
    shutil.copy(fonts, tmp_path)
    (tmp_path / "fonts.conf").write_text(f"<fontconfig><dir>{tmp_path}</dir></fontconfig>")
    program = """
from tests.support.windows import open_desktop
with open_desktop() as desktop:
    window = desktop.open("zh")
    window.press("Chinese")
    window.sees("Chinese needs a font")
    window.sees("Play together")
"""
    environment = os.environ | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}
    subprocess.run(
        [sys.executable, "-c", program], env=environment, cwd=Path(__file__).parents[3], check=True
    )


@pytest.mark.skipif(sys.platform in ("win32", "darwin"), reason="only X11 has Xft")
@pytest.mark.parametrize("build", ["proc ::tk::pkgconfig args {return x11}", "rename ::tk::pkgconfig {}"])
def test_a_tk_without_xft_is_known_however_wide_its_characters_are(window, build):
    window.app.tk.eval(build)
    assert "without Xft" in why_no_chinese(window.app)


def test_the_page_s_strings_are_found_however_they_are_laid_out():
    source = """// _(a comment)
        say(_("One \\"{a}\\"", { a }), my_("no"), ngettext(
          "{count} cat",
          '{count} cats', n));"""
    assert javascript_strings(source, "page.js") == {'One "{a}"': None, "{count} cat": "{count} cats"}

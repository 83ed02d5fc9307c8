import re
from pathlib import Path

import pytest
from attrs import evolve, fields_dict

from minepot.cli.serve import command
from minepot.protocol import Settings
from minepot.server.config import Limits, ServerConfig, StandingRoom
from minepot.server.ops.config_file import OptionsError
from minepot.server.ops.options import Options, RoomOptions, load_options
from tests.support.sockets import posix_only

EXAMPLE = Path(__file__).parents[2] / "deploy" / "minepot.toml"
FILE = """port = 1
size = "large"
mines = 9
round = "5s"
hold = 0.5
data = "here"
password = "密码"
[limits]
rooms = 7
"""


@pytest.fixture
def load(tmp_path):
    def load(content, **flags):
        (tmp_path / "m.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_options(tmp_path / "m.toml", flags)

    return load


def test_without_options_it_is_the_default_server():
    assert load_options(None, {}) == (Options(), ServerConfig())


@pytest.mark.parametrize(
    "content",
    [
        FILE,
        "\ufeff" + FILE.replace("\n", "\r\n\r\n"),
        FILE.replace("\n", "\r"),
        FILE.replace(" = ", "\t=\t"),
        FILE.replace("size", "Size").replace("large", "LARGE").replace("limits", "Limits"),
    ],
)
def test_a_file_as_people_save_it(load, tmp_path, content):
    options, config = load(content)
    assert (options.port, options.data) == (1, tmp_path / "here")
    settings = Settings(20, 20, 9, match_ms=540_000, round_ms=5000, hold_ms=500)
    assert config == ServerConfig(password="密码", settings=settings, limits=Limits(rooms=7))


def test_flags_win(load):
    options, config = load(FILE, port=0, size="small", password="", max_connections=3)
    assert (options.port, config.password, config.limits) == (0, "", Limits(rooms=7, connections=3))
    assert config.settings == Settings(round_ms=5000, hold_ms=500)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("prot = 1", "unknown key 'prot'. Did you mean port?"),
        ("[limits]\nroms = 1", "'limits.roms'. Did you mean rooms?"),
        ("[limits]\nport = 1", "Move it above [limits]"),
        ("auto-start = 2\nauto_start = 3", "auto_start is set twice"),
        ('port = "80"', "port: expected an integer"),
        ("port = true", "port: expected an integer"),
        ("port = 70000", "port must be 0 to 65,535"),
        ("password = 123456", "password: expected a string"),
        ('round = "soon"', "round: 'soon' is not a duration"),
        ("round = 0", "round, in milliseconds, must be 50 to"),
        ("round = 5s", "not valid TOML"),
        ('size = "huge"', "size must be one of"),
        ('log_format = "xml"', "log_format: expected text or json"),
        ("data = 5", "data: expected a string"),
        ("limits = 5", "limits: expected"),
        ("[limits]\nrooms = 0", "rooms must be at least 1"),
        ("version = 2\nnew_key = 1", "version is 2"),
        ("port = 1".encode("utf-16"), "not UTF-8"),
        ("port = 1".encode("utf-16-le"), "line 1, column 2"),
        (r'data = "a\u0000b"', "data holds a NUL"),
        ("port = " + "[" * 5000, "nested too deeply"),
        ("port = " + "[" * 50 + "]" * 50, "port: expected a single value"),
        ("a." * 100_000 + "a = 1", "nested too deeply"),
        ("seed = " + "9" * 5000, "endless number"),
        ("version = 0x" + "f" * 5000, "version has over 40 digits"),
        ("[limits]\nrequest_burst = " + "9" * 400, "limits.request_burst has over 40 digits"),
        ("[limits]\njoin_ms = " + "9" * 20, "limits.join_ms must be at most"),
        ('trusted_proxy = ["nginx"]', "'nginx' is not an IP address"),
        ('allow_origin = ["https://a.example/page"]', "is not an origin"),
        ("gather = 1\ngather_ms = 1", "gather and gather_ms are the same setting"),
        ('gather = "1h"', "gather, in milliseconds, must be 0 to 600,000"),
        ("[rooms.den]\nidle_rounds = -1", "rooms.den: idle_rounds must be 0 to 1,000"),
        ("```toml\nport = 1\n```", "line 1, column 1"),
        ('public_url = "example.org"', "public_url: 'example.org' is not a link"),
        ("rooms = 5", "as in [rooms.main]"),
        ('[rooms."a b"]', "'a b' cannot be a room"),
        ("[rooms.den]\n[rooms.DEN]", "rooms.den is set twice"),
        ("[rooms.den]\nhostd = false", "'rooms.den.hostd'. Did you mean hosted?"),
        ("[rooms.den]\nother_rooms = false", "Move it above [rooms.den]"),
        ('[rooms.den]\nhosted = "no"', "rooms.den.hosted: expected true or false"),
        ("[rooms.den]\nrows = 101", "rooms.den: rows must be 2 to 100"),
        ('[rooms.den]\nbots = ["genius"]', "rooms.den: 'genius' is no strategy"),
        ('[rooms.den]\nbots = ["casual"]\n[limits]\nbots_per_room = 0', "more bots than"),
        ("[rooms.den]\nhosted = false\nauto_start = 0", "no match could start"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_mistake_is_named_with_the_file(load, content, message):
    with pytest.raises(OptionsError, match=r"m\.toml: ") as caught:
        load(content)
    assert message in str(caught.value)
    assert "123456" not in str(caught.value)


def test_proxies_and_origins_are_read_as_the_server_compares_them(load):
    _, config = load(
        """trusted_proxy = ["10.1.2.3/8", "::ffff:127.0.0.1", "[::1]"]
        allow_origin = ["HTTPS://Example.org:443/", "http://[::1]:8000"]"""
    )
    assert list(map(str, config.trusted_proxies)) == ["10.0.0.0/8", "127.0.0.1/32", "::1/128"]
    assert config.allowed_origins == ("https://example.org", "http://[::1]:8000")
    assert load('allow_origin = "http://a.example"')[1].allowed_origins == ("http://a.example",)


def test_the_settings_for_drifting_players_come_from_the_file_a_room_or_a_flag(load):
    text = 'gather = "4s"\ndrop-in = true\n[rooms.den]\ngather_ms = 0\ndrop_in = false\nidle_rounds = 3'
    assert load(text)[1].settings == Settings(gather_ms=4000, drop_in=True)
    _, config = load(text, gather_ms=250, idle_rounds=1)
    assert config.settings == Settings(gather_ms=250, drop_in=True, idle_rounds=1)
    assert config.rooms["den"].settings == Settings(idle_rounds=3)


@pytest.mark.parametrize(
    ("typed", "link"),
    [
        ("https://example.org/mines/", "https://example.org/mines/"),
        (" HTTPS://Example.org:443/Mines/%C3%A9 ", "https://example.org/Mines/%C3%A9/"),
        ("http://[::1]:8000", "http://[::1]:8000/"),
    ],
)
def test_the_public_link_ends_in_a_slash(load, typed, link):
    assert load(f'public_url = "{typed}"')[1].public_url == link


@pytest.mark.parametrize(
    "typed",
    ["", "ftp://a.example", "http://", "http://a:99999", "http://a:0", "http://me@a", "http://[:]"]
    + ["https://.../", "https://a..example"]
    + [f"https://a.example/{path}" for path in ("?a", "#a", "a b", "../a", "/", "%", '"', "雷", "a" * 200)],
    ids=lambda value: ascii(value)[:30],
)
def test_what_cannot_be_the_public_link(load, typed):
    with pytest.raises(OptionsError, match=r"public_url: .*link"):
        load(f"public_url = '{typed}'")


def test_a_standing_room_starts_from_a_new_rooms_settings(load):
    _, config = load(
        """round = "5s"
        other-rooms = false
        [rooms.Main]
        hosted = false
        Bots = ["Casual", "expert"]
        [rooms.Night-Owls]
        size = "Large"
        password = "hoot"
        bots = "random"
        [rooms.crowd]
        hosted = false
        auto_start = 8""",
        hold=0,
    )
    base = Settings(round_ms=5000, hold_ms=0)
    large = evolve(base, rows=20, cols=20, mines=133, match_ms=540_000)
    assert config.rooms == {
        "main": StandingRoom(settings=evolve(base, auto_start=2), bots=("casual", "expert"), hosted=False),
        "night-owls": StandingRoom(settings=large, password="hoot", bots=("random",)),
        "crowd": StandingRoom(settings=evolve(base, auto_start=8), hosted=False),
    }
    assert not config.other_rooms


def test_a_rooms_password_clashes_with_the_servers_from_a_flag_too(load):
    with pytest.raises(OptionsError, match=r"m\.toml: rooms\.den: it has a password and so has the server"):
        load('[rooms.den]\npassword = "a"', password="b")


@posix_only
def test_an_endless_file_is_refused():
    with pytest.raises(OptionsError, match="over 1,000,000 characters"):
        load_options(Path("/dev/zero"), {})


def test_every_flag_is_a_key():
    flags = {option.name for option in command.params} - {"config", "check"}
    assert flags == set(fields_dict(Options)) - {"version", "limits", "rooms"}


def test_the_example_loads_names_every_key_and_states_the_true_defaults(load):
    text = EXAMPLE.read_text()
    _, config = load(text)
    assert config.settings == Settings(16, 16, 85, 360_000, gather_ms=10_000, drop_in=True, idle_rounds=2)
    assert config.rooms["main"].settings == evolve(config.settings, auto_start=2)
    assert not config.rooms["main"].hosted
    named = set(re.findall(r"^(?:# )?(\w+) = ", text, re.MULTILINE))
    named |= {"limits", "gather_ms"}  # a table, and another name for gather
    assert named == {*fields_dict(Options), *fields_dict(RoomOptions), *fields_dict(Limits)}
    assert load(re.sub(r"^# (\w+ = (?!.*example))", r"\1", text, flags=re.MULTILINE))[1] == config
    assert load(re.sub(r"^# (\w+ = )", r"\1", text, flags=re.MULTILINE))[1].settings.mines == 200

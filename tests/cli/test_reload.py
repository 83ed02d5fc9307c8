"""A real server and its configuration: standing rooms, reloading, checking, and certificates."""

import os
import signal
import socket
import ssl
from datetime import UTC, datetime, timedelta

import pytest
import trustme
from attrs import fields_dict

from minepot.server.config import Limits
from minepot.server.ops.config_file import OptionsError
from minepot.server.ops.reloading import Configuration
from tests.support.operating import first_answer, operated, samples
from tests.support.sockets import PATIENCE_S, minepot, one_line_failure, posix_only, wait_until

EXPIRY = ("minepot_certificate_expiry_timestamp_seconds",)


@pytest.fixture
def config(tmp_path):
    return tmp_path / "minepot.toml"


@pytest.fixture
def serve(config, tmp_path):
    def serve(text):
        config.write_text(text)
        return operated(tmp_path / "data", "--config", config)

    return serve


def test_nobody_governs_a_room_without_a_host_and_it_plays_only_for_a_visitor(serve, connect):
    text = """other_rooms = false
        [rooms.main]
        hosted = false
        bots = ["casual", "random"]
        [rooms.club]
        password = "pw"
        size = "large"
        """
    with serve(text) as server:
        listed = [(row["room"], row["players"], row["playing"]) for row in server.admin.rows("rooms")]
        assert listed == [("club", 0, False), ("main", 2, False)]
        ann = connect(server.address).join()
        ann.until("round")
        assert (ann.view.host, ann.view.you.role) == (None, "player")
        for kind, fields in [("stop", {}), ("kick", {"player": 1}), ("configure", {"rows": 5})]:
            ann.send(kind, **fields)
            assert ann.until("error")["code"] == "not_host"
        assert first_answer(connect(server.address), room="mine")["code"] == "bad_room"
        assert first_answer(connect(server.address), room="club")["code"] == "bad_password"
        assert connect(server.address).join(room="club", password="pw").view.settings.rows == 20
        assert "opened again" in server.admin("close", "main")
        assert [row["name"] for row in server.admin.rows("who", "main")] == ["Casual 4", "Random 5"]


def test_a_reload_applies_what_it_can_drops_nobody_and_names_the_rest(serve, config, connect):
    with serve('rows = 5\n[rooms.old]\n[rooms.club]\npassword = "one"') as server:
        ann = connect(server.address).join()
        ann.start_against_a_bot()
        config.write_text(
            """rows = 6
            proxy_protocol = true
            [rooms.new]
            [rooms.club]
            password = "two"
            [limits]
            rooms = 3"""
        )
        summary = server.admin("reload")
        assert summary == "Reloaded rows, rooms, limits. A restart is needed for: proxy_protocol.\n"
        assert [row["room"] for row in server.admin.rows("rooms")] == ["club", "main", "new"]
        assert first_answer(connect(server.address), room="club", password="one")["code"] == "bad_password"
        assert first_answer(connect(server.address), room="club", password="two")["type"] == "welcome"
        assert first_answer(connect(server.address), room="fourth")["code"] == "server_full"
        assert ann.synced().settings.rows == 5
        ann.send("stop")
        assert ann.synced().settings.rows == 6
        assert "A restart is needed for: proxy_protocol" in server.admin("reload")

        config.write_text('password = "new"\nrows = 1')
        assert "Nothing has changed" in server.admin.refusal("reload")
        assert "rows must be" in server.logged("reload_failed")[0]["message"]
        assert connect(server.address).join().view.settings.rows == 6


@posix_only
def test_sighup_reloads(serve, config, connect):
    with serve("") as server:
        ann = connect(server.address).join()
        config.write_text('password = "sesame"')
        server.process.send_signal(signal.SIGHUP)
        assert wait_until(lambda: server.logged("reloaded"))[0]["changed"] == ["password"]
        assert first_answer(connect(server.address))["code"] == "bad_password"
        assert ann.synced().total == 1
        assert "sesame" not in server.read_log()


@posix_only
def test_without_a_file_sighup_does_no_harm(tmp_path, connect):
    with operated(tmp_path, "--rows", 5) as server:
        server.process.send_signal(signal.SIGHUP)
        wait_until(lambda: server.logged("reloaded"))
        assert connect(server.address).join(room="new").view.settings.rows == 5


@posix_only
def test_a_pipe_is_not_read_again(config):
    config.touch()
    configuration = Configuration.read(config, {})
    config.unlink()
    os.mkfifo(config)
    with pytest.raises(OptionsError, match="not a plain file"):
        configuration.read_again()


@pytest.mark.parametrize("text", ["", "\ufeff\r\n", "# A public server\n"])
def test_a_file_that_an_editor_has_emptied_does_not_lift_the_password(config, text):
    config.write_text('password = "pw"')
    configuration = Configuration.read(config, {})
    config.write_text(text, encoding="utf-8")
    with pytest.raises(OptionsError, match="it is empty"):
        configuration.read_again()
    assert Configuration.read(config, {}).read_again()[1] == []  # one that was empty from the start
    config.write_text("version = 1")
    assert configuration.read_again()[0].config.password is None


def test_changed_settings_reach_a_stored_room_at_its_next_lobby(serve, connect):
    with serve('rows = 5\n[rooms.den]\nbots = ["casual"]') as server:
        idle, ann = connect(server.address).join(), connect(server.address).join(room="den")
        ann.send("start")
        ann.until("round")
    with serve('rows = 7\n[rooms.den]\nbots = ["casual"]') as server:
        assert connect(server.address).join(token=idle.token).view.settings.rows == 7
        ann = connect(server.address).join(room="den", token=ann.token)
        assert ann.synced().settings.rows == 5
        ann.send("stop")
        assert (ann.synced().settings.rows, ann.view.total) == (7, 2)


def test_after_a_crash_a_short_round_waits_for_the_second_player_back(serve, connect):
    with serve('round = "100ms"') as server:
        ann, bob = connect(server.address).join(), connect(server.address).join()
        ann.send("start")
        ann.until("round")
        server.process.kill()
    with serve('round = "100ms"') as server:
        ann = connect(server.address).join(token=ann.token)
        interrupted = ann.until("round")["round"]
        ann.pick(*ann.view.hidden_cells[0])
        ann.until("picked")
        lag_probes = ("minepot_reactor_lag_seconds_count",)
        several_rounds_later = samples(server.url)[lag_probes] + 4
        wait_until(lambda: samples(server.url)[lag_probes] >= several_rounds_later)
        assert connect(server.address).join(token=bob.token).synced().round == interrupted


def test_the_highest_limits_work(serve, connect):
    names = [name for name in fields_dict(Limits) if name != "exempt_loopback"]
    lines = ["[limits]", "exempt_loopback = false", *[f"{name} = {2**63 - 1}" for name in names]]
    with serve("\n".join(lines)) as server:
        ann = connect(server.address).join(room="den", password="pw")
        assert first_answer(connect(server.address), room="den", password="no")["code"] == "bad_password"
        ann.send("configure", round_ms=600)
        ann.send("add_bot")
        ann.send("start")
        assert ann.until("reveal")["round"] == 1


def issue_certificate(authority, folder, days):
    expires = datetime.now(UTC).replace(microsecond=0) + timedelta(days=days)
    issued = authority.issue_cert("127.0.0.1", not_after=expires)
    issued.cert_chain_pems[0].write_to_path(folder / "cert.pem")
    issued.private_key_pem.write_to_path(folder / "key.pem")
    return expires.timestamp()


def test_a_certificate_that_runs_out_is_reported_and_a_reload_renews_it(serve, tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(context)

    def dial():
        plain = socket.create_connection((server.address.host, server.address.port), PATIENCE_S)
        return context.wrap_socket(plain, server_hostname="127.0.0.1")

    def expiry_shown():
        with dial() as secure:
            return ssl.cert_time_to_seconds(secure.getpeercert()["notAfter"])

    soon = issue_certificate(authority, tmp_path, days=3)
    with serve('tls_cert = "cert.pem"\ntls_key = "key.pem"') as server, dial() as early:
        assert samples(server.url)[EXPIRY] == soon
        (tmp_path / "key.pem").write_text("half written")
        assert "Nothing has changed" in server.admin.refusal("reload")
        assert expiry_shown() == soon
        later = issue_certificate(authority, tmp_path, days=90)
        assert server.admin("reload") == "Reloaded the certificate.\n"
        assert (expiry_shown(), samples(server.url)[EXPIRY]) == (later, later)
        early.sendall(b'{"type":"ping"}\n')
        assert b"pong" in early.recv(100)
        (warning,) = server.logged("certificate_expiry")
        assert "expires soon" in warning["message"]


def test_check_validates_and_touches_nothing(config, tmp_path):
    issue_certificate(trustme.CA(), tmp_path, days=-1)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        config.write_text(f'port = {port}\ndata = "data"\ntls_cert = "cert.pem"\ntls_key = "key.pem"')
        result = minepot("serve", "--host", "127.0.0.1", "--config", config, "--check")
    assert (result.returncode, result.stdout) == (0, f"{config} is valid.\n")
    assert "the certificate expired" in result.stderr
    assert not (tmp_path / "data").exists()
    (tmp_path / "key.pem").unlink()
    assert "key.pem" in one_line_failure(minepot("serve", "--config", config, "--check"), 2)

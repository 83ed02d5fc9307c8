import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
import trustme

from minepot.client.files.saved_seats import SavedSeat, SeatClaim
from minepot.client.tk.pages.arrival import arrive
from minepot.harness.children import minepot_command, run_server
from minepot.protocol import Client, Closed, ConnectionFailed
from tests.support.sockets import minepot, one_line_failure, posix_only, wait_until


@contextmanager
def playing(private_home, *arguments):
    """`minepot play`, once it is seated."""
    with subprocess.Popen(minepot_command("play", *arguments), stderr=subprocess.PIPE) as process:
        try:
            wait_until(lambda: list(private_home.glob("seats/*.json")))
            yield process
        finally:
            process.kill()


@pytest.fixture
def ann(display, room, private_home):
    with playing(private_home, room, "--name", "Ann", "--language", "CN") as process:
        yield process


@pytest.fixture
def abandoned_seat(room, connect):
    """This leaves what a killed window does, without the wait for a process."""
    wire, claim = connect(room).join(room=room.room, name="Ann", grace=True), SeatClaim()
    claim.save(SavedSeat(room, "Ann", False, wire.token))
    claim.release()
    wire.close()


def test_a_killed_window_s_seat_is_offered_back_but_a_live_one_s_is_not(ann, desktop):
    window = desktop.open(language=None)
    assert window.app.language == "zh"
    window.press("English")
    arrive(window.app, None)
    window.sees("Play together")
    ann.kill()
    ann.wait()
    arrive(window.app, None)
    window.sees("while you were Ann at")
    window.press("Take My Seat Back")
    window.sees("In the room: 1")
    assert (window.view.you.id, window.view.you.name) == (1, "Ann")


def test_a_seat_is_still_taken_back_when_the_first_try_finds_no_server(abandoned_seat, desktop, monkeypatch):
    def unreachable(client):
        raise ConnectionFailed(Closed("unreachable", ""))

    window = desktop.open()
    arrive(window.app, None)
    with monkeypatch.context() as offline:
        offline.setattr(Client, "connect", unreachable)
        window.press("Take My Seat Back")
        window.sees("No server answers")
    window.press("Join")
    window.sees("In the room")
    assert (window.view.you.id, window.view.you.name) == (1, "Ann")


def test_a_seat_that_is_turned_down_is_not_offered_again(abandoned_seat, desktop, room, private_home):
    window = desktop.open()
    arrive(window.app, room)
    window.press("No, Thanks")
    window.sees("In the room: 2")
    window.press("Back")
    assert not list(private_home.glob("seats/*"))


@posix_only
def test_ctrl_c_gives_up_the_seat_and_says_nothing(ann, private_home):
    ann.send_signal(signal.SIGINT)
    assert ann.communicate(timeout=20)[1].strip() == b""
    assert ann.returncode == 130
    assert not list(private_home.glob("seats/*"))


@pytest.mark.long
def test_tls_needs_a_trusted_certificate(desktop, tmp_path, private_home):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(
        pem := tmp_path / "own.pem"
    )
    with run_server("--tls-cert", pem, "--tls-key", pem) as (_child, address):
        where = f"tls://{address.host_and_port}"
        doubter, muddler = desktop.open(), desktop.open(tls_ca=private_home / "preferences.json")
        doubter.try_to_join(where, "Ann")
        doubter.sees("Cannot verify the certificate")
        muddler.try_to_join(where, "Ann")
        muddler.sees("Cannot set up TLS")
        with playing(private_home, where, "--tls-ca", tmp_path / "ca.pem"):
            assert where in next(private_home.glob("seats/*.json")).read_text()


@pytest.mark.skipif(sys.platform in ("win32", "darwin"), reason="only X11 can lack a display")
def test_no_display_is_one_line():
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    assert "minepot solo" in one_line_failure(minepot("play", env=environment), 1)


@pytest.mark.long
def test_no_tkinter_is_one_line_and_other_commands_work(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['_tkinter'] = None")
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    assert "apt install python3-tk" in one_line_failure(minepot("play", env=environment), 1)
    assert minepot("play", "--help", env=environment).returncode == 0


def test_an_address_that_cannot_be_joined_is_one_line(display):
    with socket.socket() as unused:  # held, so that no other test's server can take the port
        unused.bind(("127.0.0.1", 0))
        result = minepot("play", f"127.0.0.1:{unused.getsockname()[1]}")
    assert "No server answers" in one_line_failure(result, 1)


@pytest.mark.long
def test_a_wrong_password_is_one_line(display):
    with run_server("--password", "right") as (_child, address):
        assert "Wrong password" in one_line_failure(minepot("play", address, "--password", "wrong"), 1)


def test_a_host_link_makes_an_owner_and_a_mistake_in_it_does_not_repeat_the_key(window, private_home):
    link = f"{window.create_room('Ann').link}#key={window.visit.hosted.host_key}"
    with playing(private_home, link, "--name", "Bob"):
        window.until(lambda: [player.owner for player in window.view.players] == [True, True])
    assert "SECRET" not in one_line_failure(minepot("play", "http://localhost:99999/#key=SECRET"), 2)


def test_a_blank_name_is_one_line():
    assert "visible character" in one_line_failure(minepot("play", "--name", " "), 2)


@pytest.mark.long
@pytest.mark.parametrize(
    ("argument", "dialog", "words", "status"),
    [("what?", "showerror", "is not an address", 2), ("--help", "showinfo", "--language", 0)],
)
def test_the_launcher_without_a_console_speaks_in_a_dialog(
    display, tmp_path, argument, dialog, words, status
):
    said = tmp_path / "said.txt"
    program = f"""
import pathlib, sys, tkinter.messagebox
from minepot.cli.play import window
tkinter.messagebox.{dialog} = lambda title, text, parent: pathlib.Path({str(said)!r}).write_text(text)
sys.stdin = sys.stdout = sys.stderr = None
window()
"""
    assert subprocess.run([sys.executable, "-c", program, argument], timeout=60).returncode == status
    assert words in said.read_text()

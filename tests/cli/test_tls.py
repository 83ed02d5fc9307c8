import socket

import pytest
import trustme

from minepot.harness.children import run_server
from minepot.protocol import tls
from tests.support.sockets import minepot, one_line_failure

MATCH = ("--count", 2, "--think", 0, "--start", "--matches", 1)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("tls"), trustme.CA()
    issued = authority.create_child_ca().issue_cert("localhost")
    authority.cert_pem.write_to_path(folder / "ca.pem")
    trustme.CA().cert_pem.write_to_path(folder / "other-ca.pem")
    authority.private_key_pem.write_to_path(folder / "other-key.pem")
    issued.private_key_pem.write_to_path(folder / "key.pem")
    (folder / "cert.pem").write_bytes(b"".join(pem.bytes() for pem in issued.cert_chain_pems))
    return folder


@pytest.fixture(scope="module")
def port(files):
    options = ("--tls-cert", files / "cert.pem", "--tls-key", files / "key.pem", "--hold", 0)
    with run_server(*options) as (server, address):
        assert server.process.stdout.readline().startswith(b"players can join at tls://")
        yield address.port
        assert "Traceback" not in server.read_stderr()


def test_bots_play_over_tls_with_a_private_authority(files, port):
    result = minepot("bots", f"tls://localhost:{port}", "--tls-ca", files / "ca.pem", *MATCH)
    assert (result.returncode, result.stderr) == (0, "") and "match 1 ended (cleared)" in result.stdout


@pytest.mark.parametrize(
    ("host", "authority"), [("localhost", None), ("localhost", "other-ca.pem"), ("127.0.0.1", "ca.pem")]
)
def test_an_untrusted_certificate_or_a_wrong_name_is_refused(files, port, host, authority):
    trust = ("--tls-ca", files / authority) if authority else ()
    assert "Cannot verify" in one_line_failure(minepot("bots", f"tls://{host}:{port}", *trust), 1)


def test_a_plain_client_is_told_about_tls(port):
    socket.create_connection(("127.0.0.1", port)).close()
    assert "tls://" in one_line_failure(minepot("bots", f"127.0.0.1:{port}"), 1)


@pytest.mark.parametrize(
    ("cert", "key", "message"),
    [
        ("cert.pem", "other-key.pem", "is not the key of"),
        ("key.pem", "key.pem", "PEM"),
        ("cert.pem", "none.pem", "No such file"),
    ],
)
def test_wrong_files_are_named(files, cert, key, message):
    with pytest.raises(tls.TlsError, match=message):
        tls.server_options(files / cert, files / key)


def test_without_the_extra_the_message_names_it(files, monkeypatch):
    monkeypatch.setattr(tls, "find_spec", lambda name: None)
    with pytest.raises(tls.TlsError, match=r"\[tls\]"):
        tls.server_options(files / "cert.pem", files / "key.pem")

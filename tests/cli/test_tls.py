import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import certifi
import pytest
import pytest_twisted
import trustme
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from twisted.internet import reactor
from twisted.internet.defer import succeed

from minepot.harness.children import run_server
from minepot.protocol import Address, Client, ConnectionFailed, tls
from tests.support.sockets import PATIENCE_S, minepot, one_line_failure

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
    assert (result.returncode, result.stderr) == (0, "")
    assert "match 1 ended (cleared)" in result.stdout


@pytest.mark.parametrize(
    ("host", "authority"), [("localhost", None), ("localhost", "other-ca.pem"), ("127.0.0.1", "ca.pem")]
)
def test_an_untrusted_certificate_or_a_wrong_name_is_refused(files, port, host, authority):
    trust = ("--tls-ca", files / authority) if authority else ()
    assert "Cannot verify" in one_line_failure(minepot("bots", f"tls://{host}:{port}", *trust), 1)


def test_a_second_connection_resumes_the_first_ones_session(files, port):
    context, session, resumed = ssl.create_default_context(cafile=files / "ca.pem"), None, []
    for _ in range(2):
        plain = socket.create_connection(("127.0.0.1", port))
        with context.wrap_socket(plain, server_hostname="localhost", session=session) as secure:
            secure.sendall(b"GET / HTTP/1.0\r\n\r\n")
            assert secure.recv(12) == b"HTTP/1.1 200"
            session = secure.session
            resumed.append(secure.session_reused)
    assert resumed == [False, True]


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


def write_certificate(path, names, valid_days=(-1, 1)):
    """A self-signed one with its key. Its common name is 127.0.0.1, which must count for nothing."""
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name.from_rfc4514_string("CN=127.0.0.1")
    dates = [datetime.now(UTC) + timedelta(days) for days in valid_days]
    builder = x509.CertificateBuilder(subject, subject, key.public_key(), 1, *dates)
    if names:
        builder = builder.add_extension(x509.SubjectAlternativeName(names), critical=False)
    key_pem = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    path.write_bytes(builder.sign(key, SHA256()).public_bytes(Encoding.PEM) + key_pem)
    return path


@contextmanager
def listening_with(certificate):
    """A TLS server for one connection. Yields its port, and a future of what it was told."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)

    def overhear():
        with suppress(OSError), context.wrap_socket(listener.accept()[0], server_side=True) as secure:
            return secure.recv(4096)
        return b""

    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as thread:
        listener.settimeout(PATIENCE_S)
        yield listener.getsockname()[1], thread.submit(overhear)


async def failure_of(address, **options):
    with pytest.raises(ConnectionFailed) as caught:
        await Client(reactor, Address.parse(address), password="secret", **options).connect()
    return caught.value


@pytest.mark.parametrize("scheme", ["tls", "wss"])
@pytest.mark.parametrize(
    ("names", "valid_days", "fault"),
    [
        ([], (-1, 1), "it is not for 127.0.0.1"),
        ([x509.RFC822Name("ann@example.org")], (-1, 1), "it is not for 127.0.0.1"),
        ([x509.DNSName("example.org")], (-1, 1), "it is not for 127.0.0.1"),
        ([x509.IPAddress(ip_address("127.0.0.1"))], (-2, -1), "it has expired"),
        ([x509.IPAddress(ip_address("127.0.0.1"))], (1, 2), "not valid yet"),
    ],
)
@pytest_twisted.ensureDeferred
async def test_a_bad_certificate_is_named_and_told_nothing(tmp_path, scheme, names, valid_days, fault):
    certificate = write_certificate(tmp_path / "own.pem", names, valid_days)
    with listening_with(certificate) as (port, overheard):
        failure = await failure_of(f"{scheme}://127.0.0.1:{port}", tls_ca=certificate)
    assert failure.code == "tls_failed"
    assert fault in failure.message
    assert overheard.result() == b""


@pytest_twisted.ensureDeferred
async def test_certifi_is_trusted_and_a_host_may_have_an_underscore(tmp_path, monkeypatch):
    certificate = write_certificate(tmp_path / "own.pem", [x509.DNSName("my_host")])
    monkeypatch.setattr(certifi, "where", lambda: str(certificate))
    monkeypatch.setattr(reactor, "resolve", lambda name, *_: succeed("127.0.0.1"))
    with listening_with(certificate) as (port, overheard):
        await failure_of(f"tls://my_host:{port}")
    assert b"secret" in overheard.result()

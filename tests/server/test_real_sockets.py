"""What one address can take of the machine itself: open files, the kernel's buffers, and time for TLS."""

import ssl
import subprocess
import sys

import psutil
import pytest

from benchmarks.server.probes import unsent_in_kernel
from minepot.harness.children import run_server
from minepot.server.fairness.shares import KERNEL_BUFFER_BYTES
from minepot.server.net.listener import SPARE_FILES
from tests.deploy.support import WebWire, write_certificates
from tests.support.operating import SERVE, after_shell, started
from tests.support.programs import cannot_run
from tests.support.sockets import listening_at, wait_until


@pytest.fixture
def linux():
    if sys.platform != "linux":
        cannot_run("this needs Linux, with its many loopback addresses")


def test_silent_tls_sockets_leave_the_spare_files_and_keep_nobody_out(linux, tmp_path, connect):
    write_certificates(tmp_path)
    files = ("--tls-cert", tmp_path / "fullchain.pem", "--tls-key", tmp_path / "privkey.pem")
    (tmp_path / "minepot.toml").write_text("[limits]\njoin_ms = 120000\nsilence_ms = 120000\n")
    options = ("--config", tmp_path / "minepot.toml", *files)
    command = after_shell(f"ulimit -n {SPARE_FILES + 20}", *SERVE, *options)
    with started(command, stderr=subprocess.PIPE) as server:
        address = listening_at(server)
        for _ in range(200):
            connect(address)
        context = ssl.create_default_context(cafile=tmp_path / "ca.pem")
        with context.wrap_socket(connect(address, "127.0.0.9").socket, server_hostname=address.host) as own:
            assert WebWire(own, "/").join().view.total == 1
            assert psutil.Process(server.pid).num_fds() < 20 + SPARE_FILES // 2
        server.terminate()
        assert "EMFILE" not in server.stderr.read()


def test_what_the_kernel_holds_for_a_client_that_does_not_read_is_bounded(linux, tmp_path, connect):
    (tmp_path / "minepot.toml").write_text("[limits]\nexempt_loopback = false\n")
    with run_server("--config", tmp_path / "minepot.toml") as (_, address):
        host = connect(address).join()
        for _ in range(50):
            host.send("add_bot", strategy="random")
        host.synced()
        deaf = connect(address).join()
        deaf.socket.sendall(b'{"type":"list_players","offset":0,"limit":500}\n' * 300)
        deaf.send("rename", name="Done")
        wait_until(lambda: "Done" in [player.name for player in host.synced().listed])
        assert 0 < unsent_in_kernel(address.port) <= 2 * KERNEL_BUFFER_BYTES  # its last packet may go past

"""A log that nobody reads holds up neither the game nor the exit."""

import json
import subprocess
from contextlib import contextmanager

from minepot.harness.children import minepot_command
from minepot.protocol import Address
from minepot.server.ops.logs import WAITING_LINES
from tests.support.operating import SERVE, metrics_url, samples
from tests.support.sockets import PATIENCE_S, posix_only

DROPPED = ("minepot_log_lines_dropped_total",)
BURST = 500


@contextmanager
def server_on_a_pipe(tmp_path):
    config = tmp_path / "minepot.toml"
    config.write_text('metrics_port = 0\nlog_format = "json"\n[limits]\nrequest_burst = 100000')
    command = minepot_command(*SERVE, "--config", config)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            address = Address.parse(process.stdout.readline().decode().split()[-1])
            yield process, address, metrics_url(process)
        finally:
            process.kill()


def overfill_the_log(host):
    """Returns how many lines that took."""
    lines = 2 * WAITING_LINES
    for _ in range(lines // BURST):
        host.socket.sendall(b'{"type":"configure","rows":5}\n' * BURST)
        host.synced()
    return lines


@posix_only
def test_lines_are_dropped_the_game_goes_on_and_the_server_exits(tmp_path, connect):
    with server_on_a_pipe(tmp_path) as (process, address, url):
        ann = connect(address).join()
        overfill_the_log(ann)
        ann.start_against_a_bot()
        assert samples(url)[DROPPED] > 0
        process.terminate()
        assert process.wait(PATIENCE_S) == 0


def test_a_reader_who_returns_is_told_how_many_lines_are_missing(tmp_path, connect):
    with server_on_a_pipe(tmp_path) as (process, address, url):
        logged = 1 + overfill_the_log(connect(address).join())
        dropped = samples(url)[DROPPED]
        entries = [json.loads(process.stderr.readline()) for _ in range(logged - int(dropped) + 1)]
    assert [entry["count"] for entry in entries if entry["event"] == "log_lines_dropped"] == [dropped]


@posix_only
def test_a_reader_who_has_gone_does_no_harm(tmp_path, connect):
    with server_on_a_pipe(tmp_path) as (process, address, _):
        process.stderr.close()
        assert connect(address).join().synced().total == 1
        process.terminate()
        assert process.wait(PATIENCE_S) == 0

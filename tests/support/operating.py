"""A real server, and the means by which its operator watches and governs it."""

import json
import subprocess
from contextlib import contextmanager
from urllib.request import ProxyHandler, build_opener

from prometheus_client.parser import text_string_to_metric_families

from minepot.cli.admin import command
from minepot.harness.children import minepot_command, run_server
from tests.support.sockets import in_process

SERVE = ("serve", "--host", "127.0.0.1", "--port", 0)


def after_shell(shell, *arguments):
    return ["sh", "-c", f'{shell} && exec "$@"', "sh", *minepot_command(*arguments)]


@contextmanager
def started(command, stdout=subprocess.PIPE, **options):
    with subprocess.Popen(command, stdout=stdout, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def get(url):
    with build_opener(ProxyHandler({})).open(url) as response:
        return response.read().decode()


def samples(url):
    families = text_string_to_metric_families(get(f"{url}/metrics"))
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def metrics_url(process):
    """From the output of a server on loopback, after its first line."""
    assert process.stdout.readline().startswith(b"players can join at ")
    return process.stdout.readline().decode().split()[-1].removesuffix("/metrics")


class Admin:
    """`minepot admin`, in this process."""

    def __init__(self, *folders):
        self._options = [word for folder in folders for word in ("--data", str(folder))]

    def run(self, *arguments):
        return in_process(command, *self._options, *arguments)

    def __call__(self, *arguments):
        result = self.run(*arguments)
        assert result.exit_code == 0, result.output
        return result.stdout

    def rows(self, *arguments):
        return json.loads(self(*arguments, "--json"))

    def refusal(self, *arguments):
        result = self.run(*arguments)
        assert result.exit_code != 0, result.output
        return result.stderr


class Operated:
    def __init__(self, child, address, data):
        self.process, self.address, self.data = child.process, address, data
        self.admin = Admin(data)
        self.url = metrics_url(child.process)
        self.read_log = child.read_stderr

    def logged(self, event):
        whole_lines = self.read_log().split("\n")[:-1]
        return [entry for entry in map(json.loads, whole_lines) if entry["event"] == event]

    def health(self):
        return json.loads(get(f"{self.url}/health"))


@contextmanager
def operated(data, *options):
    with run_server("--data", data, "--log-format", "json", "--metrics-port", 0, *options) as (
        child,
        address,
    ):
        yield Operated(child, address, data)
        assert "Traceback" not in child.read_stderr()


def first_answer(wire, **fields):
    """To a join."""
    wire.send("join", version=1, **fields)
    return wire.read()

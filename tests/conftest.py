import logging
import shutil
import signal
from collections import Counter

import pytest
from hypothesis import settings
from twisted.logger import LogLevel, formatEvent, globalLogPublisher

from tests.support.club import Club
from tests.support.memory import World
from tests.support.sockets import PATIENCE_S, wires

# Run as a background job, pytest would hand an ignored SIGINT down to the processes that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """One worker runs a file's tests, which share fixtures. Without Xvfb, all of Tk's share a desktop."""
    if config.pluginmanager.hasplugin("xdist"):
        has_xvfb = shutil.which("Xvfb")
        for item in items:
            shares_a_desktop = "tk" in item.path.parts[-3:] and not has_xvfb
            group = "tk" if shares_a_desktop else item.path.stem
            item.add_marker(pytest.mark.xdist_group(group))


def pytest_terminal_summary(terminalreporter):
    """One line for each reason to skip, where pytest's own summary has one for each test."""
    skipped = terminalreporter.stats.get("skipped", [])
    reasons = Counter(report.longrepr[2].removeprefix("Skipped: ") for report in skipped)
    for reason, count in reasons.most_common():
        terminalreporter.write_line(f"Skipped {count}: {reason}", yellow=True)


@pytest.fixture(autouse=True)
def logged_errors(caplog):
    """Fail a test that logged an error. One that expects an error clears this list, or `caplog`."""
    errors = []

    def watch_twisted(event):
        if event.get("log_level") in (LogLevel.error, LogLevel.critical):
            errors.append(f"{formatEvent(event)} {event.get('log_failure', '')}")

    globalLogPublisher.addObserver(watch_twisted)
    yield errors
    globalLogPublisher.removeObserver(watch_twisted)
    assert not errors
    assert not [
        record.getMessage() for record in caplog.get_records("call") if record.levelno >= logging.ERROR
    ]


@pytest.fixture(autouse=True)
def no_leaked_timers():
    """Fail a test that leaves a timer on the real reactor."""
    from twisted.internet import reactor

    yield
    leaked = reactor.getDelayedCalls()
    described = [str(call) for call in leaked]
    for call in leaked:
        call.cancel()
    assert not described


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """Keep tests away from the user's own preferences, best times and password."""
    monkeypatch.setenv("MINEPOT_HOME", str(home := tmp_path_factory.mktemp("home")))
    monkeypatch.delenv("MINEPOT_PASSWORD", raising=False)
    monkeypatch.delenv("MINEPOT_TLS_CA", raising=False)
    return home


@pytest.fixture(autouse=True)
def patient_with_last_words(monkeypatch):
    """On a busy machine, an entry's exit status and last output can come later than a contest waits."""
    monkeypatch.setattr("minepot.bots.programs.process._LAST_WORDS_S", PATIENCE_S)


@pytest.fixture
def world():
    return World()


@pytest.fixture
def club():
    return Club()


@pytest.fixture
def connect():
    with wires() as open_wire:
        yield open_wire

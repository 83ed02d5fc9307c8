import pytest
from hypothesis import settings
from twisted.logger import LogLevel, formatEvent, globalLogPublisher

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def logged_errors(caplog):
    """Fail a test that logged an error. One that expects an error inspects this list and clears it."""
    errors = []

    def watch_twisted(event):
        if event.get("log_level") in (LogLevel.error, LogLevel.critical):
            errors.append(f"{formatEvent(event)} {event.get('log_failure', '')}")

    globalLogPublisher.addObserver(watch_twisted)
    yield errors
    globalLogPublisher.removeObserver(watch_twisted)
    assert not errors

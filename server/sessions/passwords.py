"""Checks and hashes room passwords without making the server wait.

A hash takes about 0.2 s, on purpose, so a worker makes it, as a job of the address that asked. Until it is
done, the question raises `NotYet`. The session then holds its connection's later requests back, and handles
the same request again from the start, when the answer is remembered. So nothing is decided by how things
stood before the wait: the room may have closed meanwhile, or its password changed.

Once a password has matched a hash, a quick fingerprint of it answers every later guess, right or wrong. A
class therefore pays for one hash at most. Fingerprints are keyed, and never leave memory.

An address has one job at a time. Its other requests wait for that one and then ask again, so guesses that are
sent all at once still meet the limit on wrong ones.
"""

import hmac
import secrets
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import Any

from twisted.internet.defer import Deferred, succeed

from minepot.protocol.codes import Refusal

from ..credentials import hash_password, is_weak, matches_hash
from ..fairness.shares import Share, Shares

REMEMBERED = 50_000  # answers; past it, the one that was needed longest ago is worked out again


class NotYet(Exception):
    """`done` fires when it is time to ask again, with the refusal to give instead if the worker failed."""

    def __init__(self, done: Deferred[Refusal | None]) -> None:
        self.done = done


class Passwords:
    """On a virtual clock nobody guesses, so with `for_tests` a hash is cheap and is made at once."""

    def __init__(self, shares: Shares, *, for_tests: bool) -> None:
        self._shares = shares
        self._for_tests = for_tests
        self._key = secrets.token_bytes(32)
        # By a hash: its password's fingerprint. By a question that a worker has answered: the answer.
        self._remembered: OrderedDict[Hashable, Any] = OrderedDict()
        self._waiting: dict[Share, list[Deferred[Refusal | None]]] = {}
        self._operators: dict[str, str] = {}  # the hashes of the configuration's passwords

    def matches(self, password: str | None, password_hash: str, address: str | None) -> bool:
        if not password:  # no room has an empty one
            return False
        fingerprint = self._fingerprint(password)
        if right := self._recall(password_hash):
            return hmac.compare_digest(fingerprint, right)

        def make_job() -> Callable[[], bool]:
            if right := self._recall(password_hash):  # another address's job has found it meanwhile
                return partial(bool, hmac.compare_digest(fingerprint, right))
            return partial(matches_hash, password, password_hash)

        def learn(matched: bool) -> None:
            if matched:
                self._remember(password_hash, fingerprint)

        return bool(self._ask((password_hash, fingerprint), make_job, learn, address))

    def hash_of(self, password: str, address: str | None) -> str:
        """An address that locks many rooms alike, as a load test does, pays once."""
        fingerprint = self._fingerprint(password)
        job = partial(hash_password, password, cheap=self._for_tests)
        learn = partial(self._remember, value=fingerprint)
        return str(self._ask((address, fingerprint), lambda: job, learn, address))

    # The configuration's passwords

    def operators_hash(self, password: str, old_hash: str | None) -> str:
        """At the start this does the work itself, as nobody is connected. A reload calls `prepare` first."""
        if password not in self._operators:
            kept = (
                old_hash if old_hash and not is_weak(old_hash) and matches_hash(password, old_hash) else None
            )
            self._operators[password] = kept or hash_password(password, cheap=self._for_tests)
        self._remember(self._operators[password], self._fingerprint(password))
        return self._operators[password]

    def prepare(self, passwords: Iterable[str]) -> Deferred[None]:
        """Have a worker hash those of a new configuration that are new."""
        new = sorted(set(passwords) - self._operators.keys())
        if not new or self._for_tests:
            return succeed(None)
        hashes: Deferred[list[str] | None] = Deferred()
        self._shares.of(None).run_job(lambda: partial(_hash_each, new), hashes.callback)
        return hashes.addCallback(lambda made: self._operators.update(zip(new, made or (), strict=False)))

    # Asking a worker

    def _ask(
        self,
        question: Hashable,
        make_job: Callable[[], Callable[[], Any]],
        learn: Callable[[Any], None],
        address: str | None,
    ) -> object:
        def receive(answer: object) -> None:
            if answer is not None:
                self._remember(question, answer)
                learn(answer)

        if self._for_tests and question not in self._remembered:
            receive(make_job()())
        if (answer := self._recall(question)) is not None:
            return answer
        share, done = self._shares.of(address), Deferred[Refusal | None]()
        self._waiting.setdefault(share, []).append(done)
        if len(self._waiting[share]) == 1:
            share.run_job(make_job, partial(self._finish, share, receive))
        raise NotYet(done)

    def _finish(self, share: Share, receive: Callable[[object], None], answer: object) -> None:
        receive(answer)
        asker, *others = self._waiting.pop(share)
        failure = Refusal("server_full", "The server could not check the password. Try again.")
        asker.callback(failure if answer is None else None)
        for other in others:
            other.callback(None)

    def _fingerprint(self, password: str) -> bytes:
        """The password is HMAC's key, as in the hashes, so both take `a` and `a\\0` for the same one."""
        return hmac.digest(password.encode(), self._key, "sha256")

    def _recall(self, key: Hashable) -> Any:
        if key in self._remembered:
            self._remembered.move_to_end(key)
        return self._remembered.get(key)

    def _remember(self, key: Hashable, value: object) -> None:
        self._remembered[key] = value
        if len(self._remembered) > REMEMBERED:
            self._remembered.popitem(last=False)


def _hash_each(passwords: list[str]) -> list[str]:
    return [hash_password(password) for password in passwords]

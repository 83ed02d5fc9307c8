"""Tokens and room passwords. A room holds only their hashes, so nothing that stores a room can leak them."""

import hashlib
import hmac
import secrets

# Every join to a locked room pays this on the reactor's thread, about a millisecond.
_PASSWORD_ITERATIONS = 2_000


def new_token() -> str:
    return secrets.token_urlsafe(16)


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def hash_password(password: str) -> str:
    return _salted_hash(password, _PASSWORD_ITERATIONS, secrets.token_hex(16))


def matches_hash(password: str | None, password_hash: str) -> bool:
    if not password:  # no room has an empty one, so it is not worth hashing
        return False
    iterations, salt, _ = password_hash.split("$")
    return hmac.compare_digest(_salted_hash(password, int(iterations), salt), password_hash)


def same_password(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(), expected.encode(errors="surrogateescape"))


def _salted_hash(password: str, iterations: int, salt: str) -> str:
    digest = hashlib.pbkdf2_hmac("sha256", password.encode(), salt.encode(), iterations)
    return f"{iterations}${salt}${digest.hex()}"

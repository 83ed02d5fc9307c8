"""Tokens and room passwords. A room holds only their hashes, so nothing that stores a room can leak them."""

import hashlib
import hmac
import secrets

# scrypt's n, r and p. A hash takes 16 MB and about 0.2 s, so `Passwords` has workers make them.
_COST = (2**14, 8, 5)
_CHEAP_COST = (2, 1, 1)


def new_token() -> str:
    return secrets.token_urlsafe(16)


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def hash_password(password: str, *, cheap: bool = False) -> str:
    return _scrypt(password, *(_CHEAP_COST if cheap else _COST), secrets.token_hex(16))


def matches_hash(password: str, password_hash: str) -> bool:
    if is_weak(password_hash):
        iterations, salt, digest = password_hash.split("$")
        found = hashlib.pbkdf2_hmac("sha256", password.encode(), salt.encode(), int(iterations))
        return hmac.compare_digest(found.hex(), digest)
    _, n, r, p, salt, _ = password_hash.split("$")
    return hmac.compare_digest(_scrypt(password, int(n), int(r), int(p), salt), password_hash)


def is_weak(password_hash: str) -> bool:
    """Databases up to format 3 hold PBKDF2 hashes."""
    return not password_hash.startswith("scrypt$")


def same_password(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(), expected.encode(errors="surrogateescape"))


def _scrypt(password: str, n: int, r: int, p: int, salt: str) -> str:
    digest = hashlib.scrypt(password.encode(), salt=salt.encode(), n=n, r=r, p=p, dklen=32)
    return f"scrypt${n}${r}${p}${salt}${digest.hex()}"

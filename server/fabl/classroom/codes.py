"""A room's code, which everybody may know, and the secrets that tell its lecturer and its voters apart."""

import hashlib
import secrets

# No vowels, so that a code spells no word, and nothing that is easily taken for something else.
_SYMBOLS = "CDFHJKMNPRTVWX3479"
_LENGTH = 5


def new_code() -> str:
    return "".join(secrets.choice(_SYMBOLS) for _ in range(_LENGTH))


def read_code(typed: str) -> str:
    """In any case, and with any spaces or punctuation."""
    return "".join(filter(str.isalnum, typed)).upper()


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def fingerprint(code: str, secret: str) -> str:
    """What is stored in place of a secret. One browser has another in each room."""
    return hashlib.sha256(f"{code} {secret}".encode()).hexdigest()[:32]

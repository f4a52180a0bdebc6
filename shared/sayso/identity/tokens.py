"""Secrets that say where to look them up, so that checking one takes a single read and no index."""

import hashlib
import secrets
from base64 import urlsafe_b64decode, urlsafe_b64encode

LONGEST_TOKEN = 1500


def mint(tenant: str, owner: str) -> str:
    return urlsafe_b64encode(f"{tenant}\n{owner}\n{secrets.token_hex(20)}".encode()).decode().rstrip("=")


def address(token: str) -> tuple[str, str] | None:
    """The tenant and owner that a token claims. Trust them only once its digest is found there."""
    if len(token) > LONGEST_TOKEN:
        return None
    try:
        tenant, owner, _ = urlsafe_b64decode(token + "==").decode().split("\n")
    except ValueError:
        return None
    return (tenant, owner) if max(len(tenant), len(owner)) <= 128 else None


def digest(token: str) -> str:
    # A fast hash is enough for 160 random bits.
    return hashlib.sha256(token.encode()).hexdigest()

"""Compares a dispatcher's requests, so that only the same request can take up a doubt."""

import secrets
from collections.abc import Mapping

import msgspec

from interlock.definition.jsontext import canonical_json
from interlock.engine.kernel.digests import digest_of
from interlock.library.arguments import as_builtin


def fingerprint(request: object) -> str:
    """Equal requests have the same fingerprint. An unreadable request gets a random one."""
    try:
        plain = msgspec.to_builtins(request, str_keys=True, order="sorted", enc_hook=_contents)
        return digest_of(canonical_json(plain))
    except Exception:  # The caller's own classes may raise anything.
        return secrets.token_hex()


def _contents(value: object) -> object:
    if isinstance(value, Mapping | str | int | float):
        return as_builtin(value)
    # Read the object as pickle would, which refuses one with hidden state, such as a file.
    parts = value.__reduce_ex__(2)
    if isinstance(parts, str) or not any(parts[2:]) or any(parts[3:]) or len(parts[1]) > 1:
        raise TypeError("it is more than its attributes")
    return [type(value).__qualname__, parts[2]]

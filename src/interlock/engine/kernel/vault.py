"""Encrypts secrets with INTERLOCK_SECRET_KEY, and derives all other keys from it."""

import base64
import hmac
import logging
import os
import secrets
import tempfile
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from interlock.errors import Invalid, Refusal
from interlock.formats.text import utf8
from interlock.store.files import sync_folder

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

# The purpose from which the key that signs events is derived. When attached, it is the bot's key.
RELAY_KEY = "relay key"
_FORMAT = "v1:"
_NONCE_BYTES = 12

log = logging.getLogger(__name__)


class Vault:
    """Keys are derived by HKDF-SHA256, which does not slow guessing: use a random secret key."""

    def __init__(self, secret_key: str) -> None:
        if not secret_key:
            raise Invalid("INTERLOCK_SECRET_KEY is empty", code="invalid_secret_key")
        self._root = hmac.digest(b"interlock", utf8(secret_key), "sha256")

    @property
    def fingerprint(self) -> str:
        """Identifies the secret key without revealing it."""
        return self._expand("fingerprint")[:8].hex()

    def derive(self, purpose: str) -> bytes:
        """32 bytes, the same on every node and unrelated to those for any other purpose."""
        return self._expand(f"purpose:{purpose}")

    def seal(self, plaintext: str, context: str) -> str:
        """Encrypt to ASCII text that opens only under the same `context`."""
        nonce = secrets.token_bytes(_NONCE_BYTES)
        encrypted = self._cipher.encrypt(nonce, utf8(plaintext), utf8(context))
        return _FORMAT + base64.b64encode(nonce + encrypted).decode()

    def open(self, sealed: str, context: str) -> str:
        """Raises Refusal (`wrong_secret_key`) for another key or context, or damage."""
        from cryptography.exceptions import InvalidTag

        try:
            data = base64.b64decode(sealed.removeprefix(_FORMAT), validate=True)
            opened = self._cipher.decrypt(data[:_NONCE_BYTES], data[_NONCE_BYTES:], utf8(context))
        except (InvalidTag, ValueError):
            raise Refusal(
                "a stored secret cannot be decrypted: INTERLOCK_SECRET_KEY is not the key it was "
                "saved with, or it is damaged; restore that key or set the secret again",
                code="wrong_secret_key",
            ) from None
        return opened.decode(errors="surrogatepass")

    @cached_property
    def _cipher(self) -> "AESGCM":
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        return AESGCM(self._expand("seal"))

    def _expand(self, label: str) -> bytes:
        return hmac.digest(self._root, utf8(label) + b"\x01", "sha256")


def load_or_create_key(path: Path) -> str:
    """Return the key in `path`. A missing file is created, readable only by its owner.

    Processes that race all get the same key. An empty file raises Invalid and is left as it is.
    """
    if not path.exists():
        _create_key(path)
    key = path.read_text(encoding="utf-8", errors="surrogateescape").strip()
    if not key:
        raise Invalid(
            f"the key file {path} is empty; restore it, or delete it and lose the stored secrets",
            code="invalid_secret_key",
        )
    warn_if_exposed(path)
    return key


def warn_if_exposed(key_file: Path) -> None:
    """This only warns, since a container's user often cannot change a mounted secret's mode."""
    if os.name == "posix" and key_file.is_file() and (mode := key_file.stat().st_mode) & 0o077:
        log.warning(
            "other users may read or change the key file %s (mode %03o); run chmod 600 on it",
            key_file,
            mode & 0o777,
        )


def _create_key(path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=path.parent, prefix=f".{path.name}.") as draft:
        draft.write(secrets.token_urlsafe(32) + "\n")
        draft.flush()
        os.fsync(draft.fileno())
        # Unlike a rename, a link never replaces the key of a process that got there first.
        with suppress(FileExistsError):
            os.link(draft.name, path)
    sync_folder(path.parent)

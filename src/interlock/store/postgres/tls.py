"""TLS that trusts the system's certificate authorities, which asyncpg's URLs cannot ask for."""

import os
import ssl
from collections.abc import Mapping
from pathlib import Path

from interlock.store.driver import BadDatabase

# libpq's options that name files, and those files' usual names in `~/.postgresql`.
_FILES = {
    "sslrootcert": "root.crt",
    "sslcert": "postgresql.crt",
    "sslkey": "postgresql.key",
    "sslcrl": "root.crl",
}
# Each can also be set by an environment variable: PG, then its name in capitals without "_".
_OPTIONS = ("sslmode", *_FILES, "ssl_min_protocol_version", "ssl_max_protocol_version")
_VERIFIABLE_MODES = ("allow", "prefer", "require", "verify-ca", "verify-full")


class Tls:
    def __init__(self, url_options: Mapping[str, str]) -> None:
        inherited = {name: os.getenv(f"PG{name.upper().replace('_', '')}", "") for name in _OPTIONS}
        self._options = inherited | dict(url_options)
        if url_options.get("sslrootcert") == "system" and self._options["sslmode"] == "disable":
            raise _invalid("sslrootcert=system asks for TLS, and sslmode=disable forbids it")
        self._context: ssl.SSLContext | None = None

    def context(self) -> ssl.SSLContext | None:
        """Returns None if asyncpg can set up TLS from the URL by itself."""
        if self._context is None and self._trusts_the_system():
            self._context = self._new_context()
        return self._context

    def reload(self) -> None:
        """Read the files again at the next connection: a certificate may have been renewed."""
        self._context = None

    def files_in_use(self) -> str:
        """The files to name in an error message, because OpenSSL's errors name none."""
        named = [(name, self._options[name]) for name in _FILES]
        files = [(name, path) for name, path in named if path not in ("", "system")]
        unreadable = [(name, path) for name, path in files if not os.access(path, os.R_OK)]
        return ", ".join(f"{name}={path}" for name, path in unreadable or files)

    def _trusts_the_system(self) -> bool:
        mode = self._options["sslmode"]
        # Anyone can have a certificate from a public authority, so the name is always checked.
        if self._options["sslrootcert"] == "system":
            return not mode or mode in _VERIFIABLE_MODES
        return mode == "verify-full" and self._file("sslrootcert") is None

    def _new_context(self) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_default_certs()
        context.set_alpn_protocols(["postgresql"])
        if revoked := self._file("sslcrl"):
            context.load_verify_locations(revoked)
            context.verify_flags |= ssl.VERIFY_CRL_CHECK_CHAIN
        if certificate := self._file("sslcert"):
            password = self._options.get("sslpassword", "")
            context.load_cert_chain(certificate, self._file("sslkey"), lambda: password)
        if oldest := self._version("ssl_min_protocol_version"):
            context.minimum_version = oldest
        if newest := self._version("ssl_max_protocol_version"):
            context.maximum_version = newest
        return context

    def _file(self, option: str) -> str | None:
        usual = os.path.expanduser(Path("~/.postgresql", _FILES[option]))  # noqa: PTH111
        return self._options[option] or (usual if os.access(usual, os.F_OK) else None)

    def _version(self, option: str) -> ssl.TLSVersion | None:
        written = self._options[option]
        if written not in ("", "TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"):
            raise _invalid(f"{option} is a version such as TLSv1.3")
        return ssl.TLSVersion[written.replace(".", "_")] if written else None


def _invalid(message: str) -> BadDatabase:
    return BadDatabase(f"cannot connect to PostgreSQL: {message}")

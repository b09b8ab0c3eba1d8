"""Parses URLs strictly: a URL in which two parsers could find different hosts is refused.

The client sends to the parts found here and never parses the text again. Errors are ValueError
and quote nothing, since a URL may hold a secret.
"""

import re
from ipaddress import IPv4Address, IPv6Address
from urllib.parse import quote

from msgspec import Struct

DEFAULT_PORTS = {"http": 80, "https": 443}

_URL = re.compile(r"(?P<scheme>[A-Za-z]+)://(?P<authority>[^/?#]*)(?P<rest>[^#]*)")
_AMBIGUOUS = re.compile(r"[\s\\\x00-\x1f\x7f\ud800-\udfff]")
_AUTHORITY = re.compile(r"(?P<host>\[[^\]]*\]|[^:\[\]]*)(?::(?P<port>[0-9]*))?")
_NAME = re.compile(r"[a-z0-9_-]{1,63}(?:\.[a-z0-9_-]{1,63})*\.?")
_NUMBER = re.compile("[0-9]+|0x[0-9a-f]*")
_STRAY_PERCENT = re.compile("%(?![0-9A-Fa-f]{2})")
_LONGEST_NAME = 254


class Target(Struct, frozen=True):
    """Where a URL leads. `host` is a lower-case ASCII name, or an address without brackets."""

    scheme: str
    host: str
    port: int

    @property
    def authority(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def split_url(url: str) -> tuple[Target, str]:
    """The target, and the path and query to send to it.

    The path and query stay as written, except that characters which a request line cannot carry
    are escaped.
    """
    if _AMBIGUOUS.search(url):
        raise ValueError("it holds a space, a backslash or a control character; percent-encode it")
    parts = _URL.match(url)
    scheme = parts["scheme"].lower() if parts else ""
    if not parts or scheme not in DEFAULT_PORTS:
        raise ValueError("it does not start with http:// or https://")
    if "@" in parts["authority"]:
        raise ValueError("it holds a user name or password; put those in an Authorization header")
    host, port = split_authority(parts["authority"])
    rest = quote(_STRAY_PERCENT.sub("%25", parts["rest"]), safe="%/?:@!$&'()*+,;=[]")
    return Target(scheme, host, port or DEFAULT_PORTS[scheme]), rest


def split_authority(text: str) -> tuple[str, int | None]:
    """The host in its one canonical spelling, and the port if one is written."""
    parts = _AUTHORITY.fullmatch(text)
    if not parts:
        raise ValueError("its host or port is malformed")
    port = parts["port"]
    if port and not (len(port) <= 5 and 1 <= int(port) <= 65535):
        raise ValueError("its port is not between 1 and 65535")
    return _host(parts["host"]), int(port) if port else None


def _host(text: str) -> str:
    if not text:
        raise ValueError("it has no host")
    if text.startswith("["):
        return _ipv6(text[1:-1])
    name = text.lower() if text.isascii() else _punycode(text)
    if len(name) > _LONGEST_NAME or not _NAME.fullmatch(name):
        raise ValueError("its host is not a valid name")
    if not _NUMBER.fullmatch(name.removesuffix(".").rpartition(".")[2]):
        return name
    try:
        return str(IPv4Address(text))
    except ValueError:
        raise ValueError("its host is numeric but not four plain numbers from 0 to 255") from None


def _ipv6(text: str) -> str:
    if "%" in text:
        raise ValueError("its address has a zone id")
    try:
        return str(IPv6Address(text))
    except ValueError:
        raise ValueError("its host is not a valid IPv6 address") from None


def _punycode(name: str) -> str:
    """Empty if `name` has no ASCII form."""
    import idna

    try:
        return idna.encode(name, uts46=True).decode() if len(name) <= _LONGEST_NAME else ""
    except UnicodeError:
        return ""

"""Reads keys as people write them: 64 hex digits, or NIP-19's `npub1…` and `nsec1…`."""

from interlock.core.authority import is_key
from interlock.definition.template.filters import BECH32_DIGITS, bech32
from interlock.errors import Invalid
from interlock.nostr.keys import Keys

_KEY_GROUPS = 52


def read_public_key(text: str, what: str) -> str:
    return _as_hex(text, "npub", what)


def read_secret_key(text: str, what: str) -> Keys:
    """The error for a malformed key does not quote the key."""
    return Keys(bytes.fromhex(_as_hex(text, "nsec", what)))


def _as_hex(text: str, label: str, what: str) -> str:
    text = text.strip().lower()
    if is_key(text):
        return text
    number = 0
    for digit in text.removeprefix(f"{label}1")[:_KEY_GROUPS]:
        number = number << 5 | max(BECH32_DIGITS.find(digit), 0)
    key = f"{number >> 4:064x}"
    # Writing it out again checks the label, the digits, the padding and the checksum at once.
    if bech32(label, key) != text:
        raise Invalid(f"{what} must be 64 hex digits or a whole {label}1… key", code="invalid_key")
    return key

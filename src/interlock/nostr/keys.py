"""BIP-340 keys and signatures. People write a key in hex, or as NIP-19's `npub1…` or `nsec1…`."""

from btclib_secp256k1 import ssa

from interlock.core.authority import is_key
from interlock.definition.template.filters import BECH32_DIGITS, bech32
from interlock.errors import Invalid

_KEY_GROUPS = 52


class Keys:
    """A secret key, ready to sign. `public` is its x-only public key in hex."""

    __slots__ = ("_signer", "public")

    def __init__(self, secret: bytes) -> None:
        try:
            self._signer = ssa.Signer(secret)
        except ValueError:
            raise Invalid(
                "a secret key is 32 bytes, above zero and below the order of secp256k1",
                code="invalid_key",
            ) from None
        self.public: str = self._signer.pubkey()[0].hex()

    def sign(self, digest: bytes) -> bytes:
        # Verifying one's own signature would more than double the cost of every message.
        return self._signer.sign(digest, verify=False)

    def __repr__(self) -> str:
        return f"Keys(public={self.public})"


def verify(public_hex: str, digest: bytes, signature: bytes) -> bool:
    """Whether that key signed `digest`. A malformed key or signature is False, not an error."""
    try:
        return is_key(public_hex) and ssa.verify(digest, bytes.fromhex(public_hex), signature)
    except ValueError:
        return False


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

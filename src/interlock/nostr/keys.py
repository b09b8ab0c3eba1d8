"""BIP-340 keys and signatures."""

import secrets
from typing import Self

from btclib_secp256k1 import ssa

from interlock.core.authority import is_key
from interlock.errors import Invalid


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

    @classmethod
    def generate(cls) -> Self:
        return cls(secrets.token_bytes(32))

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

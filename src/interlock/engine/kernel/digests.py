"""The hash that identifies a text, and under which a token is stored."""

import hashlib


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()

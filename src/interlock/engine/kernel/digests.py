"""The hash by which texts are told apart, and by which tokens are stored."""

import hashlib


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()

"""Decides which of a webhook's headers a workflow can read."""

_CREDENTIAL_WORDS = ("secret", "token", "signature", "authorization", "cookie", "api-key", "apikey")


def is_credential(name: str) -> bool:
    """Such a header is neither stored nor shown, however its name is spelt."""
    name = name.lower().replace("_", "-")
    return any(word in name for word in _CREDENTIAL_WORDS)

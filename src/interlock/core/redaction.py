"""Removes secrets from values that are about to be stored or shown."""

import base64
import json
from collections.abc import Iterable
from typing import Any

from interlock.definition.template.places import encoded_forms
from interlock.formats.jsontext import compact_json

REDACTED = "redacted"


class Redactor:
    def __init__(self, secrets: Iterable[str]) -> None:
        forms = {form for secret in secrets for form in _spellings(secret) if form}
        # Longest first, or one secret inside another would leave the rest of that one showing.
        self._forms = sorted(forms, key=len, reverse=True)

    def text(self, text: str) -> str:
        for form in self._forms:
            text = text.replace(form, REDACTED)
        return text

    def value(self, value: Any) -> Any:
        """A JSON value with the secrets gone from its strings, keys and numbers."""
        if not self._forms or value is None or isinstance(value, bool):
            return value
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, dict):
            return {self.text(key): self.value(inner) for key, inner in value.items()}
        if isinstance(value, list | tuple):
            return [self.value(inner) for inner in value]
        return REDACTED if compact_json(value) in self._forms else value


def _spellings(secret: str) -> set[str]:
    """The forms in which we may send the secret, and in which a service may echo it."""
    forms = encoded_forms(secret) | {secret.strip(), secret.lower()}
    forms |= {form.replace("/", "\\/") for form in forms}
    return forms | {
        json.dumps(secret)[1:-1],
        base64.b64encode(secret.encode()).decode().rstrip("="),
    }

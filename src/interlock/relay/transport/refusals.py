"""Translates the engine's errors into the wording that Buzz's clients look for."""

from interlock import errors
from interlock.formats.jsontext import repair_text
from interlock.nostr.kinds import Kind

_WORKFLOW_KINDS = (Kind.WORKFLOW, Kind.START_RUN, Kind.GRANT, Kind.DENY)
# The prefix of the message, and the HTTP status.
_BY_TYPE = {
    errors.Overloaded: ("rate-limited", 429),
    errors.Unavailable: ("error", 503),
    errors.Unauthenticated: ("auth-required", 401),
}
_BY_CODE = {
    "not_a_channel_member": ("restricted", 400),
    "channel_is_private": ("restricted", 400),
    "unknown_kind": ("restricted", 400),
    "not_enrolled": ("restricted", 403),
    "filter_too_wide": ("restricted", 403),
    "managed_by_host": ("restricted", 403),
    "key_removed": ("blocked", 403),
    "wrong_signer": ("invalid", 403),
    "unknown_community": ("invalid", 404),
    "body_too_large": ("invalid", 413),
}


def explain(error: errors.InterlockError, kind: int | None = None) -> tuple[str, int]:
    """Return the message for an OK, a CLOSED or an HTTP body, and the HTTP status."""
    by_type = (answer for each, answer in _BY_TYPE.items() if isinstance(error, each))
    prefix, status = next(by_type, None) or _BY_CODE.get(error.code, ("invalid", 400))
    if isinstance(error, errors.Forbidden) and kind in _WORKFLOW_KINDS and status == 400:
        prefix = "forbidden"
    is_outsider = error.code == "not_a_channel_member" and prefix == "restricted"
    text = "not a channel member" if is_outsider else repair_text(error.message)
    return f"{prefix}: {text}", status

"""Translates the engine's errors into the wording that Buzz's clients look for."""

from interlock import errors
from interlock.definition.jsontext import repair_text
from interlock.nostr.kinds import Kind

_WORKFLOW_KINDS = (Kind.WORKFLOW, Kind.START_RUN, Kind.GRANT, Kind.DENY)
# By code: the prefix, and the HTTP status.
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
    prefix, status = _classify(error, kind)
    is_outsider = error.code == "not_a_channel_member" and prefix == "restricted"
    text = "not a channel member" if is_outsider else repair_text(error.message)
    return f"{prefix}: {text}", status


def _classify(error: errors.InterlockError, kind: int | None) -> tuple[str, int]:
    if isinstance(error, errors.Overloaded):
        return "rate-limited", 429
    if isinstance(error, errors.Unavailable):
        return "error", 503
    if isinstance(error, errors.Unauthenticated):
        return "auth-required", 401
    prefix, status = _BY_CODE.get(error.code, ("invalid", 400))
    if isinstance(error, errors.Forbidden) and kind in _WORKFLOW_KINDS and status == 400:
        return "forbidden", status
    return prefix, status

"""The one set of rules that judges an answer to an approval, by whichever route it comes."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from interlock.core.authority import Audience, Person
from interlock.definition.emoji import same_emoji
from interlock.errors import Conflict, Forbidden

Status = Literal["pending", "approved", "denied", "expired", "cancelled"]

_YES_EMOJI = ("✅", "👍", "✔️", "☑️")
_NO_EMOJI = ("❌", "👎", "⛔", "🚫")
# Only these may be followed by a note: "no problem" and "yes, but not today" are not verdicts.
_VERDICT = re.compile(r"(approved?|deny|denied|reject|rejected)(?:[.!]*$|[\s:,.!—-]*\s)", re.I)
# "approve if the tests pass" and "approved by whom?" are not verdicts either.
_HEDGE = re.compile(r"(?:if|only|when|once|after|unless|but|by|or|later)\b|[^\n]*\?", re.I)
# "deny, not ready" is a denial, but "approve, not yet" is no approval.
_RESERVATION = re.compile(
    r"(?:not|nothing|none|never|maybe|pending|provided|assuming"
    r"|except|subject|until|tomorrow|soon)\b",
    re.I,
)
_MARKED_UP = re.compile(r"""^([`*_"]*)(\w+?)\1(?=[\s:,.!]|$)""")
_ONE_WORD = {"yes": True, "lgtm": True, "no": False}


class Panel(Struct, frozen=True, omit_defaults=True):
    """Who may answer, and how many must agree."""

    approvers: Audience
    quorum: int = 1
    # Those who set the run off, unless they may approve it.
    barred: tuple[str, ...] = ()


class Answer(Struct, frozen=True):
    member: str
    name: str
    approved: bool
    note: str
    at: int
    via: str


def is_approver(panel: Panel, person: Person, *, reads_channel: bool) -> bool:
    return panel.approvers.names(person) or (panel.approvers.anyone and reads_channel)


def admit(
    panel: Panel, status: str, answers: Sequence[Answer], person: Person, *, reads_channel: bool
) -> None:
    """Raises unless this person may answer now."""
    if not is_approver(panel, person, reads_channel=reads_channel):
        raise Forbidden("you are not one of this request's approvers", code="not_an_approver")
    if person.id in panel.barred:
        raise Forbidden("you set this run off, so someone else must answer", code="self_approval")
    if status == "expired":
        raise Conflict("this request has expired", code="approval_expired")
    if status != "pending":
        raise Conflict(f"this request is {status} already", code="approval_closed")
    if any(answer.member == person.id for answer in answers):
        raise Conflict("you have answered this request already", code="already_answered")


def verdict(panel: Panel, answers: Sequence[Answer]) -> Status:
    """One denial is enough; approval takes the quorum."""
    if not all(answer.approved for answer in answers):
        return "denied"
    return "approved" if len(answers) >= panel.quorum else "pending"


def read_reaction(emoji: str) -> bool | None:
    if any(same_emoji(emoji, yes) for yes in _YES_EMOJI):
        return True
    return False if any(same_emoji(emoji, no) for no in _NO_EMOJI) else None


def read_reply(text: str) -> tuple[bool, str] | None:
    """The verdict and note in a reply, or None if it is only talk."""
    text = _plain(text)
    if found := _VERDICT.match(text):
        note = text[found.end() :].strip()
        approves = found[1].lower().startswith("approve")
        is_hedged = _HEDGE.match(note) or (approves and _RESERVATION.match(note))
        return None if is_hedged and ":" not in found[0] else (approves, note)
    approved = _ONE_WORD.get(text.rstrip(".!").lower())
    if approved is None and len(text) <= len(":white_check_mark:"):
        approved = read_reaction(text)
    return None if approved is None else (approved, "")


def is_hedged(text: str) -> bool:
    """Whether a reply begins as a verdict and is none, so that its writer should be told."""
    return _VERDICT.match(_plain(text)) is not None and read_reply(text) is None


def _plain(text: str) -> str:
    """Without the marks round its first word: the request itself shows `approve`."""
    return _MARKED_UP.sub(r"\2", text.strip())

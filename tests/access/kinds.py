"""Who may send and who may read each kind of event. `{name}` in a tag is one of the scene's ids."""

from typing import NamedTuple

from interlock.nostr.kinds import Kind
from tests.access.cast import (
    ADMINS,
    APPROVER,
    AUTHOR,
    JOINED,
    MANAGERS,
    MEMBERS,
    NO_ONE,
    READERS,
)
from tests.access.routes import FLOW


class Row(NamedTuple):
    senders: frozenset
    readers: frozenset
    tags: str = "h={channels}"
    content: str = ""


IN_THE_DM = frozenset({"owner", "member"})
WROTE_IT = frozenset({"member"})
ABOUT_MESSAGE = "h={channels} e={messages}"
ABOUT_MEMBER = "h={channels} p={members}"
DIFF = "h={channels} repo=https://example.com/r commit=abcdef0"

KINDS = {
    Kind.PROFILE: Row(MEMBERS, MEMBERS, "", "{}"),
    Kind.STATUS: Row(MEMBERS, MEMBERS, "d=general", "away"),
    Kind.MESSAGE: Row(READERS, READERS, content="hi"),
    Kind.DIFF: Row(READERS, READERS, DIFF, "+a"),
    Kind.REACTION: Row(READERS, READERS, "e={messages}", "🎉"),
    Kind.EDIT: Row(WROTE_IT, READERS, ABOUT_MESSAGE, "changed"),
    Kind.DELETION: Row(WROTE_IT, READERS, "e={messages}"),
    Kind.DELETE_MESSAGE: Row(WROTE_IT | MANAGERS, READERS, ABOUT_MESSAGE),
    Kind.CREATE_CHANNEL: Row(MEMBERS, READERS, "name=own"),
    Kind.EDIT_CHANNEL: Row(MANAGERS, READERS, "h={channels} visibility=open"),
    Kind.DELETE_CHANNEL: Row(ADMINS | {"owner"}, NO_ONE),
    Kind.ADD_MEMBER: Row(MANAGERS, READERS, ABOUT_MEMBER + " role=admin"),
    Kind.REMOVE_MEMBER: Row(MANAGERS, READERS, ABOUT_MEMBER),
    Kind.JOIN: Row(JOINED, READERS),
    Kind.LEAVE: Row(JOINED - {"owner"}, READERS),  # the last owner stays
    Kind.OPEN_DM: Row(MEMBERS, IN_THE_DM, "p={members}"),
    Kind.WORKFLOW: Row(AUTHOR, READERS, "h={channels} d={workflows}", FLOW),
    Kind.START_RUN: Row(AUTHOR, READERS, "d={workflows}"),
    Kind.GRANT: Row(APPROVER, READERS, "d={approval_digest}"),
    Kind.DENY: Row(APPROVER, READERS, "d={approval_digest}"),
    # Only a socket takes these two, and only a header the third. None is kept.
    Kind.PRESENCE: Row(NO_ONE, NO_ONE),
    Kind.SOCKET_AUTH: Row(NO_ONE, NO_ONE),
    Kind.HTTP_AUTH: Row(NO_ONE, NO_ONE),
    # Only the relay's key signs the rest.
    Kind.CHANNEL: Row(NO_ONE, READERS),
    Kind.CHANNEL_ADMINS: Row(NO_ONE, READERS),
    Kind.CHANNEL_MEMBERS: Row(NO_ONE, READERS),
    Kind.NOTICE: Row(NO_ONE, READERS),
    Kind.DM_CREATED: Row(NO_ONE, IN_THE_DM),
    Kind.MEMBER_ADDED: Row(NO_ONE, JOINED | {"outsider"}),  # each their own
    Kind.MEMBER_REMOVED: Row(NO_ONE, frozenset({"outsider"})),
    Kind.RUN_TRIGGERED: Row(NO_ONE, READERS),
    Kind.STEP_STARTED: Row(NO_ONE, READERS),
    Kind.STEP_COMPLETED: Row(NO_ONE, READERS),
    Kind.STEP_FAILED: Row(NO_ONE, READERS),
    Kind.RUN_COMPLETED: Row(NO_ONE, READERS),
    Kind.RUN_FAILED: Row(NO_ONE, READERS),
    Kind.RUN_CANCELLED: Row(NO_ONE, READERS),
    Kind.APPROVAL_REQUESTED: Row(NO_ONE, READERS | APPROVER),
    Kind.APPROVAL_GRANTED: Row(NO_ONE, READERS | APPROVER),
    Kind.APPROVAL_DENIED: Row(NO_ONE, READERS | APPROVER),
}

"""The built-in actions as they are written. What they do is in `engine/actions`."""

import re
from collections.abc import Collection
from functools import partial

from interlock.definition.fields import ActionSpec, Field, Kind, Traits
from interlock.definition.template import Place

DAY_SECONDS = 24 * 3600
HTTP_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
AWAITABLE = ("message_posted", "reaction_added", "webhook", "entity_changed")
ANY_STATUS = tuple(range(100, 600))
# What a method or a header's name is made of.
HTTP_TOKEN = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+")
# Interlock sets these: they say where a request goes, where it ends and which call it repeats.
RESERVED_HEADERS = frozenset(
    {
        "connection",
        "content-length",
        "expect",
        "host",
        "idempotency-key",
        "keep-alive",
        "proxy-connection",
        "te",
        "trailer",
        "transfer-encoding",
        "upgrade",
    }
)

message_field = partial(Field, Kind.TEMPLATE, place=Place.MESSAGE, required=True)
name_field = partial(Field, Kind.TEMPLATE, place=Place.NAME)
names_field = partial(Field, Kind.TEMPLATES, place=Place.NAME)

CHANNEL = name_field("A channel's name or id; default: the workflow's own.")

HTTP_FIELDS = {
    "url": Field(Kind.URL, "An http or https URL.", required=True),
    "method": Field(Kind.TEXT, "The HTTP method.", default="POST", choices=HTTP_METHODS),
    "headers": Field(Kind.HEADERS, "Request headers."),
    "body": Field(Kind.BODY, "The request body, as text."),
    "json": Field(Kind.JSON, "The request body, as a value to send as JSON."),
    "expect": Field(Kind.STATUSES, "The statuses that count as success."),
}


def is_expected(status: int, expected: Collection[int] | None) -> bool:
    """Whether a status counts as success, given the field `expect`."""
    return status in expected if expected else 200 <= status < 300


SEND_MESSAGE = ActionSpec(
    "send_message",
    "Post a message in a channel.",
    {
        "text": message_field("What to post; @Name mentions a member."),
        "channel": CHANNEL,
        "reply_in_thread": Field(Kind.BOOLEAN, "Reply to the triggering message.", default=False),
        "reply_to": Field(Kind.TEMPLATE, "The id of the message to reply to."),
    },
    outputs=("sent", "event_id"),
    traits=Traits(
        posts_message=True, content_field="text", is_published=True, target_field="channel"
    ),
)

SEND_DM = ActionSpec(
    "send_dm",
    "Send a direct message.",
    {
        "to": names_field("A member, a role or a key, or a list.", required=True),
        "text": message_field("What to send."),
    },
    outputs=("sent", "event_id", "recipients"),
    traits=Traits(is_direct=True, content_field="text"),
)

SET_CHANNEL_TOPIC = ActionSpec(
    "set_channel_topic",
    "Change a channel's topic.",
    {"topic": message_field("The new topic."), "channel": CHANNEL},
    outputs=("topic", "previous"),
    traits=Traits(
        content_field="topic", is_published=True, target_field="channel", returns_content=True
    ),
)

ADD_REACTION = ActionSpec(
    "add_reaction",
    "React to a message.",
    {
        "emoji": name_field("An emoji, by name or glyph.", required=True),
        "message": name_field("A message's id; default: the triggering message."),
    },
    outputs=("added", "status", "response", "event_id"),
    traits=Traits(content_field="emoji", is_published=True, target_field="message"),
)

CALL_WEBHOOK = ActionSpec(
    "call_webhook",
    "Make an HTTP request.",
    HTTP_FIELDS,
    outputs=("status", "ok", "body", "json", "headers"),
    outside=True,
    at_most_one=(("body", "json"),),
    traits=Traits(sends_http=True, output_types={"ok": bool, "status": int}),
)

DELAY = ActionSpec(
    "delay",
    "Wait for a length of time.",
    {"duration": Field(Kind.DURATION, "How long, up to a year.", required=True)},
    outputs=("slept_secs",),
    traits=Traits(waits=True, never_fails=True),
)

REQUEST_APPROVAL = ActionSpec(
    "request_approval",
    "Wait until people approve or deny.",
    {
        "from": names_field("A member, role or key, `any`, or a list.", required=True),
        "message": Field(Kind.TEMPLATE, "The question.", required=True),
        "timeout": Field(Kind.DURATION, "When the request expires.", default=DAY_SECONDS),
        "quorum": Field(Kind.INTEGER, "How many must approve.", default=1, minimum=1),
        "allow_self": Field(Kind.BOOLEAN, "Whether who set the run off may approve it."),
        "remind": Field(
            Kind.DURATION, "How often to remind those who have not answered.", minimum=1
        ),
        "for": Field(Kind.TEXT, "The machine event that this approval is for."),
        "on_denied": Field(Kind.STEPS, "Steps to run if it is denied.", default=()),
        "on_timeout": Field(Kind.STEPS, "Steps to run if it expires.", default=()),
    },
    outputs=(
        "approved",
        "timed_out",
        "approver",
        "approver_name",
        "approvers",
        "note",
        "event_id",
        "approval_id",
    ),
    traits=Traits(
        waits=True,
        asks_approval=True,
        content_field="message",
        is_published=True,
        output_types={"approved": bool, "timed_out": bool},
    ),
)

# What picks an awaited event, in `wait_for` and in `cancel_on`.
EVENT_FIELDS = {
    "on": Field(Kind.TEXT, "The kind of event.", required=True, choices=AWAITABLE),
    "match": Field(Kind.CONDITION, "A condition on `event`, the arriving event."),
    "emoji": Field(Kind.TEXT, "For reaction_added: the emoji, by name or glyph."),
    "to": Field(Kind.NAMES, "For entity_changed: the states to wait for.", default=()),
    "from": names_field("Whose message or reaction: members, roles or keys."),
    "channel": CHANNEL,
}

WAIT_FOR = ActionSpec(
    "wait_for",
    "Wait for a message, a reaction, a webhook or a change of the entity.",
    {**EVENT_FIELDS, "timeout": Field(Kind.DURATION, "When to give up; default: a year.")},
    traits=Traits(
        waits=True,
        awaits_event=True,
        target_field="channel",
        returns_content=True,
        output_types={"timed_out": bool},
        entity_output="entity_id",
        label_fields=("on",),
    ),
)

TRANSITION = ActionSpec(
    "transition",
    "Move an entity along its state machine.",
    {
        "event": Field(Kind.TEXT, "The machine's event."),
        "to": Field(Kind.TEXT, "The state to reach, in place of `event`."),
        "data": Field(Kind.JSON_MAP, "Values to record with the event."),
    },
    outputs=("id", "event", "from", "to", "state", "seq"),
    exactly_one=(("event", "to"),),
    traits=Traits(
        moves_entity=True,
        content_field="data",
        is_published=True,
        entity_output="id",
        label_fields=("event", "to"),
    ),
)

RUN_WORKFLOW = ActionSpec(
    "run_workflow",
    "Run another workflow.",
    {
        "workflow": Field(Kind.TEXT, "Its name in this channel, or its id.", required=True),
        "inputs": Field(Kind.JSON_MAP, "Its inputs."),
        "wait": Field(Kind.BOOLEAN, "Wait for it, and fail if it fails.", default=True),
    },
    outputs=("run_id", "status", "vars"),
    traits=Traits(
        waits=True,
        calls_workflow=True,
        content_field="inputs",
        returns_content=True,
        label_fields=("workflow",),
    ),
)

SET = ActionSpec(
    "set",
    "Name values, which later steps read as `vars.NAME`.",
    {
        "values": Field(Kind.JSON_MAP, "Names with their values or templates."),
        "compute": Field(Kind.EXPRESSIONS, "Names with the expressions that give their values."),
    },
    traits=Traits(sets_variables=True),
)

STOP = ActionSpec(
    "stop",
    "End the run here.",
    {
        "status": Field(
            Kind.TEXT,
            "How the run ends.",
            default="completed",
            choices=("completed", "failed", "cancelled"),
        ),
        "reason": Field(Kind.TEMPLATE, "Why, for the trace."),
    },
    outputs=("status", "reason"),
    traits=Traits(ends_run=True),
)

BUILT_IN_ACTIONS = {
    spec.name: spec
    for spec in (
        SEND_MESSAGE,
        SEND_DM,
        SET_CHANNEL_TOPIC,
        ADD_REACTION,
        CALL_WEBHOOK,
        DELAY,
        REQUEST_APPROVAL,
        WAIT_FOR,
        TRANSITION,
        RUN_WORKFLOW,
        SET,
        STOP,
    )
}

"""`webhook`: an HTTP request, authenticated before its body is read."""

import hmac
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from interlock.core.signatures import delivery_id, verify_signature
from interlock.definition.jsontext import compact_json
from interlock.definition.scope import Scope
from interlock.definition.template import MissingValue, Place
from interlock.definition.workflow import Workflow
from interlock.engine import decisions, secrets
from interlock.engine.decisions import Declined
from interlock.engine.intake import Occurrence, consider
from interlock.engine.requests import kept_headers, read_payload
from interlock.engine.work import Work, digest_of
from interlock.errors import Conflict, Forbidden, Invalid, NotFound, Unauthenticated
from interlock.store.runs import RunRow
from interlock.store.workflows import WORKFLOWS, WorkflowRow

SLACK_HANDSHAKE = "url_verification"


async def receive(
    work: Work, workflow_id: str, headers: Mapping[str, str], body: bytes, secret: str | None = None
) -> RunRow | Declined:
    """`headers` has lower-case names, and `secret` is from the query, for senders that need it.

    A request that is not authentic raises, and leaves no record: a stranger must not be able to
    write to the database, or to push real reasons out of `decisions`.
    """
    row = await WORKFLOWS.get(work.tx, workflow_id)
    if row is None or row.deleted:
        raise NotFound("there is no such webhook", code="unknown_workflow")
    if row.trigger_on != "webhook":
        raise Invalid("that workflow is not triggered by a webhook", code="not_a_webhook")
    candidate = await work.node.catalog.candidate(work.tx, row)
    definition = candidate.definition
    if not isinstance(definition, Workflow):
        # Without it nobody can be told from a stranger, who must not read its diagnostics.
        raise Conflict(
            "this server cannot load the workflow; its owner can see why", code=definition.code
        )
    await _authenticate(work, row, definition, headers, body, secret)
    payload, kept = read_payload(headers, body, work.limits), kept_headers(headers)
    if _is_slack_handshake(definition, payload):
        declined = Declined(SLACK_HANDSHAKE, "Slack checked this URL, which is not an event")
        return await decisions.record(work, row.id, f"webhook:{work.new_id()}", declined)
    trigger = trigger_fields(payload)
    scope = Scope({"trigger": trigger, "payload": payload, "headers": kept})
    key = _dedupe_key(definition, scope, headers, payload)
    cause = f"webhook:{digest_of(key)[:32] if key else work.new_id()}"
    occurrence = Occurrence("webhook", cause, trigger, payload, kept, may_repeat=bool(key))
    return await consider(work, candidate, occurrence)


def trigger_fields(payload: Any) -> dict[str, str]:
    text = payload.get("text") if isinstance(payload, dict) else None
    return {"text": "" if text is None else text if isinstance(text, str) else compact_json(text)}


async def _authenticate(
    work: Work,
    row: WorkflowRow,
    definition: Workflow,
    headers: Mapping[str, str],
    body: bytes,
    secret: str | None,
) -> None:
    if verify := definition.trigger.verify:
        try:
            keys = await secrets.signing_keys(work, verify.secrets, row.owner, row.channel)
        except (NotFound, Forbidden):
            raise Unauthenticated(
                "the signature cannot be checked: the workflow's secret is not set, or is not its"
                " owner's to use",
                code="bad_signature",
            ) from None
        verify_signature(verify.scheme, keys, headers, body, work.now)
        return
    given = digest_of(headers.get("x-webhook-secret") or secret or "")
    in_grace = work.now < (row.previous_hook_until or 0)
    valid = [row.hook_digest, row.previous_hook_digest if in_grace else None]
    if not any(digest and hmac.compare_digest(digest, given) for digest in valid):
        raise Unauthenticated("X-Webhook-Secret is missing or wrong", code="bad_webhook_secret")


def _is_slack_handshake(definition: Workflow, payload: Any) -> bool:
    verify = definition.trigger.verify
    is_slack = verify is not None and verify.scheme == "slack"
    return is_slack and isinstance(payload, dict) and payload.get("type") == SLACK_HANDSHAKE


def _dedupe_key(
    definition: Workflow, scope: Scope, headers: Mapping[str, str], payload: Any
) -> str | None:
    trigger = definition.trigger
    if (template := trigger.args["dedupe"]) is not None:
        # Requests that lack the value are not thereby copies of one another.
        with suppress(MissingValue):
            if (key := template.render(scope, Place.NAME)).strip():
                return str(key)
    own = trigger.verify and delivery_id(trigger.verify.scheme, headers, payload)
    return own or headers.get("idempotency-key")

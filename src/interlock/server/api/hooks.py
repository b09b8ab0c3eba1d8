"""Webhooks. Their senders are no members: a secret, a signature or the URL itself vouches."""

from aiohttp import web

from interlock.definition.jsontext import repair_text
from interlock.engine.decisions import Declined
from interlock.engine.requests import read_payload
from interlock.engine.triggers import resume, webhook
from interlock.errors import InterlockError, Invalid, NotFound
from interlock.nostr.tags import as_uuid
from interlock.server import shapes, tenancy
from interlock.server.answers import Answer, problem, refusal
from interlock.server.bodies import read_body
from interlock.server.routing import Payload, Routes
from interlock.server.service import Service
from interlock.server.views.common import Json

# As in Buzz, such a hook looks absent to its sender.
_LOOKS_ABSENT = ("workflow_disabled", "owner_lost_authority")

routes = Routes("hooks")


@routes.open(
    "POST /hooks/{workflow}",
    "Set a workflow off",
    body=Payload,
    query=["secret"],
    status=202,
    answer=shapes.HookReceipt,
    also={200: shapes.SlackChallenge},
)
async def receive(service: Service, request: web.Request) -> Json | Answer:
    try:
        return await _set_off(service, request)
    except InterlockError as error:
        # Buzz answers 400 to whatever is malformed, and its senders read `error`.
        status = 400 if isinstance(error, Invalid) else refusal(error).status
        return problem(status, error.code, error.message, {"error": repair_text(error.message)})


async def _set_off(service: Service, request: web.Request) -> Json | Answer:
    workflow = as_uuid(request.match_info["workflow"], "the workflow's id")
    community, headers, body = await _arrival(service, request)
    secret = request.query.get("secret")
    outcome = await service.engine.write(
        community, lambda work: webhook.receive(work, workflow, headers, body, secret), shed=True
    )
    if not isinstance(outcome, Declined):
        return {"run_id": outcome.id, "workflow_id": workflow, "status": "pending"}
    if outcome.reason in _LOOKS_ABSENT:
        raise NotFound("that webhook is not in service", code=outcome.reason)
    if outcome.reason == webhook.SLACK_HANDSHAKE:
        payload = read_payload(headers, body, service.engine.node.limits)
        return Answer(200, {"challenge": payload.get("challenge")})
    run_id, status = (outcome.run.id, "duplicate") if outcome.run else (None, "declined")
    return {"run_id": run_id, "workflow_id": workflow, "status": status, "reason": outcome.reason}


@routes.open(
    "POST /hooks/runs/{run}/{token}",
    "Wake a run that waits for a webhook",
    body=Payload,
    status=202,
    answer=shapes.HookReceipt,
)
async def resume_run(service: Service, request: web.Request) -> Json:
    community, headers, body = await _arrival(service, request)
    run_id, token = request.match_info["run"], request.match_info["token"]
    run = await service.engine.write(
        community, lambda work: resume.receive(work, run_id, token, headers, body), shed=True
    )
    return {"run_id": run.id, "workflow_id": run.workflow, "status": run.status}


async def _arrival(service: Service, request: web.Request) -> tuple[str, dict[str, str], bytes]:
    community = await tenancy.addressed_community(service, request)
    body = await read_body(request, service.engine.node.limits.body_bytes, "body_bytes")
    headers = {name.lower(): ", ".join(request.headers.getall(name)) for name in request.headers}
    return community.id, headers, body

"""Secrets. No route gives a value back."""

from functools import partial

from interlock.engine.authority import access, secrets
from interlock.engine.kernel.work import Work
from interlock.server import shapes
from interlock.server.paging import Page
from interlock.server.requests.answers import Answer, saved
from interlock.server.requests.bodies import Duration, seconds_of
from interlock.server.requests.call import Call
from interlock.server.requests.routing import Body, Routes
from interlock.store.channels import CHANNELS
from interlock.store.members import MemberRow
from interlock.store.secrets import SECRETS, SecretRow

routes = Routes("secrets")


class Secret(Body, frozen=True):
    value: str
    hosts: tuple[str, ...] | None = None
    channels: tuple[str, ...] | None = None
    machine: str | None = None
    grace: Duration | None = None


@routes.job("PUT /secrets/{name}", "Set a secret", also=201)
async def put(call: Call[Secret], work: Work, actor: MemberRow) -> Answer[shapes.SecretScope]:
    body = call.body
    is_new = await SECRETS.get(work.tx, body.machine or "", call["name"]) is None
    row = await secrets.put_secret(
        work,
        actor,
        call["name"],
        body.value,
        hosts=body.hosts,
        channels=body.channels,
        machine=body.machine,
        grace_seconds=seconds_of(body.grace, "grace", work.limits),
    )
    return saved(shapes.SecretScope.from_row(row), is_new=is_new)


@routes.job("GET /secrets", "List the names and scopes of secrets")
async def list_all(call: Call[Body], work: Work, actor: MemberRow) -> Page[shapes.SecretScope]:
    fetch, keep = partial(SECRETS.page, work.tx), partial(_is_visible, work, actor)
    return await call.page(fetch, shapes.SecretScope.from_row, keep)


@routes.job("DELETE /secrets/{name}", "Delete a secret", query=["machine"], status=204)
async def delete(call: Call[Body], work: Work, actor: MemberRow) -> None:
    await secrets.delete_secret(work, actor, call["name"], call.query.text("machine"))


async def _is_visible(work: Work, member: MemberRow, secret: SecretRow) -> bool:
    if member.is_admin or secret.setter == member.id or (secret.machine and member.is_keeper):
        return True
    for channel in secret.channels:
        if await access.can_read(work, member, await CHANNELS.require(work.tx, channel)):
            return True
    return False

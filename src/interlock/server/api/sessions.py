"""Signing in to the console, and out of it."""

from functools import partial

from aiohttp import web

from interlock.engine.commands import sessions
from interlock.engine.engine import Engine
from interlock.engine.kernel.work import Work
from interlock.errors import Forbidden, Invalid, Unauthenticated
from interlock.formats.instants import iso_instant
from interlock.server import shapes
from interlock.server.requests import cookies, tenancy
from interlock.server.requests.answers import Answer
from interlock.server.requests.bodies import decode_body, read_body
from interlock.server.requests.call import Call
from interlock.server.requests.identity import bearer_token
from interlock.server.requests.routing import Body, Routes
from interlock.server.service import Service
from interlock.store.members import MemberRow

_SIGN_IN_BYTES = 8192

routes = Routes("console")


class SignIn(Body, frozen=True):
    link: str | None = None
    token: str | None = None


def link_url(engine: Engine, base: str, community: str, secret: str) -> str:
    """The secret is in the fragment, which reaches no log, proxy or link preview."""
    prefix = "" if community == engine.first_community.id else f"/c/{community}"
    return f"{base}{prefix}/console/#link={secret}"


def refuse_session(call: Call[Body], doing: str) -> None:
    """Refuse an action that would let a stolen cookie or link outlive its session."""
    if not call.request.headers.get("Authorization", "").strip():
        raise Forbidden(f"a console session cannot {doing}; send a token", code="token_required")


@routes.job("POST /console/links", "Make a single-use link that signs the caller in", status=201)
async def create_link(call: Call[Body], work: Work, actor: MemberRow) -> shapes.SignInLink:
    refuse_session(call, "make a link")
    request = call.request
    secret = await sessions.new_link(work, actor.id, bearer_token(request))
    base = work.node.public_url
    if not call.service.has_public_url:
        base = f"{request.scheme}://{tenancy.host_spellings(request)[0]}"
    url = link_url(call.engine, base, work.tx.community, secret)
    return shapes.SignInLink(
        url, iso_instant(work.now + sessions.LINK_SECONDS * 1000, "milliseconds")
    )


@routes.open("GET /console/session", "Whether this browser is signed in")
async def get_session(service: Service, request: web.Request) -> shapes.Session:
    community = (await tenancy.addressed_community(service, request)).id
    secret = cookies.session_secret(request, community)
    try:
        await service.engine.read(community, partial(sessions.authenticate, secret=secret))
    except Unauthenticated:
        return shapes.Session(signed_in=False)
    return shapes.Session(signed_in=True)


@routes.open(
    "POST /console/session",
    "Trade a link or a token for a cookie",
    body=SignIn,
    status=201,
    answer=shapes.Session,
)
async def sign_in(service: Service, request: web.Request) -> web.Response:
    cookies.require_same_origin(service, request)
    data = await read_body(request, _SIGN_IN_BYTES, "a sign-in")
    body = decode_body(data, SignIn, service.engine.node.limits)
    if body.link and not body.token:
        community = (await tenancy.addressed_community(service, request)).id
        job = partial(sessions.sign_in_by_link, secret=body.link)
    elif body.token and not body.link:
        community = await tenancy.community_for_token(service, request, body.token)
        job = partial(sessions.sign_in_by_token, token=body.token)
    else:
        raise Invalid('the body needs "link" or "token"', code="invalid_body")
    secret = await service.engine.write(community, job, shed=True)
    is_here = community == (await tenancy.addressed_community(service, request)).id
    elsewhere = None if is_here else f"/c/{community}/console/"
    response = Answer(201, shapes.Session(signed_in=True, continue_at=elsewhere)).to_response()
    cookies.keep(service, request, response, community, secret)
    return response


@routes.open("DELETE /console/session", "Sign out", status=204, answer=None)
async def sign_out(service: Service, request: web.Request) -> web.Response:
    cookies.require_same_origin(service, request)
    community = (await tenancy.addressed_community(service, request)).id
    secret = cookies.session_secret(request, community)
    await service.engine.write(community, partial(sessions.sign_out, secret=secret), shed=True)
    response = Answer(204, None).to_response()
    cookies.keep(service, request, response, community, "")
    return response

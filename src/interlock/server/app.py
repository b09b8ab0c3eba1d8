"""The HTTP application: its routes and middleware, its start and its orderly stop."""

import asyncio
import logging
import re
import socket
import time
from collections.abc import Callable
from functools import partial

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from interlock.engine.engine import Engine
from interlock.errors import InterlockError, Unavailable
from interlock.server.api import ROUTES
from interlock.server.console import files as console
from interlock.server.requests import answers, identity, tenancy
from interlock.server.requests.bodies import expire_now
from interlock.server.service import SERVICE, Service

# A client has this long to receive an answer, and more time for each byte.
SEND_SECONDS = 30
SLOWEST_BYTES_PER_SECOND = 100_000
# A smaller answer fits in the socket's own buffer.
_LARGE_ANSWER_BYTES = 64 * 1024
_BACKLOG = 1024
# At shutdown, a request that has run out of time has this long to send its answer.
_ANSWER_SECONDS = 1.0
_DRAIN_POLL_SECONDS = 0.01
_HTTP_PROBLEMS = {
    404: ("not_found", "there is no such route; /openapi.json lists them"),
    405: ("method_not_allowed", "this route does not take that method; see the Allow header"),
    408: ("request_timeout", None),
}

log = logging.getLogger(__name__)


def _is_not_the_senders_fault(record: logging.LogRecord) -> bool:
    """aiohttp quotes a malformed request in its log, and with it any secret that it holds."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))


log.addFilter(_is_not_the_senders_fault)


class HttpServer:
    def __init__(
        self,
        engine: Engine,
        add_relay: Callable[[web.Application], None],
        *,
        has_public_url: bool = False,
    ) -> None:
        app = web.Application(middlewares=[_measure, _answer_errors])
        self.service = app[SERVICE] = Service(engine, has_public_url)
        _add_routes(app.router)
        add_relay(app)
        self._runner = web.AppRunner(
            app,
            # Paths and queries hold resume tokens and webhook secrets.
            access_log=None,
            logger=log,
            # `read_body` decompresses, up to a limit.
            auto_decompress=False,
            shutdown_timeout=_ANSWER_SECONDS,
        )
        self._sweeping: asyncio.Task[None] | None = None

    async def start(self, listener: socket.socket) -> None:
        await self._runner.setup()
        await web.SockSite(self._runner, listener, backlog=_BACKLOG).start()
        assert self._runner.server is not None
        self._sweeping = asyncio.create_task(self.service.idle.keep_sweeping(self._runner.server))

    async def drain(self, grace_seconds: float) -> None:
        """Refuse new writes, end streams, and let the requests in flight finish."""
        self.service.stop_by = time.monotonic() + grace_seconds
        deadline = self.service.stop_by + _ANSWER_SECONDS
        while self.service.requests_in_flight and time.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(_DRAIN_POLL_SECONDS)

    async def close(self) -> None:
        if self._sweeping is not None:
            self._sweeping.cancel()
        await self._runner.cleanup()


def _add_routes(router: web.UrlDispatcher) -> None:
    for prefix in ("", tenancy.PREFIX):
        for route in ROUTES:
            # aiohttp's own pattern leaves out braces, which an entity's id may hold.
            path = re.sub(r"\{(\w+)\}", r"{\1:[^/]+}", prefix + route.path)
            router.add_route(route.method, path, route.handle)
            if route.method == "GET" and not route.for_members:
                router.add_route("HEAD", path, route.handle)
        console.add_routes(router, prefix)


@web.middleware
async def _measure(request: web.Request, handler: Handler) -> web.StreamResponse:
    began = time.monotonic()
    response = await handler(request)
    route = request.match_info.route
    # An unmatched request's path and method are whatever its sender chose.
    path = (
        route.resource.canonical.removeprefix(tenancy.PREFIX) or "/" if route.resource else "other"
    )
    seconds = time.monotonic() - began
    request.app[SERVICE].metrics.answered(route.method, path, response.status, seconds)
    return response


@web.middleware
async def _answer_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    service = request.app[SERVICE]
    service.requests_in_flight += 1
    try:
        if service.is_stopping and request.method not in ("GET", "HEAD"):
            raise Unavailable("the server is shutting down; try again", code="shutting_down")
        # A supervisor must not kill a server for being busy.
        if request.path != "/healthz":
            service.budgets.enter(request, identity.known_community(service, request))
        with service.idle.serving(request):
            response = await handler(request)
            await _send_if_large(request, response)
        return response
    except InterlockError as error:
        if error.code == "invalid_token":
            await identity.replace_if_local(service, request)
        return answers.refusal(error).to_response()
    except web.HTTPException as error:
        return _http_problem(request, error)
    except Exception:
        resource = request.match_info.route.resource
        log.exception("%s %s failed", request.method, resource and resource.canonical)
        detail = "Interlock itself failed; its log has the cause"
        return answers.problem(500, "internal_error", detail).to_response()
    finally:
        service.requests_in_flight -= 1
        service.budgets.leave(request)


async def _send_if_large(request: web.Request, response: web.StreamResponse) -> None:
    """aiohttp would keep an answer that nobody reads for ever, outside of any budget."""
    body = response.body if isinstance(response, web.Response) else None
    if not isinstance(body, bytes) or len(body) <= _LARGE_ANSWER_BYTES:
        return
    # The result of a write must be sent however busy the server is, so only a read is counted.
    budgets = request.app[SERVICE].budgets
    if request.method == "GET":
        budgets.count_body(request, len(body))
    with answers.abort_on_failure(request):
        async with asyncio.timeout(SEND_SECONDS + len(body) / SLOWEST_BYTES_PER_SECOND) as wait:
            with budgets.waiting(request, partial(expire_now, wait)):
                await response.prepare(request)
                await response.write_eof()


def _http_problem(request: web.Request, error: web.HTTPException) -> web.Response:
    code, detail = _HTTP_PROBLEMS.get(error.status, ("bad_request", None))
    if error.status == 404 and (request.path.endswith("/") or "//" in request.path):
        detail = 'there is no such route: the path has an empty part, or a "/" too many'
    response = answers.problem(error.status, code, detail or error.reason).to_response()
    if "Allow" in error.headers:
        response.headers["Allow"] = error.headers["Allow"]
    return response

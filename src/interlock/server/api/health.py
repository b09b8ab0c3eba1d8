"""The routes for a supervisor, a load balancer and Prometheus. They need no authentication."""

import asyncio

from aiohttp import web

from interlock.errors import Unavailable
from interlock.server import shapes
from interlock.server.observability.metrics import CONTENT_TYPE
from interlock.server.requests.routing import Routes
from interlock.server.service import Service
from interlock.store.database import SYSTEM
from interlock.store.migrate import latest_version, stored_version

_DATABASE_SECONDS = 5
_WRITE_SECONDS = 0.5

routes = Routes("server")


@routes.open("GET /healthz", "Whether the process answers")
async def healthz(service: Service, request: web.Request) -> shapes.Health:
    return shapes.Health("ok")


@routes.open(
    "GET /readyz", "Whether the database answers and takes writes, and the server is not stopping"
)
async def readyz(service: Service, request: web.Request) -> shapes.Health:
    if service.is_stopping:
        raise Unavailable("the server is shutting down", code="shutting_down")
    service.budgets.require_room()
    try:
        async with asyncio.timeout(_DATABASE_SECONDS):
            version = await service.engine.read(SYSTEM, lambda w: stored_version(w.tx.session))
    except TimeoutError:
        raise Unavailable("the database does not answer", code="store_unavailable") from None
    if version > latest_version():
        raise Unavailable(
            "a later release has migrated the database; upgrade this node", code="schema_too_new"
        )
    outage = service.engine.database.outage
    await outage.check(_WRITE_SECONDS)
    if outage.cause:
        raise Unavailable(f"nothing can be saved: {outage.cause}", code="store_unavailable")
    return shapes.Health("ok")


@routes.open("GET /metrics", "This node's metrics, for Prometheus", answer="text/plain")
async def scrape(service: Service, request: web.Request) -> web.Response:
    headers = {"Content-Type": CONTENT_TYPE, "Cache-Control": "no-store"}
    return web.Response(body=await service.metrics.scrape(), headers=headers)

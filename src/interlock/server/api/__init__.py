"""Every route, with one module for each noun."""

from functools import cache

from aiohttp import web

from interlock.server import openapi
from interlock.server.api import (
    approvals,
    audit,
    channels,
    communities,
    drafts,
    entities,
    health,
    hooks,
    machines,
    members,
    messages,
    overviews,
    projects,
    runs,
    secrets,
    sessions,
    stream,
    workflows,
)
from interlock.server.requests.routing import Route, Routes
from interlock.server.service import Service
from interlock.server.shapes import Json

_own = Routes("server")


@_own.open("GET /openapi.json", "This document")
async def get_openapi(service: Service, request: web.Request) -> Json:
    return _document()


@cache
def _document() -> Json:
    return openapi.describe(ROUTES)


ROUTES: tuple[Route, ...] = (
    *communities.routes,
    *members.routes,
    *channels.routes,
    *messages.routes,
    *stream.routes,
    *workflows.routes,
    *overviews.routes,
    *drafts.routes,
    *projects.routes,
    *runs.routes,
    *approvals.routes,
    *secrets.routes,
    *machines.routes,
    *entities.routes,
    *audit.routes,
    *sessions.routes,
    *hooks.routes,
    *health.routes,
    *_own,
)

"""Every route. Each module of this package declares the routes of one noun, as its `routes`."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from aiohttp import web

from interlock.server import openapi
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


_MODULES = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
ROUTES: tuple[Route, ...] = (*(route for module in _MODULES for route in module.routes), *_own)

"""What Prometheus asks. It needs no member, since it holds only counts."""

from aiohttp import web

from interlock.server.observability.metrics import CONTENT_TYPE
from interlock.server.requests.routing import Routes
from interlock.server.service import Service

routes = Routes("server")


@routes.open("GET /metrics", "This node's metrics, for Prometheus", answer="text/plain")
async def scrape(service: Service, request: web.Request) -> web.Response:
    headers = {"Content-Type": CONTENT_TYPE, "Cache-Control": "no-store"}
    return web.Response(body=await service.metrics.scrape(), headers=headers)

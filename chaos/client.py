"""Requests to any node that is up, as a careful caller behind a load balancer makes them."""

import asyncio
import random
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import aiohttp

from chaos.node import Node

ANSWER_SECONDS = 4
PATIENT_TRIES = 100


class Reply(NamedTuple):
    status: int
    json: Any


class Client:
    def __init__(
        self, session: aiohttp.ClientSession, nodes: Sequence[Node], surprises: list[str], seed: int
    ) -> None:
        self.unanswered = 0
        self._session = session
        self._nodes = nodes
        self._surprises = surprises
        self._chance = random.Random(seed)

    async def send(
        self,
        route: str,
        body: Any,
        headers: Mapping[str, str],
        *,
        tries: int = PATIENT_TRIES,
        refusals: Sequence[int] = (),
    ) -> Reply | None:
        """The answer if it is a success. All tries carry one Idempotency-Key.

        A refusal that is not among `refusals`, and does not ask for a retry, is a surprise.
        """
        headers = {"Idempotency-Key": uuid.uuid4().hex, **headers}
        for _ in range(tries):
            reply = await self._try(route, body, headers)
            if reply is None or reply.status in (429, 503):
                self.unanswered += 1
                await asyncio.sleep(0.5)
            elif reply.status < 300:
                return reply
            else:
                if reply.status not in refusals:
                    self._surprises.append(f"{route} was answered {reply.status} {reply.json}")
                return None
        if tries == PATIENT_TRIES:
            self._surprises.append(f"{route} had no answer in {tries} tries")
        return None

    async def _try(self, route: str, body: Any, headers: Mapping[str, str]) -> Reply | None:
        urls = [node.url for node in self._nodes if node.url]
        if not urls:
            return None
        method, path = route.split()
        url, content = self._chance.choice(urls) + path, "data" if isinstance(body, str) else "json"
        with suppress(aiohttp.ClientError, TimeoutError):
            async with (
                asyncio.timeout(ANSWER_SECONDS),
                self._session.request(method, url, headers=headers, **{content: body}) as response,
            ):
                return Reply(response.status, await response.json(content_type=None))
        return None

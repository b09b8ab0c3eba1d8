"""One request by a member. Each of its jobs begins by checking who that is."""

from collections.abc import Awaitable, Callable
from functools import cached_property
from typing import Any, Generic, TypeVar

from aiohttp import web
from msgspec import Struct

from interlock.definition.document.source import decode_source
from interlock.engine.engine import Engine
from interlock.engine.kernel.work import Work
from interlock.server import paging
from interlock.server.requests.answers import Answer
from interlock.server.requests.bodies import decode_body
from interlock.server.requests.identity import Claim
from interlock.server.requests.query import Query, canonical_id
from interlock.server.requests.receipts import IdempotencyKey
from interlock.server.service import Service
from interlock.store.members import MemberRow

B = TypeVar("B")
R = TypeVar("R", bound=paging.Ordered)
T = TypeVar("T")
MemberJob = Callable[[Work, MemberRow], Awaitable[T]]


class Call(Struct, Generic[B], dict=True):
    """`B` is the type of the JSON body."""

    service: Service
    request: web.Request
    claim: Claim
    data: bytes
    body_type: type[B]
    # For a job that returns a plain value rather than an Answer.
    status: int

    def __getitem__(self, name: str) -> str:
        """A parameter of the route's path."""
        values = self.request.match_info
        # An entity's id is chosen by a user and is case-sensitive. Other ids are Interlock's.
        is_ours = name == "id" and "machine" not in values
        return canonical_id(values[name]) if is_ours else values[name]

    @property
    def engine(self) -> Engine:
        return self.service.engine

    @cached_property
    def query(self) -> Query:
        return Query(self.request)

    @cached_property
    def body(self) -> B:
        content_type = self.request.headers.get("Content-Type", "")
        return decode_body(self.data, self.body_type, self.engine.node.limits, content_type)

    def source(self, default_name: str) -> tuple[str, str]:
        """A YAML body's text, and the file name to use in diagnostics."""
        file = self.query.text("file") or default_name
        return decode_source(self.data, file), file

    async def authenticate(self) -> MemberRow:
        """Refuse an unauthenticated request before slow work. Each job still checks again."""
        return await self.engine.read(self.claim.community, self.claim.member)

    async def read(self, job: MemberJob[T]) -> T:
        async def as_member(work: Work) -> T:
            return await job(work, await self.claim.member(work))

        return await self.engine.read(self.claim.community, as_member)

    async def page(
        self, fetch: paging.Fetch[R], shape: Callable[[R], Any], keep: paging.Keep[R] | None = None
    ) -> paging.Page[Any]:
        """The page of a list that the query asks for. Call it inside the job that `fetch` uses."""
        return await paging.shown(await paging.find(self.query.page(), fetch, keep), shape)

    async def write(self, job: MemberJob[Any], *, dry_run: bool = False) -> Answer[Any]:
        """Commit the job, unless its Idempotency-Key has been answered already."""

        async def as_member(work: Work) -> Answer[Any]:
            actor, key = await self.claim.member(work), self._key
            if key and (earlier := await key.earlier_answer(work, actor)):
                return earlier
            result = await job(work, actor)
            answer = result if isinstance(result, Answer) else Answer(self.status, result)
            if key:
                key.remember(work, actor, answer)
            return answer

        return await self.engine.write(self.claim.community, as_member, shed=True, dry_run=dry_run)

    async def conclude(self, final: Answer[Any]) -> Answer[Any]:
        """Store the final answer in place of the 202 that is kept for the Idempotency-Key."""
        key = self._key
        if key is None:
            return final

        async def as_member(work: Work) -> Answer[Any]:
            actor = await self.claim.member(work)
            earlier = await key.earlier_answer(work, actor)
            if earlier and earlier.status != 202:
                return earlier
            key.remember(work, actor, final)
            return final

        return await self.engine.write(self.claim.community, as_member)

    @cached_property
    def _key(self) -> IdempotencyKey | None:
        return IdempotencyKey.of(self.engine.node.vault, self.request, self.data)

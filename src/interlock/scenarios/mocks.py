"""Answers a scenario's outside calls from its mocks, and records every request."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from interlock.actions.base import Action, ActionCall
from interlock.egress.messages import CallFailed, NotSent, Request, Response, check_request
from interlock.egress.policy import target_of
from interlock.errors import ActionError
from interlock.scenarios.matching import text_matches
from interlock.scenarios.model import Mock, Reply

# Only a scenario has this code, so it is not one of the API's.
_UNMOCKED = "unmocked_call"


class MockCaller:
    def __init__(self, mocks: Sequence[Mock]) -> None:
        self.requests: list[Request] = []
        self.unmocked: list[Request] = []
        self._mocks = mocks
        self._uses: Counter[Mock] = Counter()

    async def send(self, request: Request) -> Response:
        self.requests.append(request)
        reply = next((self._take(mock) for mock in self._mocks if _fits(mock, request)), None)
        if reply and reply.error:
            raise CallFailed(reply.message or reply.error, code=reply.error, retryable=False)
        check_request(request)
        host = target_of(request.url).host
        if reply is None:
            self.unmocked.append(request)
            raise NotSent("no mock answers this call", code=_UNMOCKED)
        if reply.fault or reply.takes > request.timeout:
            raise _fault(reply.fault or "timeout", host, request.timeout)
        return Response(reply.status, dict(reply.headers), reply.body)

    def result_for(self, idempotency_key: str) -> Reply | None:
        """The next reply of a mock that gives a step's result, rather than a response."""
        for mock in self._mocks:
            gives_results = all(each.output is not None or each.error for each in mock.replies)
            if gives_results and mock.url is None and _is_for_step(mock, idempotency_key):
                return self._take(mock)
        return None

    async def close(self) -> None:
        """There is no connection to close."""

    def _take(self, mock: Mock) -> Reply:
        self._uses[mock] += 1
        return mock.replies[min(self._uses[mock], len(mock.replies)) - 1]


def mockable(name: str, action: Action, caller: MockCaller) -> Action:
    """Wrap a plug-in's action, so that it runs only if no mock gives its step's result."""

    class Mockable(Action):
        spec = replace(action.spec, name=name)

        async def run(self, call: ActionCall) -> Mapping[str, Any]:
            reply = caller.result_for(call.idempotency_key)
            if reply is None:
                return await action.run(call)
            if reply.error:
                raise ActionError(reply.message or reply.error, code=reply.error)
            return reply.output or {}

    return Mockable()


def _fits(mock: Mock, request: Request) -> bool:
    return (
        mock.method in (None, request.method.upper())
        and (mock.url is None or text_matches(mock.url, request.url))
        and _is_for_step(mock, request.idempotency_key)
    )


def _is_for_step(mock: Mock, idempotency_key: str) -> bool:
    """A step's key is its run, its id and the index of each item, joined by colons."""
    return mock.step is None or f"{idempotency_key.partition(':')[2]}:".startswith(f"{mock.step}:")


def _fault(fault: str, host: str, seconds: float) -> CallFailed:
    if fault == "timeout":
        return CallFailed(f"{host} did not answer within {seconds:g} s", code="call_timeout")
    if fault == "drop":
        message = f"the connection to {host} was lost before the whole response came"
        return CallFailed(message, code="connection_lost")
    message = f"could not connect to {host}: connection refused"
    return CallFailed(message, code="connection_failed", maybe_delivered=False)

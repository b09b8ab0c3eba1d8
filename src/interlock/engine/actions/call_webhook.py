from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from interlock.definition.actions import CALL_WEBHOOK
from interlock.definition.jsontext import parse_json, repair_text
from interlock.egress.messages import Response
from interlock.engine.actions.base import Action, ActionCall, ActionError
from interlock.engine.outbound import is_expected, is_worth_retrying
from interlock.errors import Invalid

_UNKEPT_HEADERS = ("set-cookie", "authorization", "www-authenticate")


class CallWebhook(Action):
    spec = CALL_WEBHOOK

    async def run(self, call: ActionCall) -> Mapping[str, Any]:
        response = await call.http.send_fields(call.args)
        output = _output(response, call)
        if is_expected(response.status, call.args["expect"]):
            return output
        if not call.may_retry and not call.args["expect"]:
            call.notes.append(f"the service answered {response.status}, which is not a success")
            return output
        raise ActionError(
            f"the service answered {response.status}",
            code="http_status",
            retryable=is_worth_retrying(response.status),
            retry_after=call.http.retry_after(response),
            output=output,
        )


def _output(response: Response, call: ActionCall) -> dict[str, Any]:
    body = repair_text(_decoded(response))
    parsed = None
    if "json" in response.headers.get("content-type", "") or body.lstrip()[:1] in ("{", "["):
        with suppress(Invalid):
            parsed = parse_json(body, call.http.limits, repair=True)
    headers = {
        repair_text(name).replace("-", "_"): repair_text(value)
        for name, value in response.headers.items()
        if name not in _UNKEPT_HEADERS
    }
    ok = is_expected(response.status, None)
    return {"status": response.status, "ok": ok, "body": body, "json": parsed, "headers": headers}


def _decoded(response: Response) -> str:
    content_type = response.headers.get("content-type", "").lower()
    charset = content_type.partition("charset=")[2].partition(";")[0].strip('" ')
    if charset.startswith(("iso-", "windows-", "utf-16", "latin")):
        with suppress(LookupError, ValueError):
            return response.body.decode(charset, "replace")
    return response.body.decode("utf-8-sig", "replace")

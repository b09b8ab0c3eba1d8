"""The `open_ticket` action."""

import json
from typing import Any

from interlock import Action, ActionCall, ActionError, ActionSpec, Field, Kind


class OpenTicket(Action):
    spec = ActionSpec(
        "open_ticket",
        "Open a ticket in the tracker.",
        {
            "tracker": Field(Kind.URL, "The tracker's address.", required=True),
            "token": Field(Kind.TEMPLATE, "The tracker's API token.", required=True),
            "title": Field(Kind.TEMPLATE, "The ticket's title.", required=True),
            "priority": Field(Kind.TEXT, "How urgent.", default="low", choices=("low", "high")),
        },
        outputs=("number",),
    )

    async def run(self, call: ActionCall) -> dict[str, Any]:
        # `call.http` keeps to the outbound rules, sends the Idempotency-Key and can be mocked.
        response = await call.http.send(
            "POST",
            f"{call.args['tracker']}/tickets",
            headers={"Authorization": f"Bearer {call.args['token']}"},
            json={"title": call.args["title"], "priority": call.args["priority"]},
        )
        if response.status != 201:
            message = f"the tracker answered {response.status}"
            raise ActionError(message, code="ticket_refused", retryable=response.status >= 500)
        return {"number": json.loads(response.body)["number"]}

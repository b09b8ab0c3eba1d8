"""The workflows that are measured."""

import json
from typing import Any

SAY = {"action": "send_message", "text": "{{trigger.text}}"}


def on_webhook(*steps: dict[str, Any]) -> str:
    return _workflow({"on": "webhook"}, steps)


def on_message(condition: str) -> str:
    return _workflow({"on": "message_posted", "filter": condition}, [SAY])


def _workflow(trigger: dict[str, str], steps: Any) -> str:
    numbered = [{"id": f"s{number}", **step} for number, step in enumerate(steps)]
    return json.dumps({"name": "Benchmark", "trigger": trigger, "steps": numbered})


THREE_MESSAGES = on_webhook(SAY, SAY, SAY)
WAIT_THEN_SAY = on_webhook({"action": "delay", "duration": "24h"}, SAY)

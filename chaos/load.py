"""The mixed load. Each errand is what one user does, and notes what was accepted."""

import asyncio
import random
import time
from collections.abc import Coroutine, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from chaos.client import PATIENT_TRIES, Client, Reply
from chaos.record import Move, Record, Trigger

Errand = Coroutine[Any, Any, object]
# How often each kind is chosen, and how many runs it is sure to start.
_ERRANDS = {
    "echo": (30, 1),
    "delay": (20, 1),
    "call": (20, 1),
    "slot": (4, 5),
    "gate": (6, 1),
    "lone": (2, 1),
    "order": (10, 2),
}
_JUDGES = ("ann", "bob", "cy")
# A slot this close to the schedule's start or end may or may not have fired.
_EDGE_SECONDS = 3


def plan(seed: int, runs: int) -> Iterator[tuple[str, int]]:
    """The kind and number of each errand, until they start at least this many runs."""
    chance, number = random.Random(seed), 0
    while runs > 0:
        [kind] = chance.choices(list(_ERRANDS), [share for share, _ in _ERRANDS.values()])
        runs -= _ERRANDS[kind][1]
        yield kind, (number := number + 1)


class Load:
    def __init__(self, client: Client, record: Record, admin_token: str, seed: int) -> None:
        self._client = client
        self._record = record
        self._seed = seed
        self._tokens = {"admin": admin_token}
        self._workflows: dict[str, dict[str, Any]] = {}
        self._channel = ""

    async def set_up(self, service_url: str) -> None:
        channel = await self._demand("POST /channels", {"name": "chaos"})
        self._channel = f"/channels/{channel['id']}"
        for name in _JUDGES:
            member = await self._demand("POST /members", {"name": name, "roles": ["judge"]})
            await self._demand(f"PUT {self._channel}/members/{member['id']}", {"role": "member"})
            self._tokens[name] = member["token"]
        project = await asyncio.to_thread(Path(__file__).with_name("project.yaml").read_bytes)
        machine, *sources = project.decode().replace("SERVICE", service_url).split("---\n")
        await self._demand("PUT /machines/order", machine)
        for source in sources:
            saved = await self._demand(f"POST {self._channel}/workflows", source)
            self._workflows[saved["name"]] = saved
        self._scheduled_from = int(time.time()) + _EDGE_SECONDS

    async def stop_schedule(self) -> None:
        self._record.scheduled = (self._scheduled_from, int(time.time()) - _EDGE_SECONDS)
        await self._demand(f"PATCH /workflows/{self._workflows['tick']['id']}", {"enabled": False})

    def errand(self, kind: str, number: int) -> Errand:
        ref, chance = f"{kind}-{number}", random.Random(f"{self._seed} {number}")
        # Some senders never try again, so whether their trigger arrived stays unknown.
        tries = chance.choices([1, PATIENT_TRIES], [1, 4])[0]
        match kind:
            case "echo":
                return self._say(ref, tries)
            case "slot":
                return self._crowd(ref)
            case "gate" | "lone":
                return self._approve(kind, ref)
            case "order":
                return self._race_for_order(ref, chance)
            case _:
                return self._hook(kind, ref, tries, copies=chance.choice([1, 1, 3]))

    async def _say(self, ref: str, tries: int) -> None:
        reply = await self._api(f"POST {self._channel}/messages", {"text": ref}, tries=tries)
        self._record.triggers.append(Trigger(ref, "echo", reply is not None))

    async def _hook(
        self, name: str, ref: str, tries: int = PATIENT_TRIES, copies: int = 1, **fields: str
    ) -> frozenset[str]:
        saved = self._workflows[name]
        route, headers = f"POST /hooks/{saved['id']}", {"X-Webhook-Secret": saved["webhook_secret"]}
        send = partial(self._client.send, route, {"ref": ref, **fields}, headers, tries=tries)
        replies = await asyncio.gather(*(send() for _ in range(copies)))
        runs = frozenset(str(reply.json["run_id"]) for reply in replies if reply)
        self._record.triggers.append(Trigger(ref, name, bool(runs), runs, fields.get("key", "")))
        return runs

    async def _crowd(self, ref: str) -> None:
        await asyncio.gather(*(self._hook("slot", f"{ref}.{n}", key=ref) for n in range(5)))

    async def _approve(self, name: str, ref: str) -> None:
        runs = await self._hook(name, ref)
        pending = await self._demand("GET /approvals?status=pending&limit=1000")
        for approval in [each for each in pending["items"] if each["run"] in runs]:
            await self._answer_by_every_route(approval, ["ann"])
            if name == "gate":
                await self._answer_by_every_route(approval, ["bob", "cy"])

    async def _answer_by_every_route(self, approval: dict[str, Any], judges: list[str]) -> None:
        request = approval["message_id"]
        routes = {
            f"POST /approvals/{approval['id']}/approve": {},
            f"POST /messages/{request}/reactions": {"emoji": "✅"},
            f"POST {self._channel}/messages": {"text": "approve", "reply_to": request},
        }
        answer = partial(self._api, refusals=[409])
        await asyncio.gather(*(answer(*route, who) for route in routes.items() for who in judges))

    async def _race_for_order(self, order: str, chance: random.Random) -> None:
        await self._demand("POST /entities/order", {"id": order})
        events = chance.choice([["pay"], ["pay"], ["pay", "cancel"], ["cancel"], []])
        for ref in (f"{order}.1", f"{order}.2"):
            ship = self._hook("ship", ref.replace("order", "ship"), order=order)
            await asyncio.gather(ship, *(self._move(order, each) for each in [*events, "deliver"]))

    async def _move(self, order: str, event: str) -> None:
        route = f"POST /entities/order/{order}/events"
        if await self._api(route, {"event": event}, refusals=[409]):
            self._record.moves.append(Move(order, event))

    async def _api(self, route: str, body: Any, who: str = "admin", **how: Any) -> Reply | None:
        headers = {"Authorization": f"Bearer {self._tokens[who]}"}
        return await self._client.send(route.replace(" ", " /api/v1"), body, headers, **how)

    async def _demand(self, route: str, body: Any = None) -> Any:
        reply = await self._api(route, body)
        if reply is None:
            raise RuntimeError(self._record.surprises[-1])
        return reply.json

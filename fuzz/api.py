"""Runs schemathesis against a server's own OpenAPI document: `python -m fuzz.api [OPTIONS]`.

`--postgres` uses a throwaway PostgreSQL database. Other options go to `schemathesis run`.

No generated request can make the server call out. Only the worker makes calls, and it stops with
the seeding; besides, this process refuses to look up or connect to anything but loopback.
"""

import argparse
import asyncio
import json
import re
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

from interlock.limits import NO_LIMIT, Limits
from tests.server.conftest import serving
from tests.support.postgres import fresh_database
from tests.support.world import World

GATE = """
name: Gate
inputs: {size: {type: integer, default: 1}}
trigger: {on: webhook}
steps:
  - {id: tell, action: send_dm, to: '@Administrator', text: '{{run.resume_url}}'}
  - {id: echo, action: send_message, text: '={{payload}}'}
  - {id: ask, action: request_approval, from: '@Administrator', message: Go}
"""
# Several of each, since requests delete, archive and answer them.
COPIES = 8
# A request that fits the document may still be refused, so acceptance is not checked.
CHECKS = (
    *("not_a_server_error", "status_code_conformance", "content_type_conformance"),
    *("response_schema_conformance", "negative_data_rejection", "unsupported_method"),
)
# Words that a generator would not hit upon, by the name of their field or parameter.
WORDS = {
    "event": ["pay", "cancel", "deliver"],
    "to": ["paid", "canceled"],
    "state": ["initiated", "paid"],
    "status": ["pending", "failed", "expired"],
    "outcome": ["happened", "did_not_happen", "retry"],
    "role": ["owner", "admin", "member"],
    "grace": ["1h"],
    "repo": ["https://git.example/r"],
    "commit": ["abcdef0"],
    "map": ["paid:initiated"],
    "after": ["1"],
}


def refuse_outside(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.connect"):
        host = arguments[1][0] if event == "socket.connect" else arguments[0]
        if host != "127.0.0.1":
            raise RuntimeError(f"the server tried to reach {host!r}")


async def seed(site):
    """Real values for the paths, by the word before them, and for fields, by their name."""
    admin, known = site.admin, {}
    await admin.do("PUT /machines/order", site.order())
    for number in range(COPIES):
        channel = (await admin.do("POST /channels", {"name": f"c{number}"}))["id"]
        workflow = await admin.save(GATE, channel)
        await admin.do(f"PUT /secrets/S{number}", {"value": "v"})
        made = {
            "channels": channel,
            "members": (await site.member(f"m{number}", channel=channel)).id,
            "workflows": workflow["id"],
            "runs": (await admin.do(f"POST /workflows/{workflow['id']}/runs"))["id"],
            "secrets": f"S{number}",
            "{machine}": (await admin.do("POST /entities/order", {"id": f"o{number}"}))["id"],
        }
        for word, value in made.items():
            known.setdefault(word, []).append(value)
    approvals, hook = await admin.items("/approvals"), await admin.save(GATE)
    await admin.do(f"POST /workflows/{hook['id']}/runs")
    urls = [dm["text"] for dm in await admin.items("/dms") if "/hooks/runs/" in dm["text"]]
    *_, run, token = urls[-1].split("/")
    in_paths = known | {
        "approvals": [each["id"] for each in approvals],
        "messages": [each["message_id"] for each in approvals],
        "machines": ["order"],
        "entities": ["order"],
        "hooks": [hook["id"]],
        "hooks/runs": [run],
        "{run}": [token],
    }
    return in_paths, WORDS | {
        "source": [GATE, site.order()],
        "secret": [hook["webhook_secret"]],
        "channel": known["channels"],
        "workflow": known["workflows"],
        "run": known["runs"],
        "reply_to": in_paths["messages"],
        "machine": ["order"],
    }


def plant(document, in_paths, by_name):
    """Put the real values into the document, beside what it allows already."""

    def either(name, schema):
        is_text = name in by_name and "string" in str(schema) and "array" not in str(schema)
        return {"anyOf": [{"enum": by_name[name]}, schema]} if is_text else schema

    for path, operations in document["paths"].items():
        for operation in operations.values():
            # Generated keys repeat, and most writes would be refused for that.
            operation["parameters"] = [p for p in operation["parameters"] if p["in"] != "header"]
            for each in operation["parameters"]:
                if each["in"] == "path":
                    before = re.search(rf"(hooks/runs|[^/]+)/\{{{each['name']}\}}", path)[1]
                    each["schema"] = {"type": "string", "enum": in_paths[before]}
                else:
                    each["schema"] = either(each["name"], each["schema"])
            content = operation.get("requestBody", {}).get("content", {})
            # As YAML, schemathesis would send a file's text as one quoted scalar.
            if text := content.pop("application/yaml", None):
                content["text/plain"] = {"schema": either("source", text["schema"])}
    for schema in document["components"]["schemas"].values():
        # Only bodies forbid unknown fields. Answers are left as strict as they are.
        if schema.get("additionalProperties") is False:
            schema["properties"] = {k: either(k, v) for k, v in schema["properties"].items()}


async def successes(site):
    """The server's own counts, as (method, route, count)."""
    metrics = (await site.server.service.metrics.scrape()).decode()
    return set(re.findall(r'method="(\w+)",route="([^"]+)",status="2.."\} (\S+)', metrics))


def never_succeeded(document, counts):
    routes = {(m.upper(), path) for path, methods in document["paths"].items() for m in methods}
    return sorted(" ".join(route) for route in routes - {count[:2] for count in counts})


async def run(database, folder, options):
    world = await World(database, limits=Limits(dry_runs_per_minute=NO_LIMIT)).start()
    try:
        async with serving(world) as site:
            document = (await site.stranger.send("GET", "/openapi.json")).json
            plant(document, *await seed(site))
            (folder / "openapi.json").write_text(json.dumps(document))
            command = [sys.executable, "-m", "schemathesis.cli", "run", "openapi.json"]
            command += ["--url", site.url, "--header", f"Authorization: Bearer {site.admin.token}"]
            command += ["--checks", ",".join(CHECKS), "--exclude-path-regex", "/stream$"]
            statuses, seeded = [], await successes(site)
            # What archives and deletes comes last.
            for methods in ("GET|POST|PUT", "PATCH", "DELETE"):
                asked = [*command, "--include-method-regex", methods, *options]
                process = await asyncio.create_subprocess_exec(*asked, cwd=folder)
                statuses.append(await process.wait())
            unreached = never_succeeded(document, await successes(site) - seeded)
            print("Never succeeded:", *unreached, sep="\n  ")
            return max(statuses)
    finally:
        await world.engine.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--postgres", action="store_true")
    own, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        sqlite = nullcontext(f"sqlite:///{folder}/interlock.db")
        with fresh_database() if own.postgres else sqlite as database:
            sys.addaudithook(refuse_outside)
            return asyncio.run(run(database, Path(folder), options))


if __name__ == "__main__":
    sys.exit(main())

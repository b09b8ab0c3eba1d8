"""The main job, done by an installed Interlock. `make wheel-check` runs this outside the checkout.

It needs nothing but the standard library, so that a dependency which the wheel lacks is missed.
"""

import pkgutil
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import interlock
from tests.support.live_server import LiveServer, eventually
from tests.support.mock_service import MockService

SOURCE = Path(__file__).parents[2] / "src" / "interlock"
INSTALLED = Path(interlock.__file__).parent
# They need the `otel` extra, or run the command.
NOT_IMPORTED = ("interlock.server.observability.tracing", "interlock.__main__")
CALLER = """
name: Caller
trigger: {on: webhook, filter: 'matches(payload.tag, "^v[0-9]+$")'}
steps:
  - {id: call, action: call_webhook, url: '%s', headers: {X-Key: '{{secrets.KEY}}'}}
"""
NIGHTLY = """
name: Nightly
trigger: {on: schedule, cron: '0 3 * * *', timezone: Europe/Berlin}
steps: [{id: react, action: send_message, text: ':tada:'}]
"""


def command(*arguments):
    program = Path(sys.executable).with_name("interlock")
    done = subprocess.run([program, *arguments], capture_output=True, encoding="utf-8", timeout=60)
    assert (done.returncode, done.stderr) == (0, ""), (arguments, done.stdout, done.stderr)
    return done.stdout


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(folder).as_posix() for path in found}


def check_package():
    assert INSTALLED.is_relative_to(sys.prefix), f"{INSTALLED} is not the installed package"
    assert not (missing := files_in(SOURCE) - files_in(INSTALLED)), f"the wheel lacks {missing}"
    for module in pkgutil.walk_packages(interlock.__path__, "interlock."):
        if module.name not in NOT_IMPORTED:
            import_module(module.name)
    assert command("--version") == f"interlock {interlock.__version__}\n"


def check_offline_commands():
    command("init", "demo")
    command("check", "demo", "--strict")
    command("test", "demo")
    Path("nightly.yaml").write_text(NIGHTLY)
    firing = command("schedule", "nightly.yaml", "--after", "2027-07-01T00:00:00Z", "--count", "1")
    assert firing.startswith("2027-07-01T01:00:00"), firing


def check_console(server):
    static = SOURCE / "server/console/static"
    for name in files_in(static):
        reply = server.client().send("GET", f"/console/{name}")
        assert (reply.status, reply.body) == (200, (static / name).read_bytes()), name
    assert server.client().send("GET", "/console/").status == 200
    assert server.client().send("GET", "/openapi.json").json["paths"]


def check_runs(server):
    data = ("--data", str(server.data))
    assert "Incident reported" in command("channels", "post", "general", "P1 down", *data)
    asked = command("channels", "post", "general", "deploy v1", *data)
    server.restart()
    command("approvals", "approve", re.search(r"approvals approve (\S+)", asked)[1], *data)
    eventually(lambda: "Approved by Administrator: deploy v1" in server.admin.said())
    assert "is paid" in command("workflows", "run", "Pay order", "-i", "order=1", *data)

    with MockService() as service:
        server.admin.put("/secrets/KEY", {"value": "sealed"})
        started = server.admin.hook(server.admin.save(CALLER % service.url), {"tag": "v1"})
        assert server.admin.wait_for_run(started.json["run_id"])["status"] == "completed"
        assert service.calls[0].headers["X-Key"] == "sealed"


def main():
    check_package()
    check_offline_commands()
    with LiveServer(Path.cwd(), "demo") as server:
        check_console(server)
        check_runs(server)
        assert server.stop() == 0
        assert not re.search("Traceback|Warning", server.output), server.output
    print(f"The installed Interlock works on Python {sys.version.split()[0]}.")


if __name__ == "__main__":
    main()

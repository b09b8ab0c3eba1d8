import os
import re
import sys
from pathlib import Path

import pytest
import typer

from interlock.cli.app import COMMANDS, build_app
from interlock.cli.output.terminal import clean
from interlock.cli.sources.files import read_folder, read_paths

MISSPELT = """
    name: Hello
    trigger: {on: message_posted}
    steps:
      - {id: hi, action: send_message, text: hi, colour: red}
"""


def scheduled(trigger):
    steps = "steps: [{id: a, action: send_message, text: a}]"
    return f"name: T\ntrigger: {{on: schedule, {trigger}}}\n{steps}\n"


def test_init_writes_a_clean_project_and_overwrites_nothing(offline):
    offline.write("demo/.gitignore", "mine\n")
    assert "kept    demo/.gitignore" in offline("init", "demo").out
    assert (offline.folder / "demo/.gitignore").read_text() == "mine\n"
    report = offline("check", "demo", "--strict", "--coverage").out
    assert "not covered: initiated -cancel-> canceled" in report
    assert report.endswith("Checked 5 files: no problems.\n")


def test_check_refuses_delivery_before_payment_and_underlines_it(offline, quickstart):
    source = (quickstart / "deliver-order.yaml").read_text()
    offline.write("early.yaml", source.replace("state: paid,", "state: initiated,"))
    out = offline("check", "early.yaml", quickstart / "order.yaml", status=1).out
    assert re.search(r"early.yaml:\d+:\d+: .*\[illegal-transition\]\n\d+ \|.*\n +\| +\^+", out)


def test_a_machine_that_was_not_passed_is_asked_for(offline, quickstart):
    [found] = offline.json("check", quickstart / "pay-order.yaml", status=1)["diagnostics"]
    assert {"file", "line", "column", "level", "code", "message"} <= set(found)
    assert found["hint"] == "pass the machine's file to `interlock check` too"


def test_warnings_fail_only_under_strict(offline):
    offline.write("a.yaml", MISSPELT)
    assert "1 warning." in offline("check", ".").out
    offline("check", ".", "--strict", status=1)


def test_check_loads_nothing_heavy(offline, quickstart):
    imported = offline("check", quickstart, flags=["-X", "importtime"]).err
    assert "interlock.core.project" in imported
    assert not re.findall(
        r"\| +(aiohttp|rich|typer|asyncio|interlock\.(?:store|engine))\b", imported
    )


def test_check_imports_only_the_actions_that_its_files_name(offline):
    offline.write("a.yaml", "{name: A, trigger: {on: manual}, steps: [{id: a, action: stop}]}")
    imported = offline("check", ".", flags=["-v"]).err
    assert re.findall(r"import 'interlock\.actions\.builtin\.(\w+)'", imported) == ["stop"]


def test_folders_give_each_definition_once_and_nothing_else(offline):
    wanted = ["A.YML", "deep/er/b.json", "z.yaml"]
    others = [".git/c.yaml", "z.test.yaml", "notes.md", "data/server.json", "data/interlock.db"]
    others += ["node_modules/a/b.yml", "env/pyvenv.cfg", "env/lib/a.yaml", "Z.TEST.YML"]
    for name in wanted + others:
        offline.write(name, "")
    offline.write("compose.prod.yaml", "services: {}")
    offline.write("package.json", '{"name": "shop"}')
    wanted.insert(1, offline.write("compose.yaml", MISSPELT))
    (offline.folder / "deep/loop").symlink_to(offline.folder)
    os.mkfifo(offline.folder / "pipe.yaml")
    found = read_paths([offline.folder, offline.folder / "deep/../z.yaml"])
    assert [str(Path(each).relative_to(offline.folder)) for each in found] == wanted


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_that_is_not_utf_8_is_still_text(offline):
    offline.write(os.fsdecode(b"caf\xe9.yaml"), MISSPELT)
    assert list(read_folder(offline.folder)) == ["caf\\xe9.yaml"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["check", "absent.yaml"], 'there is no file or folder "absent.yaml"'),
        (["check", "."], "found no workflow or machine files"),
        (["chek"], "Did you mean 'check'"),
        (["serve", "--limit", "call_second=3"], 'did you mean "call_seconds"?'),
    ],
)
def test_wrong_usage_exits_2_and_says_what_is_wrong(offline, arguments, said):
    assert said in offline(*arguments, status=2).err


def test_schedule_fires_once_at_the_end_of_a_skipped_hour(offline):
    offline.write("a.yaml", scheduled("cron: '30 2 * * *', timezone: Europe/Paris"))
    out = offline("schedule", "a.yaml", "--after", "2027-03-27T01:30:00Z", "--count", 2).out
    assert out.splitlines() == [
        "2027-03-28T01:00:00Z  Sun 2027-03-28 03:00:00 CEST",
        "2027-03-29T00:30:00Z  Mon 2027-03-29 02:30:00 CEST",
    ]


def test_schedule_lists_one_time_a_minute_as_the_engine_runs_it(offline):
    offline.write("a.yaml", scheduled("cron: '10,40 * * * * *'"))
    out = offline("schedule", "a.yaml", "--after", "2027-01-01", "--count", 2).out
    assert out.split() == ["2027-01-01T00:00:10Z", "2027-01-01T00:01:10Z"]


def test_a_schedule_with_no_date_says_that_it_never_fires(offline):
    offline.write("a.yaml", scheduled("cron: '0 0 30 2 *'"))
    assert "never fires" in offline("schedule", "a.yaml", status=1).err


def test_graph_draws_machines_and_workflows(offline, quickstart):
    offline.write("m.yaml", "{machine: m, initial: a, transitions: {pay: {from: a, to: 已付}}}")
    drawn = offline("graph", "m.yaml", env={"PYTHONIOENCODING": "ascii"}).out
    assert re.fullmatch(r"stateDiagram-v2\n.*已付.*pay\n", drawn, re.DOTALL)
    dot = offline("graph", quickstart / "pay-order.yaml", "--format", "dot").out
    assert dot.startswith('digraph "Pay order"')


def test_serve_shows_a_broken_project_and_makes_no_data_folder(offline):
    offline.write("demo/a.yaml", MISSPELT.replace("send_message", "send_mesage"))
    err = offline("serve", "demo", "--listen", "127.0.0.1:0", status=1).err
    assert "demo/a.yaml:4:" in err
    assert "^^^^^^^^^^^" in err
    assert not (offline.folder / ".interlock").exists()


def test_a_closed_pipe_ends_the_command_quietly(offline):
    offline.write("a.yaml", scheduled("interval: 1m"))
    with offline.start("schedule", "a.yaml", "--count", 20_000) as process:
        process.stdout.close()
        assert process.stderr.read() == ""


def test_escapes_and_direction_marks_are_spelt_out_and_emoji_are_kept():
    assert clean("a\x1b[2J\x9b\r\u202eb\n👩\u200d💻") == "a\\x1b[2J\\x9b\\r\\u202eb\n👩\u200d💻"


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_an_example_and_is_in_the_manual(name):
    manual = (Path(__file__).parents[2] / "docs/commands.md").read_text()
    command = typer.main.get_command(build_app([name])).commands[name]
    inner = {f"{name} {sub}": each for sub, each in getattr(command, "commands", {}).items()}
    for words, each in {name: command, **inner}.items():
        assert re.search(rf"Example.*interlock {name}", each.help, re.DOTALL), words
        assert re.search(rf"(`|interlock ){words}\b", manual), words

"""An approval is for the entity as it was when the request was made."""

import pytest

from interlock.engine.entities import guard
from interlock.errors import Forbidden
from tests.support.mock_service import Reply
from tests.support.parsing import read_project

PAGE = """
machine: page
initial: review
final: [published]
transitions:
  retract: {from: review, to: draft}
  submit: {from: draft, to: review}
  touch: {from: review, to: review}
  publish: {from: review, to: published, requires: {approval: '@editor'}}
"""
ASK = "{id: ask, action: request_approval, for: publish, message: Publish, from: '@editor'}"
PUBLISH = "{id: publish, action: transition, event: publish}"
TOUCH = "{id: touch, action: transition, event: touch}"


async def start(world, *steps, machine=PAGE):
    world.editor = await world.member("Ed", ["editor"])
    await world.machine(machine)
    await world.create_entity("home", machine="page")
    saved = await world.save(f"""
        name: Publish
        trigger: {{on: manual}}
        entity: {{machine: page, id: home, state: review}}
        steps: [{", ".join(steps)}]
    """)
    await world.start_run(saved)


async def move(world, *events):
    for event in events:
        await world.move("home", event, machine="page")


async def approve(world):
    await world.answer((await world.approvals())[-1].id, world.editor)


async def ending(world):
    error = (await world.run()).error
    return (await world.entity("home", "page")).state, error and error.code


@pytest.mark.parametrize("events", [("retract", "submit"), ("touch",)])
async def test_a_change_after_the_approval_makes_it_stale(world, events):
    await start(world, ASK, "{id: wait, action: delay, duration: 1h}", PUBLISH)
    await approve(world)
    await move(world, *events)
    await world.pass_time(3600)
    assert await ending(world) == ("review", "approval_stale")


@pytest.mark.parametrize("machine", [PAGE, PAGE.replace(", requires: {approval: '@editor'}", "")])
async def test_a_change_before_the_answer_makes_it_stale_whether_or_not_one_is_required(
    world, machine
):
    await start(world, ASK, PUBLISH, machine=machine)
    await move(world, "retract", "submit")
    await approve(world)
    assert await ending(world) == ("review", "approval_stale")


async def test_a_migration_makes_it_stale(world):
    machine = PAGE.replace("from: review, to: published", "from: [review, old], to: published")
    await start(world, ASK, PUBLISH, machine=machine + "  age: {from: review, to: old}\n")
    await world.act(world.admin, migrate)
    await approve(world)
    assert await ending(world) == ("old", "approval_stale")


async def migrate(work, keeper):
    machine = await work.node.catalog.machine(work.tx, "page")
    entity = await guard.find_entity(work, "page", "home")
    await guard.migrate(work, machine, entity, "old", guard.Actor.of(keeper))


async def test_the_runs_own_transition_leaves_it_good(world):
    await start(world, ASK, TOUCH, PUBLISH)
    await approve(world)
    assert await ending(world) == ("published", None)


async def test_the_runs_own_transition_does_not_hide_anothers_before_it(world):
    await start(world, ASK, TOUCH, PUBLISH)
    await move(world, "touch")
    await approve(world)
    assert await ending(world) == ("review", "approval_stale")


async def test_a_released_reservation_leaves_it_good(world, mock):
    mock.reply("/touch", Reply(402))
    effect = f"touch: {{effect: {{url: '{mock.url}/touch'}}, "
    await start(world, ASK, PUBLISH, machine=PAGE.replace("touch: {", effect))
    await move(world, "touch")
    await approve(world)
    assert (await ending(world), len(mock.calls)) == (("published", None), 1)


async def test_a_stale_approval_does_not_hide_a_later_one(world):
    await start(world, ASK, ASK.replace("id: ask", "id: again"), PUBLISH)
    await move(world, "touch")
    await approve(world)
    await approve(world)
    assert await ending(world) == ("published", None)


@pytest.mark.parametrize("move_by", ["event: publish", "to: published"])
async def test_a_change_that_also_makes_the_transition_illegal_is_reported_as_stale(world, move_by):
    await start(world, ASK, PUBLISH.replace("event: publish", move_by))
    await move(world, "retract")
    await approve(world)
    assert await ending(world) == ("draft", "approval_stale")


async def test_a_from_that_names_some_of_the_machines_approvers_shuts_out_the_others(world):
    writer = await world.member("Wes", ["writer"])
    await start(world, ASK, PUBLISH, machine=PAGE.replace("'@editor'", "['@writer', '@editor']"))
    with pytest.raises(Forbidden, match="not one of"):
        await world.answer((await world.approvals())[-1].id, writer)
    await approve(world)
    assert await ending(world) == ("published", None)


@pytest.mark.parametrize(
    ("asked", "ignored"), [("'@editor'", []), ("[bo]", ['"from"']), ("[editor, bo]", ['"bo"'])]
)
def test_check_reports_the_part_of_from_that_is_ignored(asked, ignored):
    steps = f"""[{ASK.replace("'@editor'", asked)}]"""
    workflow = (
        f"{{name: W, trigger: {{on: manual}}, entity: {{machine: page, id: a}}, steps: {steps}}}"
    )
    found = [d for d in read_project({"m": PAGE, "w": workflow}).check() if d.code == "ignored-key"]
    assert [each.message.partition(", so ")[2].split()[0] for each in found] == ignored

"""Buzz's `expected-revision` tag: a save names the event that it was made from."""

import uuid

SOURCE = "{name: %s, trigger: {on: manual}, steps: [{id: end, action: stop}]}"


def save_from(person, workflow, revision, name, **options):
    tags = [("d", workflow), ("h", person.site.general), ("expected-revision", revision)]
    return person.attempt(30620, *tags, content=SOURCE % name, **options)


async def test_the_second_of_two_saves_from_one_revision_is_a_conflict(ann):
    workflow = await ann.save(SOURCE % "First")
    [loaded] = await ann.query({"kinds": [30620], "#d": [workflow]})
    # The revision decides, even if the sender's clock is behind.
    assert (await save_from(ann, workflow, loaded["id"], "Second", age=60)).startswith("response:")
    refusal = await save_from(ann, workflow, loaded["id"], "Third")
    assert refusal == "conflict: workflow changed since it was loaded"
    assert (await ann.rest(f"GET /workflows/{workflow}"))["name"] == "Second"


async def test_a_revision_of_a_workflow_that_is_not_there_is_a_conflict(ann):
    assert (await save_from(ann, str(uuid.uuid4()), "0" * 64, "First")).startswith("conflict:")

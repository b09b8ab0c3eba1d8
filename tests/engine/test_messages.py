import pytest

from interlock.engine.commands import channels
from interlock.errors import Conflict, Forbidden, Invalid, TooLarge
from interlock.nostr.chat import as_event
from interlock.nostr.event import verify_event
from interlock.store.audit import AUDIT
from interlock.store.channels import CHANNELS
from interlock.store.events import reactions_to
from tests.support.world import ALL, RELAY_KEYS

ALERT = """
    name: Alert
    trigger: {on: message_posted, filter: "str_contains(trigger_text, 'P1')"}
    steps:
      - {id: tell, action: send_message, text: 'Alert: {{trigger.text}}'}
"""


def on_any_message(step):
    return f"{{name: W, trigger: {{on: message_posted}}, steps: [{{id: only, {step}}}]}}"


async def test_a_matching_message_gets_one_alert_which_triggers_nothing_itself(world):
    await world.save(ALERT)
    await world.post("all quiet")
    await world.post("P1 database down")
    assert await world.said() == ["Alert: P1 database down"]
    assert (await world.run()).status == "completed"


async def test_a_workflows_message_is_signed_by_the_relay_tagged_and_audited(world):
    saved = await world.save(ALERT)
    await world.post("P1")
    message = (await world.messages())[-1]
    assert verify_event(signed := as_event(message))
    assert signed.pubkey == RELAY_KEYS.public
    assert signed.tags[:4] == [
        ["p", world.admin.id, "", "owner"],
        ["h", world.general.id],
        ["buzz:workflow", "true"],
        ["buzz:workflow-owner", world.admin.id],
    ]
    assert (message.workflow, message.mentions) == (saved.row.id, ())
    audit = await world.read(lambda work: AUDIT.page(work.tx, ALL, subject=message.id))
    assert [row.action for row in audit] == ["message.posted"]


async def test_the_same_text_twice_in_one_second_is_two_messages(world):
    await world.save(ALERT)
    await world.post("P1")
    await world.post("P1")
    assert len({message.id for message in await world.messages()}) == 4


async def test_only_a_mention_that_the_author_wrote_carries_the_owners_authority(world):
    scout, other = await world.member("Scout"), await world.member("Other")
    await world.save(on_any_message("action: send_message, text: '**@Scout** {{trigger.text}}'"))
    await world.post("ask @Other and `@Administrator`")
    message = (await world.messages())[-1]
    assert message.mentions == (scout.id, other.id)
    assert [tag[1] for tag in as_event(message).tags if tag[0] == "buzz:workflow-mention"] == [
        scout.id
    ]


async def test_a_workflows_message_does_not_mention_its_owner(world):
    scout = await world.member("Scout")
    await world.save(on_any_message("action: send_message, text: done"), scout)
    await world.post("hello")
    message = (await world.messages())[-1]
    assert (message.content, message.mentions) == ("done", ())


async def test_a_threaded_reply_names_its_parent_and_its_root(world):
    root = await world.post("first")
    await world.save(on_any_message("action: send_message, text: ok, reply_in_thread: true"))
    reply = await world.post("second", reply_to=root.id)
    tags = [tag for tag in as_event((await world.messages())[-1]).tags if tag[0] == "e"]
    assert tags == [["e", root.id, "", "root"], ["e", reply.id, "", "reply"]]


@pytest.mark.parametrize("reference", ["ops", "#Ops", "id"])
async def test_a_step_can_post_in_another_channel_by_name_or_id(world, reference):
    ops = await world.act(world.admin, channels.create_channel, "ops")
    target = ops.id if reference == "id" else reference
    await world.save(on_any_message(f"action: send_message, text: hi, channel: '{target}'"))
    await world.post("go")
    assert await world.said(ops) == ["hi"]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("absent", "unknown_channel"),
        ("old", "channel_archived"),
        ("theirs", "not_a_channel_member"),
    ],
)
async def test_posting_where_the_owner_cannot_fails_the_run_with_the_step(world, name, code):
    old = await world.act(world.admin, channels.create_channel, "old")
    await world.act(world.admin, channels.change_channel, old.id, archived=True)
    await world.act(await world.member("Ana"), channels.create_channel, "theirs")
    await world.save(on_any_message(f"action: send_message, text: hi, channel: {name}"))
    await world.post("go")
    run = await world.run()
    assert (run.status, run.error.code, run.error.step) == ("failed", code, "only")


async def test_a_dm_reaches_everyone_with_the_role_and_nobody_else(world):
    ana, bo = await world.member("Ana", ["oncall"]), await world.member("Bo", ["oncall"], None)
    cy = await world.member("Cy")
    await world.save(on_any_message("action: send_dm, to: '@oncall', text: wake up"))
    await world.post("go")
    assert [await world.dms(each) for each in (ana, bo, cy)] == [["wake up"], ["wake up"], []]


async def test_a_dm_to_nobody_fails_the_run(world):
    await world.save(on_any_message("action: send_dm, to: '@ghost', text: boo"))
    await world.post("go")
    assert (await world.run()).error.code == "unknown_recipient"


async def test_a_topic_is_set_without_a_listed_message(world):
    await world.save(on_any_message("action: set_channel_topic, topic: 'Now: {{trigger.text}}'"))
    await world.post("P1")
    channel = await world.read(lambda work: CHANNELS.get(work.tx, world.general.id))
    assert (channel.topic, await world.said()) == ("Now: P1", [])


async def test_a_workflows_reaction_triggers_nothing_and_leaves_its_owner_free_to_react(world):
    await world.save(on_any_message("action: add_reaction, emoji: eyes"))
    await world.save("""
        name: Seen
        trigger: {on: reaction_added, emoji: eyes}
        steps: [{id: say, action: send_message, text: '{{trigger.emoji}} {{trigger.message_id}}'}]
    """)
    message = await world.post("look")
    reactions = await world.read(lambda work: reactions_to(work.tx, [message.id]))
    assert ([each.content for each in reactions], await world.said()) == (["👀"], [])
    await world.react(message.id, "👀")
    await world.react(message.id, ":eyes:")
    await world.react(message.id, "🔥")
    assert await world.said() == [f"👀 {message.id}"]


async def test_a_diff_sets_off_diff_workflows_only(world):
    await world.save(ALERT)
    await world.save("""
        name: Review
        trigger: {on: diff_posted, filter: 'str_contains(trigger_text, "+P1")'}
        steps: [{id: say, action: send_message, text: 'review {{trigger.commit}}'}]
    """)
    diff = ("+P1", "https://example.com/r", "abc1234")
    await world.post(diff[0], diff_of=diff[1:])
    assert await world.said() == ["review abc1234"]


async def test_joining_sets_off_member_joined_but_a_change_of_role_does_not(world):
    await world.save("""
        name: Welcome
        trigger: {on: member_joined}
        steps: [{id: say, action: send_message, text: 'Hello @{{trigger.author_name}}'}]
    """)
    ana = await world.member("Ana")
    await world.act(world.admin, channels.put_member, world.general.id, ana.id, "admin")
    assert await world.said() == ["Hello @Ana"]


@pytest.mark.parametrize(
    ("text", "error"),
    [(" \n", Invalid), ("a\x00b", Invalid), ("\ud800", Invalid), ("é" * 32769, TooLarge)],
    ids=["blank", "nul", "surrogate", "large"],
)
async def test_a_bad_message_is_refused_and_nothing_is_stored(world, text, error):
    with pytest.raises(error):
        await world.post(text)
    assert await world.messages() == []


async def test_outsiders_and_archives_take_no_messages(world):
    ops = await world.act(world.admin, channels.create_channel, "ops")
    with pytest.raises(Forbidden):
        await world.post("hi", await world.member("Ana"), ops)
    await world.act(world.admin, channels.change_channel, ops.id, archived=True)
    with pytest.raises(Conflict):
        await world.post("hi", channel=ops)

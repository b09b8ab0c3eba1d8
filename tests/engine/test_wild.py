"""Real Buzz workflows run, with their outside calls sent to a mock."""

import re

import pytest

from interlock.engine.commands import channels
from interlock.store.events import reactions_to
from tests.support.mock_service import Reply
from tests.support.shared import SHARED, needs_shared

pytestmark = needs_shared
DAY = 86400


async def load(world, number, pattern="^$", replacement=""):
    source = (SHARED / "wild" / f"{number}.yaml").read_text(encoding="utf-8")
    return await world.save(re.sub(pattern, replacement, source))


async def test_a_marker_word_gets_a_reaction(world):
    await load(world, "01")
    message = await world.post("marker-word-2041")
    assert len(await world.read(lambda work: reactions_to(work.tx, [message.id]))) == 1


async def test_a_webhook_is_forwarded_to_a_channel_by_id(world):
    desk = await world.act(world.admin, channels.create_channel, "desk")
    await world.hook(await load(world, "02", r"3f0a6c52[-\w]+", desk.id), b'{"text": "a guest"}')
    assert await world.said(desk) == ["a guest"]


@pytest.mark.parametrize(
    ("approved", "start"), [(True, "@Spire"), (False, "Ingen"), (None, "Ingen")]
)
async def test_a_monthly_approval_takes_the_branch_for_its_answer(world, approved, start):
    kari = await world.member("kari")
    await load(world, "03")
    await world.pass_time(DAY)
    if approved is not None:
        await world.answer((await world.approvals())[0].id, kari, approved)
    await world.pass_time(2 * DAY)
    assert [text.split()[0] for text in (await world.said())[1:]] == [start]


async def test_a_post_is_handed_to_a_service(world, mock):
    await load(world, "04", "https://PUT_HERON_HOST_HERE", mock.url)
    message = await world.post('say "hi"')
    assert (mock.calls[0].json["post"], mock.calls[0].json["by"]) == (message.id, world.admin.id)


async def test_single_quoted_conditions_fire_and_the_author_can_approve(world):
    await load(world, "05")
    await world.post("WARM, samples inside")
    await world.answer((await world.approvals())[0].id, world.admin)
    assert (await world.run()).status == "completed"


async def test_body_fields_fill_a_markdown_block(world):
    body = b'{"result": "ok", "volume": "v", "digest": 5, "log_url": "https://example.com/l"}'
    await world.hook(await load(world, "06"), body)
    assert (await world.said())[0].startswith("Backup **ok** for `v`\nSnapshot: `5`")


@pytest.mark.parametrize(("number", "posts"), [("07", 2), ("08", 0), ("11", 4)])
async def test_schedules_fire_on_the_right_days_from_friday_to_monday(world, number, posts):
    await load(world, number)
    await world.pass_time(4 * DAY)
    assert len(await world.said()) == posts


async def test_a_wrench_sends_a_dm(world):
    await load(world, "10")
    ana = await world.member("Ana")
    await world.react((await world.post("broken")).id, "🔧", ana)
    assert (await world.dms(ana))[0].startswith("Sorry about the bike.")


async def test_a_services_reply_is_posted(world, mock):
    mock.reply("/v1/tables/north", Reply(200, "high at noon"))
    await load(world, "12", "https://tides.example.invalid", mock.url)
    await world.pass_time(DAY)
    assert await world.said() == ["high at noon"]

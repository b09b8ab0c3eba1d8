"""An attached database of each release finds its host again, and goes on where it stopped."""

import msgspec
import pytest

from interlock.nostr.event import sign_event, tag_value
from interlock.nostr.keys import Keys
from interlock.store.events import EVENTS, reactions_to
from tests.hosts.bot import until
from tests.release.attached import BOT_SECRET, running_site
from tests.release.dumps import DIALECTS, RELEASES, STORED, empty_database, held_outside, load

# Each as the host's kind and text, or topic.
UNSENT = [
    (9, "unsent größe 🚨"),
    (9, "unsent reply"),
    (7, "🚀"),
    (9002, "unsent topic"),
    (9, "unsent last"),
]
SAID_BEFORE = [
    *("echo note kept", "echo note edited", "echo note deleted"),
    *("Bob saw note kept", "welcome Late", "Anyone?", "unacknowledged"),
]
SAID_AFTER = [
    *("unsent größe 🚨", "unsent reply", "unsent last", "echo note while down"),
    *("shipped", "paid: fine", "heard: me", "Eve saw note as edited", "echo note new"),
]


# Within 15 minutes the host takes a post as it was saved. Later it must be signed anew.
@pytest.fixture(params=[60, 7 * 86400], ids=["a minute later", "a week later"])
def seconds_down(request):
    return request.param


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("release", RELEASES)
async def test_a_bot_goes_on_from_its_stored_database(release, dialect, seconds_down, tmp_path):
    held, host_url = held_outside(release, f"attached.{dialect}"), f"sqlite:///{tmp_path}/host.db"
    load(host_url, STORED / release / f"attached.{dialect}.host.dump")
    with empty_database(dialect, tmp_path) as url:
        load(url, STORED / release / f"attached.{dialect}.dump")
        async with running_site(url, host_url, held["now_ms"] + seconds_down * 1000) as site:
            ops, news = held["channels"]["ops"], held["channels"]["news"]
            await site.bot.start(ops, *held["workflows"], owner=site.alice)
            await check_outbox(site, ops, news)
            await check_mirror(site, held["messages"])
            await answer_waits(site, ops, held["messages"])
            await check_ends(site, ops)


async def test_a_post_that_the_first_release_had_signed_anew_is_sent_as_that_event(tmp_path):
    held, host_url = held_outside("0.1.0", "attached.sqlite"), f"sqlite:///{tmp_path}/host.db"
    url, news = f"sqlite:///{tmp_path}/bot.db", held["channels"]["news"]
    load(host_url, STORED / "0.1.0" / "attached.sqlite.host.dump")
    load(url, STORED / "0.1.0" / "attached.sqlite.dump")
    later = held["now_ms"] // 1000 + 9
    event = sign_event(Keys(BOT_SECRET), 9, [["h", news]], "unsent news", later)
    signed = msgspec.json.encode(event).decode()
    (tmp_path / "sql").write_text(f"UPDATE outbox SET signed = '{signed}' WHERE channel = '{news}'")
    load(url, tmp_path / "sql")
    async with running_site(url, host_url, held["now_ms"] + 60_000) as site:
        await site.bot.start()
        await site.bot.has_sent_all()
        assert await site.alice.read(news, site.bot.key) == [event]


async def check_outbox(site, ops, news):
    bot = site.bot

    async def has_caught_up():
        return len((await site.runs())["Echo"]) > 3

    await until(has_caught_up)
    await bot.has_sent_all()
    # Within one second the host keeps no order, so that is read off the wire.
    on_host = {each.id for kind in (7, 9) for each in await site.alice.read(ops, bot.key, kind)}
    arrived = {
        each["id"]: (each["kind"], tag_value(each["tags"], "topic") or each["content"])
        for each in bot.proxy.published
        if each["id"] in on_host or each["kind"] == 9002
    }
    assert [each for each in arrived.values() if each in UNSENT] == UNSENT

    first, reply = await site.post(ops, "unsent größe"), await site.post(ops, "unsent reply")
    [reaction] = await site.alice.read(ops, bot.key, 7)
    assert tag_value(reply.tags, "e") == tag_value(reaction.tags, "e") == first.id
    [described] = await site.alice.client.query({"kinds": [39000], "#d": [ops]})
    assert tag_value(described.tags, "topic") == "unsent topic"
    assert await site.late.dms_from(bot.key) == ["unsent DM"]
    assert [each.content for each in await site.alice.read(news, bot.key)] == ["unsent news"]


async def check_mirror(site, messages):
    async def job(work):
        rows = {name: await EVENTS.require(work.tx, each) for name, each in messages.items()}
        return rows, await reactions_to(work.tx, [messages["kept"]])

    rows, reactions = await site.bot.read(job)
    assert {name: (row.text, row.deleted) for name, row in rows.items()} == {
        "kept": ("note kept", False),
        "edited": ("note as edited", False),
        "deleted": ("", True),
    }
    assert [(each.author, each.content) for each in reactions] == [(site.bob.key, "👀")]


async def answer_waits(site, ops, messages):
    bot, eve = site.bot, site.eve
    runs = await site.runs()
    assert [runs[name] for name in ("Pair", "Single", "Question")] == [
        ["waiting_approval"],
        ["waiting_approval"],
        ["waiting"],
    ]
    await bot.hears(
        # With Bob's stored vote, this makes the quorum.
        await eve.react(await site.post(ops, "Ship?"), "✅"),
        await site.bob.reply(ops, await site.post(ops, "Pay?"), "approve: fine"),
        await eve.reply(ops, await site.post(ops, "Anyone?"), "me"),
        await eve.send(7, [["e", messages["edited"]]], "👀"),
        await site.alice.say(ops, "note new"),
    )


async def check_ends(site, ops):
    """The counts show that nothing from before has set off a second run."""
    counts = {"Echo": 5, "Quote": 2, "Welcome": 1, "Pair": 1, "Single": 1, "Question": 1}
    counts["Burst"] = 1
    await site.bot.reaches(*["completed"] * sum(counts.values()))
    assert {name: len(statuses) for name, statuses in (await site.runs()).items()} == counts
    said = [each.content for each in await site.alice.read(ops, site.bot.key)]
    expected = SAID_BEFORE + SAID_AFTER
    assert {text: said.count(text) for text in expected} == dict.fromkeys(expected, 1)
    assert [text for text in site.bot.told if "refused" in text or "passed over" in text] == []

import json
import uuid

from interlock.engine.commands import members
from tests.support.relay import tags_named


async def described(person, channel, kind):
    [event] = await person.query({"kinds": [kind], "#d": [channel]})
    assert event["pubkey"] == person.site.key
    return event


async def roles(person, channel):
    listed = tags_named(await described(person, channel, 39002), "p")
    return {key: role for key, _, role in listed}


async def test_a_channel_made_by_nostr_is_in_rest_and_its_id_cannot_be_taken(ann, bob):
    channel = await ann.channel("open")
    assert (await bob.rest(f"GET /channels/{channel}"))["private"] is False
    _, answer = await bob.http("POST", "/events", bob.sign(9007, ("h", channel), ("name", "mine")))
    assert (answer["accepted"], answer["message"]) == (False, "duplicate: channel already exists")
    assert await roles(bob, channel) == {ann.id: "owner"}


async def test_metadata_follows_changes_through_either_door_with_rising_times(ann):
    channel = (await ann.rest("POST /channels", {"name": "ops"}))["id"]
    first = await described(ann, channel, 39000)
    await ann.publish(9002, ("h", channel), ("purpose", "Calm"), ("about", "Operations"))
    second = await described(ann, channel, 39000)
    await ann.rest(f"PATCH /channels/{channel}", {"topic": "Deploys", "archived": True})
    third = await described(ann, channel, 39000)
    assert first["created_at"] < second["created_at"] < third["created_at"]
    assert third["tags"][1:] == [
        *(["name", "ops"], ["private"], ["closed"], ["t", "stream"], ["about", "Operations"]),
        *(["topic", "Deploys"], ["purpose", "Calm"], ["archived", "true"]),
    ]
    notices = await ann.query({"kinds": [40099], "#h": [channel]})
    kinds = {json.loads(notice["content"])["type"] for notice in notices}
    assert kinds == {"channel_created", "purpose_changed", "topic_changed"}
    assert (await ann.attempt(9, ("h", channel), content="hi")) == "invalid: #ops is archived"


async def test_member_lists_follow_changes_through_either_door(site, ann, bob):
    channel, bot = await ann.channel(), await site.person("Bot")
    await ann.rest(f"PUT /channels/{channel}/members/{bob.id}", {"role": "admin"})
    await bob.publish(9000, ("h", channel), ("p", bot.id), ("role", "bot"))
    await bob.publish(9000, ("h", channel), ("p", bot.id))
    assert await roles(bot, channel) == {ann.id: "owner", bob.id: "admin", bot.id: "bot"}
    admins = tags_named(await described(ann, channel, 39001), "p")
    assert admins == [[ann.id, "owner"], [bob.id, "admin"]]
    await bot.publish(9022, ("h", channel))
    await site.world.act(site.world.admin, members.remove_member, bob.id)
    assert await roles(ann, channel) == {ann.id: "owner"}


async def test_anyone_adds_to_an_open_channel_but_power_takes_an_admin(site, ann, bob):
    place, guest = ("h", await ann.channel("open")), await site.person("Guest")
    assert (await bob.attempt(9002, place, ("topic", "t"))).startswith("restricted:")
    await bob.publish(9000, place, ("p", guest.id), ("role", "guest"))
    await bob.publish(9021, place)
    await guest.publish(9002, place, ("topic", "t"))
    for kind, *tags in (
        (9000, ("p", bob.id), ("role", "admin")),
        (9000, ("p", guest.id), ("role", "member")),
        (9000, ("p", site.stranger().id)),
        (9001, ("p", guest.id)),
        (9002, ("name", "mine")),
        (9008,),
    ):
        assert (await bob.attempt(kind, place, *tags)).startswith("invalid:")
    assert "no owner" in await ann.attempt(9022, place)
    assert await roles(ann, place[1]) == {ann.id: "owner", guest.id: "guest", bob.id: "member"}


async def test_an_outsider_can_neither_read_nor_enter_a_private_channel(ann, bob):
    place = ("h", await ann.channel())
    message = await ann.say("hidden", channel=place[1])
    assert await bob.attempt(9021, place) == "restricted: channel is private"
    for kind, tag in ((9, place), (9000, place), (7, ("e", message["id"]))):
        refusal = await bob.attempt(kind, tag, ("p", bob.id), content="x")
        assert refusal == "restricted: not a channel member"
    assert await bob.query({"#h": [place[1]]}, {"#d": [place[1]], "#h": [place[1]]}) == []


async def test_sending_an_old_change_again_does_not_repeat_it(ann, bob):
    place = ("h", await ann.channel())
    added = await ann.publish(9000, place, ("p", bob.id))
    await ann.publish(9001, place, ("p", bob.id))
    assert await ann.send(added) == "duplicate: already processed"
    ann.site.world.clock.now_ms += 901_000
    assert (await ann.send(added)).startswith("invalid:")
    assert await roles(ann, place[1]) == {ann.id: "owner"}


async def test_a_channel_that_has_a_workflow_is_not_deleted(site, ann):
    channel = await ann.channel("open")
    source = "{name: W, trigger: {on: manual}, steps: [{id: a, action: delay, duration: 1h}]}"
    await ann.command(46020, ("d", await ann.save(source, channel=channel)))
    assert "delete them first" in await ann.attempt(9008, ("h", channel))
    assert (await site.world.run()).finished_at is None


async def test_a_deleted_channel_is_gone_from_both_doors(site, ann):
    channel, boss = await ann.channel("open"), await site.person("Boss", "admin")
    await ann.publish(9008, ("h", channel))
    assert await boss.query({"#h": [channel]}) == []
    assert [each["name"] for each in (await boss.rest("GET /channels"))["items"]] == ["general"]
    assert (await ann.attempt(9, ("h", channel), content="hi")).startswith("invalid:")


async def test_only_an_admin_brings_people_into_an_archived_channel(ann, bob):
    here = ("h", await ann.channel("open"))
    await ann.publish(9002, here, ("archived", "true"))
    assert await bob.attempt(9021, here) == "invalid: #ops is archived"
    assert await bob.attempt(9000, here, ("p", bob.id)) == "invalid: #ops is archived"
    await ann.publish(9000, here, ("p", bob.id))


async def test_nip_29s_own_tags_for_privacy_and_roles_are_understood(site, ann, bob):
    made, changed = str(uuid.uuid4()), await ann.channel("open")
    await ann.publish(9007, ("h", made), ("name", "secret"), ("private",))
    await ann.publish(9002, ("h", changed), ("private",))
    assert await bob.query({"kinds": [39000], "#d": [made, changed]}) == []
    both = ("private",), ("visibility", "open")
    assert "contradict" in await ann.attempt(9002, ("h", changed), *both)
    await ann.publish(9000, ("h", made), ("p", bob.id, "admin"))
    [admins] = await bob.query({"kinds": [39001], "#d": [made]})
    assert [bob.id, "admin"] in tags_named(admins, "p")


async def test_a_dm_is_listed_once_and_for_its_participants_only(site, ann, bob):
    for _ in range(2):
        channel = (await ann.command(41010, ("p", bob.id)))["channel_id"]
    wanted = {"kinds": [41001], "#p": [bob.id]}
    [listed] = await bob.query(wanted)
    assert listed["tags"] == [["d", channel], *(["p", key] for key in sorted([ann.id, bob.id]))]
    assert await (await site.person("Boss", "admin")).query(wanted) == []

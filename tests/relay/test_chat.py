import json

from interlock.engine.commands import chat
from tests.support.relay import tags_named

WATCH = """
name: Watch
trigger: {on: %s}
steps: [{id: tell, action: send_message, text: '{{trigger.author_name}}: {{trigger.text}}'}]
"""
ASK_BOB = """
name: Ask
trigger: {on: message_posted, filter: 'trigger_text == "go"'}
steps: [{id: ask, action: request_approval, from: Bob, message: Ship?}]
"""
COMMIT = [("repo", "https://git.example/app"), ("commit", "abc1234")]


async def listed(person):
    return (await person.rest(f"GET /channels/{person.site.general}/messages"))["items"]


async def test_signed_messages_reactions_and_diffs_each_trigger_once(site, ann, bob):
    message = await bob.say("unheard")
    for trigger in ("message_posted", "reaction_added", "diff_posted"):
        await ann.save(WATCH % trigger)
    events = [
        await bob.say("hi"),
        await bob.publish(7, ("e", "0" * 64), ("e", message["id"]), content="👀"),
        await bob.publish(40008, ("h", site.general), *COMMIT, content="+new"),
    ]
    for event in events:
        assert (await bob.send(event)).startswith("duplicate:")
    again = bob.sign(7, ("e", message["id"]), content=":eyes:")
    _, answer = await bob.http("POST", "/events", again)
    assert (answer["accepted"], answer["message"]) == (False, "duplicate: reaction already exists")
    assert await site.world.said() == ["Bob: hi", "Bob: 👀", "Bob: +new"]


async def test_tags_that_claim_another_author_or_a_workflow_change_nothing(site, ann, bob):
    await ann.save(WATCH % "message_posted")
    claims = [("actor", ann.id), ("buzz:workflow", "true"), ("interlock:run", "r", "w")]
    await bob.say("hi", ("p", ann.id, "", "owner"), *claims)
    mine, reply = await listed(bob)
    assert (mine["author"], mine["workflow"], reply["text"]) == (bob.id, None, "Bob: hi")


async def test_a_reply_needs_its_parent_here_and_its_true_root(site, ann):
    root, other = await ann.say("root"), await ann.say("other")
    reply = await ann.say("reply", ("e", root["id"], "", "reply"))
    under, place = ("e", reply["id"], "", "reply"), ("h", site.general)
    for tags in (
        [place, under],
        [place, ("e", other["id"], "", "root"), under],
        [place, ("e", "0" * 64, "", "reply")],
        [("h", await ann.channel()), ("e", root["id"], "", "reply")],
    ):
        assert (await ann.attempt(9, *tags, content="no")).startswith("invalid:")
    await ann.say("deep", ("e", root["id"], "", "root"), under)
    await ann.say("lone root", ("e", root["id"], "", "root"))
    parents = [message["reply_to"] for message in await listed(ann)]
    assert parents == [None, None, root["id"], reply["id"], None]


async def test_only_its_author_edits_a_message_and_the_latest_edit_shows_in_rest(site, ann, bob):
    about = [("h", site.general), ("e", (await bob.say("one"))["id"])]
    assert (await ann.attempt(40003, *about, content="hers")).startswith("invalid:")
    latest = await bob.publish(40003, *about, content="three")
    assert (await bob.attempt(40003, *about, content="two", age=5)).startswith("duplicate:")
    assert [message["text"] for message in await listed(ann)] == ["three"]
    assert await ann.query({"kinds": [40003]}) == [latest]


async def test_a_deleted_message_is_gone_from_both_doors_and_stays_gone(site, ann, bob):
    message = await bob.say("top secret")
    target = ("e", message["id"])
    await bob.publish(40003, ("h", site.general), target, content="still secret")
    assert (await ann.attempt(5, target)).startswith("invalid:")
    await bob.publish(5, target)
    assert (await bob.send(message)).startswith("duplicate:")
    assert await listed(ann) == await ann.query({"kinds": [9, 40003]}) == []
    assert (await ann.http("GET", f"/api/v1/messages/{message['id']}"))[0] == 404
    assert "secret" not in await site.world.dump()


async def test_an_admin_deletes_anyones_message_and_only_an_admin_gives_a_reason(site, ann, bob):
    place, reason = ("h", site.general), ("public_reason", "spam")
    hers, his = ("e", (await ann.say("hers"))["id"]), ("e", (await bob.say("his"))["id"])
    assert (await bob.attempt(9005, place, hers)).startswith("invalid:")
    assert (await bob.attempt(9005, place, his, reason)).startswith("invalid:")
    await ann.publish(9005, place, his, reason)
    assert [message["text"] for message in await listed(ann)] == ["hers"]


async def test_a_withdrawn_reaction_leaves_rest_and_can_be_given_again(ann, bob):
    target = ("e", (await ann.say("hi"))["id"])
    await bob.publish(5, ("e", (await bob.publish(7, target, content="👍"))["id"]))
    assert (await listed(ann))[0]["reactions"] == []
    await bob.publish(7, target, content="👍")


async def test_profiles_and_statuses_are_replaced_and_presence_is_not_stored(ann, bob):
    for kind in (0, 30315):
        await ann.publish(kind, ("d", "general"), content="{}", age=9)
        latest = await ann.publish(kind, ("d", "general"), content='{"name": "A"}')
        stale = await ann.attempt(kind, ("d", "general"), content="{}", age=5)
        assert stale.startswith("duplicate:")
        assert await bob.query({"kinds": [kind], "authors": [ann.id]}) == [latest]
    presence = ann.sign(20001, ("status", "online"), content="online")
    assert (await (await ann.connect()).ask("EVENT", presence))[2] is True
    assert await bob.query({"kinds": [20001]}) == []


async def test_a_profile_name_is_never_mentioned(site, ann, bob):
    await bob.publish(0, content=json.dumps({"display_name": "Ann"}))
    assert (await site.world.post("@Ann look")).mentions == (ann.id,)


async def test_a_dm_is_the_channel_that_send_dm_uses_and_only_its_people_read_it(site, ann, bob):
    workflow = await ann.save(
        "{name: P, trigger: {on: manual}, steps: [{id: a, action: send_dm, to: Bob, text: ping}]}"
    )
    await ann.command(46020, ("d", workflow))
    opened = await bob.command(41010, ("p", ann.id))
    assert opened["created"] is False
    await ann.say("by hand", channel=opened["channel_id"])
    inside = {"kinds": [9], "#h": [opened["channel_id"]]}
    assert {event["content"] for event in await bob.query(inside)} == {"ping", "by hand"}
    assert [dm["text"] for dm in (await bob.rest("GET /dms"))["items"]] == ["ping", "by hand"]
    assert await (await site.person("Boss", "admin")).query(inside) == []
    [metadata] = await bob.query({"kinds": [39000], "#d": [opened["channel_id"]]})
    assert {key for [key] in tags_named(metadata, "p")} == {ann.id, bob.id}


async def test_pages_by_until_and_before_id_give_each_event_once_newest_first(site, ann):
    for number in range(7):
        await ann.say(str(number), age=number // 3)
    everything = await ann.query({"kinds": [9]})
    assert everything == sorted(everything, key=lambda event: (-event["created_at"], event["id"]))
    paged, cursor = [], {}
    while page := await ann.query({"kinds": [9], "limit": 2, **cursor}):
        paged += page
        cursor = {"until": page[-1]["created_at"], "before_id": page[-1]["id"]}
    assert paged == everything
    assert len(paged) == 7


async def test_stored_and_live_events_meet_a_filter_alike(site, ann, bob):
    filters = [
        {"#t": ["a"]},
        {"#t": ["A", 'q"%_']},
        {"#t": ["a"], "#p": [bob.id]},
        {"authors": [bob.id]},
        {"search": "WORLD hello"},
        {"since": site.now - 5, "until": site.now - 1},
    ]
    sockets = [await ann.connect() for _ in filters]
    for socket, wanted in zip(sockets, filters, strict=True):
        await socket.subscribe("s", {"kinds": [9], **wanted}, {"kinds": [0]})
    await ann.say("0", ("t", "a"))
    await ann.say("1", ("t", "A"), ("x", "t", "a"), ("y", '["t","a"'), age=3)
    await ann.say("2", ("t", "ab"), ("t", 'q"%_'), ("p", bob.id), age=9)
    await bob.say("3 Hello, world", ("t", "a", "more"), ("p", bob.id))
    await ann.publish(0, content="{}")
    expected = ["03", "12", "3", "3", "3", "1"]
    for socket, wanted, numbers in zip(sockets, filters, expected, strict=True):
        *live, last = await socket.events(len(numbers) + 1)
        assert last["kind"] == 0
        for found in (live, await ann.query({"kinds": [9], **wanted})):
            assert "".join(sorted(event["content"][0] for event in found)) == numbers


async def test_a_filter_that_could_take_anything_must_be_about_the_caller(site, ann, bob):
    for wanted in ({}, {"kinds": [44100]}, {"kinds": [44101], "#p": [ann.id, bob.id]}):
        status, answer = await bob.http("POST", "/query", [wanted])
        assert (status, answer["error"][:11]) == (403, "restricted:")
    hidden = await site.world.act(ann, chat.post_message, await ann.channel(), "hidden")
    assert len(await ann.query({"ids": [hidden.id]})) == 1
    assert await bob.query({"ids": [hidden.id]}, {"#h": [hidden.channel], "#p": [bob.id]}) == []


async def test_a_p_tag_that_holds_no_key_is_no_mention(site, ann, bob):
    await ann.say("hi", ("p", "<b>"), ("p", bob.id))
    listed = await bob.rest(f"GET /channels/{site.general}/messages")
    assert listed["items"][-1]["mentions"] == [bob.id]


async def test_a_filter_by_author_goes_by_who_signed_and_not_by_whom_it_speaks_for(site, ann):
    signed = await ann.say("signed by Ann")
    await ann.rest(f"POST /channels/{site.general}/messages", {"text": "signed for Ann"})
    assert await ann.query({"kinds": [9], "authors": [ann.id]}) == [signed]
    [by_relay] = await ann.query({"kinds": [9], "authors": [site.key]})
    assert by_relay["content"] == "signed for Ann"


async def test_a_denial_may_follow_a_mention_as_nostr_clients_write_it(site, ann, bob):
    await ann.save(ASK_BOB)
    await ann.say("go")
    [approval] = await site.world.approvals()
    await bob.say("nostr:npub1abc deny", ("e", approval.event, "", "reply"))
    assert [each.status for each in await site.world.approvals()] == ["denied"]

from interlock.nostr.chat import as_event


async def test_a_cut_code_fence_does_not_hide_the_authors_mention(world):
    scout = await world.member("Scout")
    await world.save("""
        name: Triage
        trigger: {on: message_posted}
        steps:
          - {id: ask, action: send_message, text: "{{trigger.text | truncate(9)}}\\n@Scout look"}
    """)
    await world.post("```\nTraceback\n```")
    message = (await world.messages())[-1]
    assert ["p", scout.id] in [list(tag[:2]) for tag in as_event(message).tags]


async def test_a_request_for_approval_mentions_only_the_names_that_its_author_wrote(world):
    scout, _ = await world.member("Scout"), await world.member("Bo")
    await world.save("""
        name: Ask
        trigger: {on: message_posted}
        steps: [{id: ask, action: request_approval, from: any, message: "{{trigger.text}} @Scout"}]
    """)
    await world.post("cc @Bo")
    request = (await world.messages())[-1]
    assert request.mentions == (scout.id,)
    assert ["buzz:workflow-mention", scout.id] in [list(tag) for tag in as_event(request).tags]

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
    assert ["p", scout.id] in [list(tag[:2]) for tag in message.tags]

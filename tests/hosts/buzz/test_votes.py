"""Taking back an answer to an approval, on the host."""

from tests.hosts.buzz.test_authority import ask, gate


async def test_a_retracted_reaction_does_not_count_towards_the_quorum(team, bot):
    bob, eve = await team.person("member"), await team.person("member")
    await team.attach(gate("any", "quorum: 2"))
    request = await ask(team)
    await bot.hears(reaction := await bob.react(request, "✅"))
    await bot.hears(await bob.send(5, [["e", reaction.id]]))
    await bot.hears(await eve.react(request, "✅"))
    assert await bot.statuses() == ["waiting_approval"]
    await bob.reply(team.channel, request, "lgtm")
    await bot.reaches("completed")


async def test_a_reply_that_is_edited_into_a_denial_denies(team, bot):
    bob = await team.person("member")
    await team.attach(gate("any", "quorum: 2"))
    await bot.hears(reply := await bob.reply(team.channel, await ask(team), "approve"))
    await bob.send(40003, [["h", team.channel], ["e", reply.id]], "deny")
    await bot.reaches("cancelled")

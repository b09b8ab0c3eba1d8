"""The folder that an attached server is started with."""

from tests.hosts.bot import until

ECHO = """\
name: Echo
trigger: {on: message_posted}
steps: [{id: say, action: send_message, text: heard}]
"""


async def test_a_folder_with_an_error_is_reported_and_what_is_stored_runs(team, bot):
    await team.attach(ECHO)
    await bot.stop()
    await team.attach("name: Broken")
    assert "[missing-key]" in await bot.tells("NOT applied")
    await bot.hears(await team.say("hello"))
    assert await team.said() == ["heard"]


async def test_a_files_channel_stays_when_another_takes_its_name(team, bot):
    await bot.start("ops", ECHO)
    await bot.stop()
    twin = await team.alice.create_channel("ops")
    await team.alice.add(twin, bot.key, "bot")
    await bot.resume()
    await until(lambda: len(bot.applied) == 2)
    assert [each.action for each in bot.applied[1].changes] == ["unchanged"]

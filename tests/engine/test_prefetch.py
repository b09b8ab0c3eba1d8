NAP = """
    name: Nap
    trigger: {on: manual}
    steps: [{id: nap, action: delay, duration: 1m}, {id: tell, action: send_message, text: awake}]
"""


async def test_a_damaged_row_fails_only_its_own_run_among_those_that_wake_together(world):
    saved = await world.save(NAP)
    runs = [await world.start_run(saved) for _ in range(4)]
    damage = "UPDATE run_value SET value = '{' WHERE run = ?"
    await world.write(lambda work: work.tx.fetch(damage, runs[1].id))
    await world.pass_time(60)
    assert await world.said() == ["awake"] * 3
    await world.pass_time(600)
    statuses = [run.status for run in await world.runs()]
    assert statuses == ["completed", "failed", "completed", "completed"]

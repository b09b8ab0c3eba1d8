TELL = """
name: Tell
trigger: {on: manual}
steps: [{id: dm, action: send_dm, to: '{{inputs.to}}', text: Hello}]
"""


async def test_the_relay_shows_a_dms_error_only_to_the_runs_owner(site, ann):
    workflow = await ann.save(TELL)
    await ann.send(ann.sign(46020, ("d", workflow), content='{"to": "tangerine"}'))
    reader = await site.person("Di")
    path = f"/workflows/{workflow}/runs"
    own, theirs = [str((await who.http("GET", path))[1]) for who in (ann, reader)]
    theirs += str(await reader.query({"kinds": list(range(46001, 46008))}))
    assert ("tangerine" in own, "tangerine" in theirs) == (True, False)
    assert theirs.count("unknown_recipient") == 3

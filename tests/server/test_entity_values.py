"""Requests about entities that lack a value, or give a wrong one."""

import pytest


@pytest.mark.parametrize("entity_id", [None, "", " ", False, 7, ["o-1"], {"id": "o-1"}])
async def test_an_id_that_is_no_text_creates_nothing(site, entity_id):
    await site.admin.do("PUT /machines/order", site.order())
    refused = await site.admin.ask("POST /entities/order", {"id": entity_id})
    assert (refused.status, await site.admin.items("/entities/order")) == (422, [])


async def test_a_transition_whose_effect_lacks_a_value_is_refused(site, mock):
    await site.admin.do("PUT /machines/order", site.order(mock.url + "/{{data.user}}"))
    await site.world.create_entity("o-1", "pay")
    refused = await site.admin.ask("POST /entities/order/o-1/events", {"event": "deliver"})
    assert refused.refusal == (422, "missing_value")

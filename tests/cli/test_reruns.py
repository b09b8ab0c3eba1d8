"""`runs retry --latest` and `runs rerun`."""

import re

FLOW = """
name: Mended
trigger: {on: manual}
steps:
  - {id: charge, action: call_webhook, url: '%s/charge'}
  - {id: tell, action: send_message, text: Charged, channel: %s}
"""


def test_a_mended_run_is_finished_and_then_rerun_only_by_force(run, server, mock):
    saved = server.admin.save(FLOW % (mock.url, "genral"))
    failed = re.search(r"Run (\w+)", run("runs start Mended --wait", status=1))[1]
    server.admin.put(f"/workflows/{saved['id']}", FLOW % (mock.url, "general"))
    assert run(f"runs retry {failed} --latest --wait").endswith("completed.\n")
    assert f"\n- call POST {mock.url}/charge" in run(f"runs rerun {failed}", status=1)
    assert run(f"runs rerun {failed} --force --wait").endswith("completed.\n")
    assert len(mock.calls) == 2

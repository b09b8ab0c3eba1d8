"""Taking a failed run up again from its page."""

from playwright.sync_api import expect

from tests.console.driving import answer_dialog, press

FLOW = """
name: Charge
trigger: {on: manual}
steps:
  - {id: charge, action: call_webhook, url: '%s/charge'}
  - {id: tell, action: send_message, text: Charged, channel: %s}
"""


def test_a_failed_run_is_finished_on_the_mended_version_and_rerun_after_a_warning(
    admin, visit, mock
):
    saved = admin.save(FLOW % (mock.url, "genral"))
    run = admin.wait_for_run(admin.post(f"/workflows/{saved['id']}/runs")["id"])
    admin.put(f"/workflows/{saved['id']}", FLOW % (mock.url, "general"))
    page = visit(admin, f"#/runs/{run['id']}", refusals=[409])
    press(page, "Retry on the latest version")
    expect(page.locator(".heading")).to_contain_text("Completed")

    press(page, "Rerun")
    expect(page.get_by_role("dialog")).to_contain_text(f"{mock.url}/charge")
    assert len(mock.calls) == 1
    answer_dialog(page, "Rerun anyway")
    expect(page.get_by_role("main")).to_contain_text("Rerun of")

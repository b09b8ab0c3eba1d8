"""A real server whose files cannot grow."""

import sys

import pytest

from tests.support.live_server import LiveServer, eventually

HOOK = """
name: Slow
trigger: {on: webhook}
steps: [{id: nap, action: delay, duration: 1s}, {id: say, action: send_message, text: done}]
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps a running process's files")
def test_a_full_disk_is_told_once_and_work_goes_on_when_there_is_room(tmp_path):
    import resource

    with LiveServer(tmp_path) as server:
        saved, stranger = server.admin.save(HOOK), server.client()
        run = server.admin.hook(saved).json["run_id"]
        size = (server.data / "interlock.db-wal").stat().st_size
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

        for _ in range(3):
            refusal = server.admin.hook(saved)
            assert (refusal.status, refusal.json["code"]) == (503, "store_unavailable")
        unready = stranger.send("GET", "/readyz")
        assert (unready.status, "disk is full" in unready.json["detail"]) == (503, True)
        assert b"interlock_database_writable 0" in stranger.send("GET", "/metrics").body
        assert server.admin.get(f"/runs/{run}")["id"] == run

        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        eventually(lambda: stranger.send("GET", "/readyz").status == 200)
        assert server.admin.wait_for_run(run)["status"] == "completed"
    assert (server.output.count("disk is full"), server.output.count("writes again")) == (1, 1)

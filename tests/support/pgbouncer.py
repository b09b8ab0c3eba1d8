"""A throwaway PgBouncer in transaction mode: `with pooler(url) as pooled_url`."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest


@contextmanager
def pooler(url, backends=8):
    """Without PgBouncer the test is skipped, or in CI fails."""
    program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    if program is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("PgBouncer IS NOT TESTED: install it")
    server = urlsplit(url)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    login = f"user={server.username}" + (f" password={server.password}" if server.password else "")
    settings = f"""
[databases]
{server.path[1:]} = host={server.hostname} port={server.port or 5432} {login}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = {backends}
server_round_robin = 1
"""
    # PgBouncer refuses to run as root.
    account = ["--user=nobody"] if os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "pgbouncer.ini")).write_text(settings)
        process = subprocess.Popen([program, "--quiet", *account, path])
        try:
            _wait_for_port(port, process)
            yield f"postgresql://{server.username}@127.0.0.1:{port}{server.path}"
        finally:
            process.kill()
            process.wait()


def _wait_for_port(port, process):
    while True:
        assert process.poll() is None, "PgBouncer did not start"
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.005)

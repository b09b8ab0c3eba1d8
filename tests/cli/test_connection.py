import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from interlock.cli.client.api import Api, route
from interlock.cli.client.discovery import Server, find_server
from interlock.cli.client.lookup import channel_id, id_from_part
from interlock.errors import InterlockError

LOCAL = "http://127.0.0.1:8420"


@pytest.fixture
def local(tmp_path, monkeypatch):
    """A working directory below a data folder. Nothing connects to what it names."""
    (tmp_path / ".interlock").mkdir()
    (tmp_path / ".interlock/server.json").write_text(json.dumps({"url": LOCAL, "token": "local"}))
    (tmp_path / "a/b").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "a/b")
    for name in ("URL", "TOKEN", "DATA"):
        monkeypatch.delenv(f"INTERLOCK_{name}", raising=False)
    return tmp_path / ".interlock"


@pytest.fixture
def api(server):
    return Api(Server(server.url, server.admin.token))


def refusal(call, *arguments):
    with pytest.raises(InterlockError) as raised:
        call(*arguments)
    return raised.value


def test_a_server_is_found_from_a_folder_below_it(local, monkeypatch):
    assert find_server() == Server(LOCAL, "local")
    monkeypatch.setenv("INTERLOCK_TOKEN", "mine")
    assert find_server() == Server(LOCAL, "mine")


def test_a_stopped_server_is_not_mistaken_for_one_further_up(local):
    (local.parent / "a/.interlock").mkdir()
    assert refusal(find_server).code == "no_server"


def test_tokens_go_only_to_their_own_server(local, monkeypatch):
    for url in ("http://localhost:8420/", f"{LOCAL}/api/v1/"):
        monkeypatch.setenv("INTERLOCK_URL", url)
        assert find_server() == Server(LOCAL, "local")
    monkeypatch.setenv("INTERLOCK_URL", "http://127.0.0.1:84")
    assert refusal(find_server).code == "no_token"
    monkeypatch.setenv("INTERLOCK_TOKEN", "for the other")
    assert find_server(local) == Server(LOCAL, "local")


@pytest.mark.parametrize("url", ["localhost:8420", "file:///x", "http://[", "http://h:port"])
def test_a_malformed_url_is_named_as_the_cause(local, monkeypatch, url):
    monkeypatch.setenv("INTERLOCK_URL", url)
    assert refusal(find_server).code == "invalid_url"


def test_with_no_server_the_command_says_how_to_start_one(offline):
    err = offline("runs", "list", "--data", ".", status=1).err
    assert "found no running server" in err
    assert "interlock serve" in err


def test_a_loopback_server_is_reached_without_the_proxy(server, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        assert Api(Server(server.url, server.admin.token)).get("me")["name"] == "Administrator"


def test_a_redirect_is_reported_and_not_followed():
    asked = []

    class Redirecting(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(302)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Redirecting) as stranger:
        threading.Thread(target=stranger.serve_forever, args=[0.01]).start()
        try:
            error = refusal(Api(Server(f"http://127.0.0.1:{stranger.server_port}", "t")).get, "me")
        finally:
            stranger.shutdown()
    assert "HTTP 302, pointing to /elsewhere" in error.message
    assert asked == ["/api/v1/me"]


def test_lists_are_followed_over_pages_and_a_limit_keeps_the_latest(api, monkeypatch):
    path = route("channels", api.post("channels", {"name": "paged"})["id"], "messages")
    for number in range(5):
        api.post(path, {"text": str(number)})
    monkeypatch.setattr("interlock.cli.client.api.PAGE", 2)
    assert [len(page) for page in api.pages(path, 2)] == [2, 2, 1]
    assert [each["text"] for each in api.items(path, 3)] == ["2", "3", "4"]


def test_a_name_or_id_that_fits_two_things_picks_neither(api, server):
    for _ in range(2):
        server.admin.say("P1 twice")
    first = api.items("runs", 1)[0]["id"]
    assert id_from_part(api, "run", "runs", first[-12:].upper()) == first
    assert refusal(id_from_part, api, "run", "runs", first[:4]).code == "ambiguous_name"
    assert 'did you mean "general"?' in refusal(channel_id, api, "genral").message

"""A loopback relay in front of the tests' PostgreSQL that breaks on request.

It runs on threads of its own, so other processes can connect through it too.
"""

import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit

_COMMIT = b"Q\x00\x00\x00\x0bCOMMIT\x00"


class FlakyLink:
    """`with FlakyLink(url) as link`, then connect to `link.url`."""

    def __init__(self, url):
        parts = urlsplit(url)
        self._target = (parts.hostname, parts.port or 5432)
        self._listener = socket.create_server(("127.0.0.1", 0))
        login, port = parts.netloc.rpartition("@")[0], self._listener.getsockname()[1]
        self.url = parts._replace(
            netloc=f"{login}@127.0.0.1:{port}", query="sslmode=disable"
        ).geturl()
        self.is_down = False
        self.commits_cut = 0
        self._at_commit = None
        self._pairs = set()
        self._frozen = set()

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.go_down()
        _hang_up(self._listener)

    def go_down(self):
        """Close every connection, and each new one until `is_down` is cleared."""
        self.is_down = True
        for pair in list(self._pairs):
            _hang_up(*pair)

    def freeze(self):
        """The connections that are open now pass nothing any more, and neither end is told."""
        self._frozen |= self._pairs

    def cut_next_commit(self, *, delivered, then_down=False):
        """Lose the next COMMIT itself or, if it is `delivered`, its answer."""
        self._at_commit = (delivered, then_down)

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                if self.is_down:
                    _hang_up(client)
                    continue
                self._pairs.add(pair := (client, socket.create_connection(self._target)))
                for end in pair:
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                for source, sink in (pair, pair[::-1]):
                    carry = (pair, source, sink)
                    threading.Thread(target=self._carry, args=carry, daemon=True).start()

    def _carry(self, pair, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                if data == _COMMIT and self._at_commit:
                    self._cut_commit(*pair)
                    break
                if pair not in self._frozen:
                    sink.sendall(data)
        if pair not in self._frozen:
            self._pairs.discard(pair)
            _hang_up(*pair)

    def _cut_commit(self, client, server):
        (delivered, then_down), self._at_commit = self._at_commit, None
        self.commits_cut += 1
        self.is_down = then_down
        self._frozen.add((client, server))
        if delivered:
            server.sendall(_COMMIT)
        _hang_up(client)
        server.shutdown(socket.SHUT_WR)


def _hang_up(*sockets):
    for each in sockets:
        with suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)
        each.close()

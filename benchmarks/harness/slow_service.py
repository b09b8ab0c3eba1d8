"""A service that takes 100 ms over each POST. A GET gives the number of calls and of keys."""

import asyncio
import json
import re
import sys
from contextlib import closing, suppress

import uvloop

from benchmarks.harness.load import read_message

SECONDS = 0.1
_KEY = re.compile(rb"idempotency-key: *(\S+)", re.IGNORECASE)


async def serve(port: int) -> None:
    keys: list[bytes] = []

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                head, _ = await read_message(reader)
                if head.startswith(b"POST"):
                    keys.extend(_KEY.findall(head))
                    await asyncio.sleep(SECONDS)
                    body = b'{"ok": true}'
                else:
                    body = json.dumps([len(keys), len(set(keys))]).encode()
                writer.write(
                    b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n"
                    b"Content-Length: %d\r\n\r\n%s" % (len(body), body)
                )

    server = await asyncio.start_server(answer, "127.0.0.1", port, backlog=1024)
    await server.serve_forever()


if __name__ == "__main__":
    uvloop.run(serve(int(sys.argv[1])))

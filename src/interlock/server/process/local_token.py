"""The operator's token in `server.json`, which commands on the server's machine use.

Whoever can read the data folder has the secret key too, so they are never locked out. A token
that is revoked stays revoked, and a new one takes its place in the file.
"""

import asyncio
import hmac
import json
import logging
import os
import socket
from contextlib import suppress

from interlock.engine.commands import communities, members
from interlock.engine.engine import Engine
from interlock.engine.kernel.digests import digest_of
from interlock.engine.kernel.work import Work
from interlock.errors import Unavailable
from interlock.server.process.data_folder import DataFolder
from interlock.store.files import replacing
from interlock.store.members import TOKENS

log = logging.getLogger(__name__)


class LocalToken:
    def __init__(self, engine: Engine, folder: DataFolder, url: str) -> None:
        self._engine = engine
        self._file = folder.server_file
        # Distinguishes this token from those of other nodes on the database.
        self._source = "local:" + digest_of(f"{socket.gethostname()}:{folder.path}")[:16]
        self._url = url
        self._token = members.new_token()
        self._renewing = asyncio.Lock()

    async def grant(self, work: Work) -> None:
        await communities.set_operator_token(work, self._source, self._token)

    def announce(self) -> None:
        """Write `server.json`, whole and readable by its owner alone. Raises OSError."""
        self._write(self._token)

    def matches(self, token: str) -> bool:
        return hmac.compare_digest(digest_of(token), digest_of(self._token))

    async def renew_if_revoked(self) -> None:
        """If renewing fails, the file keeps the old token, and its next use tries again."""
        token = members.new_token()

        async def job(work: Work) -> bool:
            if await TOKENS.get(work.tx, digest_of(self._token)):
                return False
            await communities.set_operator_token(work, self._source, token)
            return True

        async with self._renewing:
            try:
                if await self._engine.write(self._engine.first_community.id, job):
                    self._write(token)
                    self._token = token
            except (OSError, Unavailable) as error:
                log.warning("the token in server.json was revoked and is not replaced: %s", error)

    async def revoke(self) -> None:
        with suppress(OSError):
            # Another server may have written the file since.
            if self._token.encode() in self._file.read_bytes():
                self._file.unlink()
        with suppress(Unavailable):
            await self._engine.write(
                self._engine.first_community.id,
                lambda work: communities.set_operator_token(work, self._source, None),
            )

    def _write(self, token: str) -> None:
        text = json.dumps({"url": self._url, "token": token, "pid": os.getpid()}) + "\n"
        with replacing(self._file) as file:
            file.write(text.encode())

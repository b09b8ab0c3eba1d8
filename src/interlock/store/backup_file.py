"""A backup's file: gzipped JSON lines, the same for both databases.

First a header, then each table's name and columns followed by its rows, then a mark for the end.
gzip's checksum shows damage, but only once the last line has been read.
"""

import gzip
import zlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

import msgspec

from interlock.errors import Conflict, InterlockError, Invalid, file_errors
from interlock.store.files import replacing

_ROWS_AT_ONCE = 200
_CHARACTERS_AT_ONCE = 4 * 1024 * 1024
_LINE_BYTES = 256 * 1024 * 1024
_HEADER_BYTES = 256 * 1024
_FAST_COMPRESSION = 3
_YEAR_10000_MS = 253_402_300_800_000


class Header(msgspec.Struct, frozen=True, tag="interlock backup"):
    schema: Annotated[int, msgspec.Meta(ge=1)]
    # Unix milliseconds, by the database's clock.
    created_at: Annotated[int, msgspec.Meta(ge=0, lt=_YEAR_10000_MS)]
    database: str
    key_fingerprint: str | None
    # In hexadecimal, since a key from the environment may be any bytes.
    secret_key: Annotated[str, msgspec.Meta(pattern=r"^([0-9a-f]{2})+\Z")] | None = None

    def __repr__(self) -> str:
        return f"Header(schema={self.schema})"


class TableStart(msgspec.Struct, frozen=True, tag="table"):
    name: str
    columns: list[str]


class _End(msgspec.Struct, frozen=True, tag="end"):
    pass


Line = Header | TableStart | list[Any]

_decode = msgspec.json.Decoder(Header | TableStart | _End | list[str | int | bool | None]).decode
_encode_lines = msgspec.json.Encoder().encode_lines


class Writer:
    def __init__(self, stream: gzip.GzipFile) -> None:
        self._stream = stream

    def write(self, lines: Iterable[Line | _End]) -> None:
        self._stream.write(_encode_lines(lines))


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """The file appears whole and readable by its owner alone, or not at all.

    It replaces an earlier backup, but no other file.
    """
    path = path.resolve()
    with file_errors(f"cannot write {path}", "bad_file"):
        _require_replaceable(path)
        with replacing(path) as file, gzip.GzipFile("", "wb", _FAST_COMPRESSION, file) as stream:
            yield (writer := Writer(stream))
            writer.write([_End()])


def read_header(path: Path) -> Header:
    with closing(_lines(path)) as lines:
        first = next(lines, None)
    if not isinstance(first, Header):
        raise damaged(path, "it has no header")
    return first


def read_batches(path: Path) -> Iterator[tuple[TableStart, list[list[Any]]]]:
    """The rows, a few at a time. Every table has at least one batch, which may be empty.

    Raises Invalid for any damage, at the latest at the end.
    """
    table: TableStart | None = None
    rows: list[list[Any]] = []
    size = 0
    with closing(_lines(path)) as lines:
        next(lines, None)
        for line in lines:
            is_full = len(rows) == _ROWS_AT_ONCE or size > _CHARACTERS_AT_ONCE
            if table and (is_full or not isinstance(line, list)):
                yield table, rows
                rows, size = [], 0
            if isinstance(line, _End) and next(lines, None) is None:
                return
            if isinstance(line, TableStart):
                table = line
            elif isinstance(line, list) and table and len(line) == len(table.columns):
                rows.append(line)
                size += sum(len(value) for value in line if isinstance(value, str))
            else:
                raise damaged(path, "a line is out of place")
    raise damaged(path, "it is cut short")


def damaged(path: Path, why: str) -> Invalid:
    return Invalid(f"{path} is not a whole Interlock backup: {why}", code="bad_backup")


def _lines(path: Path) -> Generator[Line | _End, None, None]:
    with file_errors(f"cannot read {path}", "bad_file"):
        try:
            with gzip.open(path) as stream:
                longest = _HEADER_BYTES
                while line := stream.readline(longest):
                    yield _decode(line)
                    longest = _LINE_BYTES
        except MemoryError:
            raise damaged(path, "a line of it does not fit in this machine's memory") from None
        except EOFError:
            raise damaged(path, "it is cut short") from None
        except (gzip.BadGzipFile, zlib.error, msgspec.DecodeError, ValueError, RecursionError):
            raise damaged(path, "it is damaged, or another kind of file") from None


def _require_replaceable(path: Path) -> None:
    if not path.exists():
        return
    with suppress(InterlockError):
        if path.is_file() and (not path.stat().st_size or read_header(path)):
            return
    raise Conflict(f"{path} is there already and is no backup; name another", code="file_exists")

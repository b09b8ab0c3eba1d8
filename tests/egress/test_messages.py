import pytest

from interlock.egress.charsets import text_of
from interlock.egress.messages import Request, Response, retry_after_seconds

NOW = 1_798_761_600_000  # 2027-01-01T00:00:00Z


@pytest.mark.parametrize(
    ("value", "seconds"),
    [
        ("7", 7),
        ("-5", 0),
        ("9" * 400, 3600),
        ("Fri, 01 Jan 2027 00:00:30 GMT", 30),
        ("Fri Jan  1 00:01:00 2027", 60),
        ("Thu, 01 Jan 2026 00:00:00 GMT", 0),
        ("soon", None),
        ("nan", None),
        ("", None),
        ("Fri, 99 Jan 2027 00:00:30 GMT", None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_retry_after_is_read_and_clamped(value, seconds):
    assert retry_after_seconds(Response(429, {"retry-after": value}, b""), NOW) == seconds


def test_a_logged_request_shows_no_secret():
    request = Request("POST", "https://a.test/hunter2", {"a": "hunter2"}, b"hunter2", "key", 1)
    assert "hunter2" not in repr(request)


@pytest.mark.parametrize(
    ("text", "encoding", "charset"),
    [
        ("日本①", "cp932", "Shift_JIS"),
        ("中文喆", "gbk", '"gb2312"'),
        ("中😀", "gb18030", "gbk"),
        ("日本①", "cp932", "cp932"),
        ("é", "cp850", "CP850"),
        ("é", "utf-32-be", "utf-32be"),
        ("да", "koi8-r", "KOI8-R; format=flowed"),
        ("€é", "cp1252", "ISO-8859-1"),
        ("€é", "iso-8859-15", "iso-8859-15"),
        ("é", "utf-16-be", "utf-16be"),
        ("é", "utf-16", ""),
        ("é", "utf-32", ""),
        ("é", "utf-8-sig", "iso-8859-1"),
        *(("é\\x41", "utf-8", name) for name in ("us-ascii", "cp9999", "unicode_escape", "idna")),
    ],
)
def test_a_reply_is_read_by_its_mark_then_its_charset_then_as_utf8(text, encoding, charset):
    headers = {"content-type": f"text/plain; charset={charset}"}
    assert text_of(Response(200, headers, text.encode(encoding))) == text

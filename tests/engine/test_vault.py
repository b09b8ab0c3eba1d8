from concurrent.futures import ThreadPoolExecutor

import pytest
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from interlock.engine.kernel.vault import Vault, load_or_create_key
from interlock.errors import InterlockError, Invalid


@pytest.mark.parametrize("text", ["", "hunter2", "naïve \0 \ud800"], ids=ascii)
def test_another_node_with_the_key_opens_what_was_sealed(text):
    assert Vault("k").open(Vault("k").seal(text, "acme/DEPLOY"), "acme/DEPLOY") == text


def test_equal_secrets_do_not_look_alike_when_sealed():
    assert Vault("k").seal("same", "c") != Vault("k").seal("same", "c")


@pytest.mark.parametrize(
    ("key", "context", "length"),
    [("other", "c", None), ("k", "other", None), ("k", "c", -4), ("k", "c", 5), ("k", "c", 0)],
)
def test_another_key_another_context_or_damage_opens_nothing(key, context, length):
    with pytest.raises(InterlockError) as refusal:
        Vault(key).open(Vault("k").seal("hunter2", "c")[:length], context)
    assert refusal.value.code == "wrong_secret_key"


def test_a_derived_key_is_standard_hkdf():
    assert Vault("k").derive("relay") == HKDF(SHA256(), 32, b"interlock", b"purpose:relay").derive(
        b"k"
    )


def test_no_derived_key_gives_the_fingerprint_away():
    assert Vault("k").fingerprint == Vault("k").fingerprint != Vault("other").fingerprint
    assert Vault("k").fingerprint not in Vault("k").derive("fingerprint").hex()


def test_racing_starts_share_one_private_key_file(tmp_path):
    path = tmp_path / "data" / "secret.key"
    with ThreadPoolExecutor(8) as pool:
        keys = set(pool.map(load_or_create_key, [path] * 8))
    assert keys == {load_or_create_key(path)}
    assert path.stat().st_mode & 0o777 == 0o600
    assert list(path.parent.iterdir()) == [path]


def test_an_empty_key_is_refused(tmp_path):
    (tmp_path / "key").write_text("\n")
    with pytest.raises(Invalid, match="empty"):
        load_or_create_key(tmp_path / "key")
    with pytest.raises(Invalid, match="empty"):
        Vault("")

import pytest

from interlock.errors import Invalid
from interlock.nostr.keys import read_public_key, read_secret_key

# The examples of NIP-19.
NPUB = "npub10elfcs4fr0l0r8af98jlmgdh9c8tcxjvz9qkw038js35mp4dma8qzvjptg"
NSEC = "nsec1vl029mgpspedva04g90vltkh6fvh240zqtv9k0t9af8935ke9laqsnlfe5"
PUBLIC = "7e7e9c42a91bfef19fa929e5fda1b72e0ebc1a4c1141673e2794234d86addf4e"


def test_hex_and_bech32_name_the_same_keys():
    assert read_public_key(NPUB, "it") == read_public_key(f" {PUBLIC.upper()}\n", "it") == PUBLIC
    assert read_secret_key(NSEC, "it").public == PUBLIC


@pytest.mark.parametrize("text", ["", NSEC, NPUB[:-1], NPUB + "q", NPUB.replace("elf", "elg"), "é"])
def test_a_mistyped_key_or_a_secret_one_is_no_public_key(text):
    with pytest.raises(Invalid, match="64 hex digits"):
        read_public_key(text, "it")

"""How webhook senders prove who they are. Header names are in lower case throughout.

GitHub and GitLab sign no time and no delivery id, so a captured request of theirs can be sent
again under a new id. The other schemes are refused after five minutes.
"""

import base64
import hmac
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from interlock.definition.suggest import did_you_mean
from interlock.errors import Invalid, Unauthenticated

TOLERANCE_SECONDS = 300

_TIMESTAMP = re.compile("[0-9]{1,18}")

_Headers = Mapping[str, str]


class _Claim(NamedTuple):
    """The signature headers of a request. `timestamp` is None in a scheme that signs no time."""

    proofs: Sequence[str]
    timestamp: str | None = None
    delivery: str = ""


@dataclass(frozen=True, slots=True)
class _Scheme:
    header: str
    read: Callable[[str, _Headers], _Claim]  # given the value of `header`
    preamble: Callable[[_Claim], str]  # what is signed ahead of the body
    prove: Callable[[bytes, bytes], str]  # given the key and the HMAC
    write: Callable[[str, _Claim], dict[str, str]]  # given the proof
    key: Callable[[str], bytes]
    id_header: str | None = None
    id_field: str | None = None
    also_signed: Sequence[str] = ()
    signs_body: bool = True


class Signature:
    """A request's signature, for a body that comes in parts. A blank secret signs nothing."""

    def __init__(self, scheme: str, secrets: Sequence[str], headers: _Headers) -> None:
        """Raises Unauthenticated (`bad_signature`) if the headers hold no signature."""
        self._rules = rules = _scheme(scheme)
        for name in (rules.header, *rules.also_signed):
            if not headers.get(name):
                raise _bad(f"the request has no {name} header")
        self._claim = claim = rules.read(headers[rules.header].strip(), headers)
        if claim.timestamp is not None and not _TIMESTAMP.fullmatch(claim.timestamp):
            raise _bad("the signature's timestamp is missing or is not in Unix seconds")
        self._macs = {
            secret: hmac.new(key, _bytes(rules.preamble(claim)), "sha256")
            for secret in secrets
            if secret.strip() and (key := rules.key(secret))
        }

    def add(self, part: bytes) -> None:
        for mac in self._macs.values():
            mac.update(part)

    def verify(self, secrets: Sequence[str], now_ms: int) -> None:
        """Pass if the signing secret was given to the constructor, and is still in `secrets`.

        Raises Unauthenticated: `stale_signature` if only the time is wrong, else `bad_signature`.
        """
        rules, claim = self._rules, self._claim
        expected = [
            _bytes(rules.prove(rules.key(secret), mac.digest()))
            for secret, mac in self._macs.items()
            if secret in secrets
        ]
        if not any(hmac.compare_digest(a, _bytes(b)) for a in expected for b in claim.proofs):
            raise _bad(
                f"the {rules.header} header does not match; check that both sides share a secret"
            )
        if claim.timestamp and abs(int(claim.timestamp) - now_ms // 1000) > TOLERANCE_SECONDS:
            raise Unauthenticated(
                f"the signature was not made within {TOLERANCE_SECONDS} s of now",
                code="stale_signature",
            )


def verify_signature(
    scheme: str, secrets: Sequence[str], headers: _Headers, body: bytes, now_ms: int
) -> None:
    """Pass if any of `secrets` signed this raw body. Raises as `Signature` does."""
    signature = Signature(scheme, secrets, headers)
    signature.add(body)
    signature.verify(secrets, now_ms)


def signs_body(scheme: str) -> bool:
    return _scheme(scheme).signs_body


def delivery_id(scheme: str, headers: _Headers, payload: object) -> str | None:
    """The id that stays the same when the sender delivers an event again, if there is one."""
    rules = _scheme(scheme)
    if rules.id_header:
        return headers.get(rules.id_header) or None
    value = payload.get(rules.id_field) if isinstance(payload, Mapping) else None
    return str(value) or None if type(value) in (str, int) else None


def sign(
    scheme: str, secret: str, body: bytes, now_ms: int, delivery_id: str | None
) -> dict[str, str]:
    """The headers that a sender would add. Stripe and Slack carry their id in the body instead."""
    rules = _scheme(scheme)
    claim = _Claim((), str(now_ms // 1000), delivery_id or "")
    key = rules.key(secret)
    mac = hmac.digest(key, _bytes(rules.preamble(claim)) + body, "sha256")
    headers = rules.write(rules.prove(key, mac), claim)
    if rules.id_header and delivery_id:
        headers[rules.id_header] = delivery_id
    return headers


def _scheme(name: str) -> _Scheme:
    if name not in _SCHEMES:
        meant = did_you_mean(name, SCHEMES)
        way_out = f'did you mean "{meant}"?' if meant else f"use one of {', '.join(SCHEMES)}"
        raise Invalid(f'"{name}" is not a signature scheme; {way_out}', code="invalid_scheme")
    return _SCHEMES[name]


def _bad(message: str) -> Unauthenticated:
    return Unauthenticated(message, code="bad_signature")


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _read_stripe(value: str, _: _Headers) -> _Claim:
    items = [item.strip().partition("=") for item in value.split(",")]
    proofs = [proof.lower() for name, _, proof in items if name == "v1"]
    return _Claim(proofs, next((time for name, _, time in items if name == "t"), ""))


def _standard_key(secret: str) -> bytes:
    encoded = secret.removeprefix("whsec_").rstrip("=")
    try:
        return base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    except ValueError:
        return _bytes(secret)  # some senders sign with a plain phrase


_SCHEMES = {
    "github": _Scheme(
        header="x-hub-signature-256",
        read=lambda value, _: _Claim([value.lower()]),
        preamble=lambda _: "",
        prove=lambda _, mac: "sha256=" + mac.hex(),
        write=lambda proof, _: {"x-hub-signature-256": proof},
        key=_bytes,
        id_header="x-github-delivery",
    ),
    "gitlab": _Scheme(
        header="x-gitlab-token",
        read=lambda value, _: _Claim([value]),
        preamble=lambda _: "",
        prove=lambda key, _: key.decode(errors="surrogatepass"),
        write=lambda proof, _: {"x-gitlab-token": proof},
        key=_bytes,
        id_header="idempotency-key",
        signs_body=False,
    ),
    "stripe": _Scheme(
        header="stripe-signature",
        read=_read_stripe,
        preamble=lambda claim: f"{claim.timestamp}.",
        prove=lambda _, mac: mac.hex(),
        write=lambda proof, claim: {"stripe-signature": f"t={claim.timestamp},v1={proof}"},
        key=_bytes,
        id_field="id",
    ),
    "slack": _Scheme(
        header="x-slack-signature",
        read=lambda value, headers: _Claim(
            [value.lower()], headers.get("x-slack-request-timestamp", "")
        ),
        preamble=lambda claim: f"v0:{claim.timestamp}:",
        prove=lambda _, mac: "v0=" + mac.hex(),
        write=lambda proof, claim: {
            "x-slack-signature": proof,
            "x-slack-request-timestamp": str(claim.timestamp),
        },
        key=_bytes,
        id_field="event_id",
        also_signed=("x-slack-request-timestamp",),
    ),
    "standard": _Scheme(
        header="webhook-signature",
        read=lambda value, headers: _Claim(
            value.split(), headers.get("webhook-timestamp", ""), headers.get("webhook-id", "")
        ),
        preamble=lambda claim: f"{claim.delivery}.{claim.timestamp}.",
        prove=lambda _, mac: "v1," + base64.b64encode(mac).decode(),
        write=lambda proof, claim: {
            "webhook-signature": proof,
            "webhook-timestamp": str(claim.timestamp),
        },
        key=_standard_key,
        id_header="webhook-id",
        also_signed=("webhook-id", "webhook-timestamp"),
    ),
}
SCHEMES = tuple(_SCHEMES)

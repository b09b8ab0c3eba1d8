"""Where outside calls may go: public addresses, and whatever the operator has allowed."""

from collections.abc import Iterable
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network

from interlock.egress.addresses import Address, special_use
from interlock.egress.urls import Target, split_authority, split_url
from interlock.errors import Forbidden, Invalid

_LOOPBACK = ("127.0.0.1", "::1")


class EgressDenied(Forbidden):
    """The message may name the host and port, and nothing else of the URL."""

    code = "egress_denied"


class EgressPolicy:
    """Checks URLs and addresses without touching the network.

    Each of `allowed` is a name or an address, with or without a port, or a CIDR block. An allowed
    name is trusted whatever it resolves to. A bad entry raises Invalid (`invalid_egress`).
    """

    def __init__(self, allowed: Iterable[str] = ()) -> None:
        self._names: set[tuple[str, int | None]] = set()
        self._networks: list[tuple[IPv4Network | IPv6Network, int | None]] = []
        for entry in allowed:
            try:
                self._allow(entry.strip())
            except ValueError as problem:
                raise Invalid(
                    f'--allow-egress "{entry}" is not a host, host:port or CIDR block: {problem}',
                    code="invalid_egress",
                ) from None

    def check_url(self, url: str) -> Target:
        """Raises EgressDenied. A host name is checked later, when it has been resolved."""
        try:
            target, _ = split_url(url)
        except ValueError as problem:
            raise EgressDenied(f"the URL cannot be called: {problem}") from None
        if _address(target.host) is not None:
            self.check_address(target.host, target)
        elif self.fixed_addresses(target) == []:
            raise _denied(target, "is this machine")
        return target

    def check_address(self, address: str, target: Target) -> None:
        """Raises EgressDenied unless a call to `target` may connect to `address`."""
        parsed = _address(address)
        if parsed is None:
            raise EgressDenied(f"{target.host} resolves to something that is not an IP address")
        kind = special_use(parsed)
        if kind and not self._allows(parsed, target):
            verb = "is" if address == target.host else "resolves to"
            raise _denied(target, f"{verb} a {kind} address")

    def fixed_addresses(self, target: Target) -> list[str] | None:
        """The allowed addresses of a `localhost` name, which is never looked up. Else None."""
        if target.host.removesuffix(".").rpartition(".")[2] != "localhost":
            return None
        return [address for address in _LOOPBACK if self._allows(ip_address(address), target)]

    def _allow(self, entry: str) -> None:
        if "://" in entry:
            raise ValueError("leave out the scheme and the path")
        if "/" in entry or _address(entry) is not None:
            self._networks.append((ip_network(entry, strict=False), None))
            return
        host, port = split_authority(entry)
        if _address(host) is None:
            self._names.add((host.removesuffix("."), port))
        else:
            self._networks.append((ip_network(host), port))

    def _allows(self, address: Address, target: Target) -> bool:
        name, ports = target.host.removesuffix("."), (None, target.port)
        return any((name, port) in self._names for port in ports) or any(
            address in network and port in ports for network, port in self._networks
        )


def _address(text: str) -> Address | None:
    try:
        return ip_address(text)
    except ValueError:
        return None


def _denied(target: Target, problem: str) -> EgressDenied:
    return EgressDenied(
        f"{target.host} {problem}, and calls go to public addresses only; "
        f"an operator can admit it with --allow-egress {target.authority}"
    )

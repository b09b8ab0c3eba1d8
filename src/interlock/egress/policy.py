"""Where outside calls may go: public addresses, and whatever the operator has allowed."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from interlock.egress.messages import NotSent
from interlock.egress.urls import Target, split_authority, split_url
from interlock.errors import Invalid

Address = IPv4Address | IPv6Address

_LOOPBACK = ("127.0.0.1", "::1")
_GLOBAL_UNICAST = ip_network("2000::/3")
_SPECIAL = [
    (ip_network(block), kind)
    for kind, blocks in {
        "loopback": "127.0.0.0/8 ::1/128",
        "private": "10.0.0.0/8 100.64.0.0/10 172.16.0.0/12 192.168.0.0/16 fc00::/7",
        "link-local": "169.254.0.0/16 fe80::/10",
        "multicast": "224.0.0.0/4 ff00::/8",
        "documentation": "192.0.2.0/24 198.51.100.0/24 203.0.113.0/24 2001:db8::/32 3fff::/20",
        "translated IPv4": "::ffff:0:0/96 64:ff9b::/96 64:ff9b:1::/48 2002::/16",
        "reserved": "0.0.0.0/8 192.0.0.0/24 192.88.99.0/24 198.18.0.0/15 240.0.0.0/4 2001::/23",
    }.items()
    for block in blocks.split()
]


class EgressDenied(NotSent):
    """The message may name the host and port, and nothing else of the URL."""

    code = "egress_denied"


def target_of(url: str) -> Target:
    try:
        return split_url(url)[0]
    except ValueError as problem:
        raise EgressDenied(f"the URL cannot be called: {problem}") from None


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
        target = target_of(url)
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
        kind = _special_use(parsed)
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


def _special_use(address: Address) -> str | None:
    """The kind of address this is, such as "private", or None if it is public.

    Python's `is_global` would pass multicast and NAT64.
    """
    for network, kind in _SPECIAL:
        if address in network:
            return kind
    return "reserved" if address.version == 6 and address not in _GLOBAL_UNICAST else None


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

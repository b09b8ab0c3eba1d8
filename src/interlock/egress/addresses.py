"""Which IP addresses are public. Python's `is_global` would pass multicast and NAT64."""

from ipaddress import IPv4Address, IPv6Address, ip_network

Address = IPv4Address | IPv6Address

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


def special_use(address: Address) -> str | None:
    """The kind of address this is, such as "private", or None if it is public."""
    for network, kind in _SPECIAL:
        if address in network:
            return kind
    return "reserved" if address.version == 6 and address not in _GLOBAL_UNICAST else None

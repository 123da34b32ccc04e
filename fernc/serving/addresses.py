"""Chooses the one address of this machine that a phone is most likely to reach."""

import re
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import ifaddr

from fernc.base.errors import FerncError

Address = IPv4Address | IPv6Address

# Homes and hotspots use the first most often, and containers the last.
_LOCAL_NETWORKS = [ip_network(each) for each in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
_WIRELESS = re.compile(r"^wl|^en0$|wi-?fi|wireless", re.IGNORECASE)
_VIRTUAL = re.compile(
    r"^(br-|bridge|cni|docker|lx[cd]|podman|ppp|tailscale|tap|u?tun|vboxnet|veth|virbr|vmnet|wg|zt)"
    r"|virtual|vpn|wireguard",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Interface:
    name: str
    address: IPv4Address

    def __str__(self) -> str:
        return f"{self.address} ({self.name})"


def interfaces() -> list[Interface]:
    """The IPv4 interfaces that another device might reach."""
    found = [
        Interface(adapter.nice_name, IPv4Address(each.ip))
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if each.is_IPv4
    ]
    return [each for each in found if not (each.address.is_loopback or each.address.is_link_local)]


def choose_address(host: str | None) -> Address:
    """A public address, a VPN's or a container bridge's is used only if `host` names it."""
    if host is not None:
        return _parse(host)
    found = interfaces()
    ranked = [
        (not _WIRELESS.search(each.name), rank, each.address)
        for each in found
        for rank, network in enumerate(_LOCAL_NETWORKS)
        if each.address in network and not _VIRTUAL.search(each.name)
    ]
    if not ranked:
        others = f", or pass --host with one of {', '.join(map(str, found))}" if found else ""
        raise FerncError(
            "this machine has no address on a local network",
            f"join the same Wi-Fi as the phone{others}",
        )
    return min(ranked)[-1]


def _parse(host: str) -> Address:
    try:
        address = ip_address("127.0.0.1" if host == "localhost" else host)
    except ValueError:
        address = None
    if address is None or address.is_unspecified or address.is_multicast or "%" in host:
        raise FerncError(
            f"--host: found {host!r}, expected one IP address of this machine",
            "the phone is sent to that address; leave --host out to have one chosen",
        )
    return address

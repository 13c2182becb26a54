"""This module finds this computer's addresses on the home network, without sending anything."""

import re
import socket
from ipaddress import IPv4Address, IPv4Network

import psutil

from makao_sim.common.errors import InputError

# These are RFC 1918's, in the order in which home routers favour them. `is_private` takes in more.
_PRIVATE = [IPv4Network(each) for each in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
# Containers, virtual machines and VPNs name their interfaces so, on Linux, macOS and Windows.
_VIRTUAL = re.compile(
    r"br-|bridge\d{3}|cali|cni|docker|flannel|incus|lx[cd]|podman|veth|virbr|vbox|vmnet|vmware|"
    r"virtualbox|ipsec|nordlynx|ppp|tailscale|tap|u?tun|wg|wireguard|zerotier|zt|.*vpn",
    re.IGNORECASE,
)


def home_hosts() -> list[str]:
    """List this computer's private IPv4 addresses, first those that a phone most likely reaches."""
    down = {name for name, state in psutil.net_if_stats().items() if not state.isup}
    ranked = sorted(
        (bool(each.ptp or _VIRTUAL.match(name)), rank, each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        for rank, network in enumerate(_PRIVATE)
        if name not in down
        and each.family == socket.AF_INET
        and IPv4Address(each.address) in network
    )
    if not ranked:
        raise InputError(
            "This computer is not on a home network: it has no private IPv4 address, such as "
            "192.168.1.20. Connect it to your Wi-Fi or router, or leave out --lan."
        )
    return [*dict.fromkeys(host for *_, host in ranked)]

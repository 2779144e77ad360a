"""The server fetches addresses that others choose, so it must never reach its own network."""

import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx

from contrasta.desk.refusal import Refusal

Address = IPv4Address | IPv6Address

_IPV6_UNICAST = ip_network("2000::/3")
# Tunnels into IPv4 (6to4), and a range that older Pythons take for public.
_NOT_PUBLIC = (ip_network("2002::/16"), ip_network("192.0.0.0/24"))


def is_public(address: Address) -> bool:
    return (
        address.is_global
        and not address.is_multicast
        and (address.version == 4 or address in _IPV6_UNICAST)
        and not any(address in network for network in _NOT_PUBLIC)
    )


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def resolve(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


class PublicTransport(httpx.HTTPTransport):
    """Looks each host up once, and connects to the very address that passed the check."""

    def __init__(
        self,
        resolve: Callable[[str], Sequence[str]] = resolve,
        allows: Callable[[Address], bool] = is_public,
    ) -> None:
        # Connections are pooled by address, and one host's must not be reused for another's.
        super().__init__(limits=httpx.Limits(max_keepalive_connections=0))
        self._resolve = resolve
        self._allows = allows

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        host = request.url.raw_host.decode("ascii")
        try:
            addresses = [a for a in self._resolve(host) if self._allows(ip_address(a))]
        except OSError as error:
            raise httpx.ConnectError(f"{host} was not found") from error
        if not addresses:
            raise Refusal("refused_not_public", host=host)
        for address in addresses[:-1]:
            try:
                return super().handle_request(_pinned(request, host, address))
            except httpx.ConnectError:
                continue
        return super().handle_request(_pinned(request, host, addresses[-1]))


def public_client() -> httpx.Client:
    return httpx.Client(transport=PublicTransport())


def _pinned(request: httpx.Request, host: str, address: str) -> httpx.Request:
    """The same request, sent to `address`. The Host header and the certificate keep the name."""
    return httpx.Request(
        request.method,
        request.url.copy_with(host=address),
        headers=request.headers,
        stream=request.stream,
        extensions={**request.extensions, "sni_hostname": host},
    )

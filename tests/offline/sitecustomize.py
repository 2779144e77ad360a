"""No test, nor any Python that a test starts, can look up another machine's name."""

import socket
from ipaddress import ip_address

_look_up = socket.getaddrinfo


def _only_this_machine(host, *arguments, **options):
    name = host.decode() if isinstance(host, bytes) else host
    if name not in (None, "", "localhost", socket.gethostname()):
        try:
            ip_address(name)
        except ValueError:
            raise socket.gaierror(socket.EAI_NONAME, f"tests may not look up {name}") from None
    return _look_up(host, *arguments, **options)


socket.getaddrinfo = _only_this_machine

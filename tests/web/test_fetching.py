"""The fetch guard. Names are resolved by the tests, and only their own servers are reached."""

import ssl
import subprocess
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from ipaddress import ip_address

import httpx
import pytest

from contrasta import ContrastaError
from contrasta.desk.fetching import PublicTransport, is_public
from contrasta.desk.service import Desk
from contrasta.readers import fetch as fetching
from contrasta.readers.fetch import fetch


@pytest.fixture
def hosts():
    """The Host header of each request that the server got."""
    return []


@pytest.fixture
def port(serve, hosts):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            hosts.append(self.headers["Host"].partition(":")[0])
            target = self.path.partition("/to/")[2]
            self.send_response(302 if target else 200)
            self.send_header("Location", f"http://{target}:{self.server.server_port}/")
            self.end_headers()
            time.sleep(1 if self.path == "/slow" else 0)
            self.wfile.write(b"hola" * 100)

        def log_message(self, *arguments):
            pass

    return httpx.URL(serve(Handler)).port


def client_of(resolve, **options):
    return httpx.Client(transport=PublicTransport(resolve, **options))


def lenient(resolve=lambda host: ["127.0.0.1"]):
    """A client for which the test's own server counts as public, and nothing else."""
    return client_of(resolve, allows=lambda address: str(address) == "127.0.0.1")


def test_which_addresses_are_public():
    private = """0.0.0.0 127.0.0.1 127.9.9.9 10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1
        192.0.0.8 224.0.0.1 255.255.255.255 :: ::1 ::ffff:127.0.0.1 ::127.0.0.1 fe80::1 fc00::1
        fec0::1 ff0e::1 64:ff9b::7f00:1 2002:7f00:1:: 2001::1"""
    assert [address for address in private.split() if is_public(ip_address(address))] == []
    assert is_public(ip_address("93.184.0.1"))
    assert is_public(ip_address("2a00:1::1"))


def test_a_name_for_a_private_address_is_never_connected_to(port, hosts):
    with pytest.raises(ContrastaError, match="not a public address"):
        fetch(f"http://faro.example:{port}/", client=client_of(lambda host: ["127.0.0.1"]))
    assert hosts == []


def test_each_redirect_is_checked(port, hosts):
    client = lenient(lambda host: ["127.0.0.2" if host == "inner.example" else "127.0.0.1"])
    followed = fetch(f"http://faro.example:{port}/to/other.example", client=client)
    assert followed.url == f"http://other.example:{port}/"
    with pytest.raises(ContrastaError, match=r"inner\.example is not a public address"):
        fetch(f"http://faro.example:{port}/to/inner.example", client=client)
    assert hosts == ["faro.example", "other.example", "faro.example"]


def test_it_connects_to_the_address_that_it_checked(port, hosts):
    answers = iter([["127.0.0.2", "127.0.0.1"], ["127.0.0.2"]])
    client = lenient(lambda host: next(answers))
    assert fetch(f"http://faro.example:{port}/", client=client).content.startswith(b"hola")
    assert (hosts, list(answers)) == (["faro.example"], [["127.0.0.2"]])


def test_https_checks_the_certificate_against_the_name(serve, hosts, tmp_path, monkeypatch):
    certificate = tmp_path / "faro.pem"
    command = """openssl req -x509 -noenc -newkey ec -pkeyopt ec_paramgen_curve:P-256
        -subj /CN=faro.example -addext subjectAltName=DNS:faro.example
        -keyout faro.key -out faro.pem"""
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, tmp_path / "faro.key")
    tls.sni_callback = lambda connection, name, context: hosts.append(name)

    class Handler(BaseHTTPRequestHandler):
        def handle(self):
            with suppress(OSError), tls.wrap_socket(self.request.dup(), server_side=True) as secure:
                secure.recv(4096)
                secure.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nhola")

    port = httpx.URL(serve(Handler)).port
    with pytest.raises(ContrastaError, match="the server's certificate"):
        fetch(f"https://faro.example:{port}/", client=lenient())
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert fetch(f"https://faro.example:{port}/", client=lenient()).content == b"hola"
    with pytest.raises(ContrastaError, match="not valid for that name"):
        fetch(f"https://other.example:{port}/", client=lenient())
    assert hosts == ["faro.example", "faro.example", "other.example"]


def test_size_and_time_are_capped(port, monkeypatch):
    with pytest.raises(ContrastaError, match="timed out"):
        fetch(f"http://faro.example:{port}/slow", client=lenient(), timeout=0.2)
    monkeypatch.setattr(fetching, "MAX_DOCUMENT_SIZE", 100)
    with pytest.raises(ContrastaError, match="over the limit"):
        fetch(f"http://faro.example:{port}/", client=lenient())


def test_by_default_no_route_fetches_from_the_servers_own_machine(
    start, tmp_path, model, port, hosts, eventually, catalogue
):
    url = f"http://127.0.0.1:{port}/"
    catalogue({"Data Commons": f"{url}data", "La Lupa": f"{url}rss"})
    client = start(Desk(tmp_path / "desk.db", model))
    for route in ("/api/check", "/api/items", "/api/feeds", "/api/facts/sources"):
        assert "not a public address" in client.post(route, json={"url": url}).json()["error"]
    client.post("/api/facts/sync")
    errors = eventually(lambda: client.get("/api/jobs/1").json()["errors"])
    assert ["not a public address" in error for error in errors] == [True, True]
    assert hosts == []

import gzip
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler

import httpx
import pytest

from contrasta import read

PAGE = "<body><h1>Sube el azúcar</h1><p>El kilo costará dos euros desde mañana.</p></body>"


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        with suppress(ConnectionError):
            getattr(self, self.path.strip("/"))()

    def answer(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def page(self):
        body = gzip.compress(PAGE.encode("iso-8859-1"))
        self.answer(
            200, body, Content_Type="text/html; charset=ISO-8859-1", Content_Encoding="gzip"
        )

    def table(self):
        self.answer(200, b"texto\nUno\nDos\n", Content_Type="text/csv")

    def moved(self):
        self.answer(302, Location="/page")

    def circle(self):
        self.answer(302, Location="/circle")

    def gone(self):
        self.answer(404)

    def silent(self):
        time.sleep(1)

    def dripping(self):
        for byte in b"HTTP/1.0 200 OK\r\nServer: slow":
            self.wfile.write(bytes([byte]))
            time.sleep(0.05)

    def endless(self):
        self.answer(200)
        while True:
            self.wfile.write(b"a" * (1 << 20))

    def log_message(self, *arguments):
        pass


def test_a_url_gives_its_page_after_redirects(serve):
    site = serve(Site)
    [article] = read(f"{site}/moved")
    assert article.content == "Sube el azúcar\nEl kilo costará dos euros desde mañana."
    assert (article.id, article.url) == (f"{site}/moved", f"{site}/page")
    assert article.domain == "127.0.0.1"


def test_a_url_may_give_a_table(serve):
    assert [article.text for article in read(f"{serve(Site)}/table")] == ["Uno", "Dos"]


@pytest.mark.parametrize(
    ("path", "timeout", "cause"),
    [
        ("gone", 20, "404 Not Found"),
        ("circle", 20, "redirects more than"),
        ("endless", 20, "limit of 50 MB"),
        ("silent", 0.3, "timed out after 0.3 seconds"),
        ("dripping", 0.3, "timed out after 0.3 seconds"),
    ],
)
def test_a_url_that_fails_names_the_cause(serve, path, timeout, cause):
    url = f"{serve(Site)}/{path}"
    [failure] = read(url, timeout=timeout)
    assert failure.error.startswith(url) and cause in failure.error


def test_every_request_goes_through_the_callers_client():
    seen = []

    def refuse_the_second(request):
        seen.append(request.url.path)
        if len(seen) > 1:
            raise httpx.ConnectError("not allowed")
        return httpx.Response(302, headers={"Location": "/private"})

    client = httpx.Client(transport=httpx.MockTransport(refuse_the_second))
    [failure] = read("https://elfaro.example/start", client=client)
    assert seen == ["/start", "/private"]
    assert "could not connect (not allowed)" in failure.error

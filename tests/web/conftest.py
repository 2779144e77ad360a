import re
import shutil
import socket
import threading
import time
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler

import httpx
import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from contrasta.desk import background
from contrasta.desk.fetching import PublicTransport
from contrasta.desk.service import Desk
from contrasta.document import FactCheck, Part, PartLabel, Question, Ruling, Span
from contrasta.phases import Model
from contrasta.veracity.scale import verdict_of
from contrasta.web.app import create_app


def _mark(document):
    """The headline is a part and the rest another. Two words with capitals are a WHO."""
    cut = len(document.article.headline)
    parts = [Part(0, cut, PartLabel.HEADLINE)] if cut else []
    parts.append(Part(cut + bool(cut), len(document.text), PartLabel.BODY))
    found = re.finditer(r"(?P<WHO>[A-Z]\w+ [A-Z]\w+)|(?P<WHAT>pérdida de memoria)", document.text)
    spans = (Span(*match.span(), Question(match.lastgroup)) for match in found)
    return replace(document, parts=tuple(parts), spans=tuple(spans))


def _judge(documents):
    texts = (document.text for document in documents)
    return [verdict_of(0.95 if "milagro" in t else 0.1 if "según" in t else 0.5) for t in texts]


@pytest.fixture
def model():
    return Model("es", _judge, extractor=lambda documents: list(map(_mark, documents)))


@pytest.fixture
def hoax():
    return FactCheck(
        "El agua del grifo de Valdecierzo provoca pérdida de memoria",
        "https://lupa.example/agua",
        "La Lupa",
        "Bulo",
        Ruling.FALSE,
    )


@pytest.fixture
def story():
    return {
        "headline": "Alerta 🚨 en el pueblo",
        "text": "El agua del grifo de Valdecierzo provoca pérdida de memoria. "
        "Lo contó ayer Ana Ruiz en la plaza mayor.\nLos vecinos esperan una respuesta.",
    }


def _resolve(host):
    if host != "faro.example":
        raise OSError("no such host")
    return ["127.0.0.1"]


@pytest.fixture
def desk(tmp_path, model):
    """A desk for which the one host in the world is faro.example, on loopback."""
    return Desk(
        tmp_path / "desk.db",
        model,
        new_client=lambda: httpx.Client(transport=PublicTransport(_resolve, lambda _: True)),
    )


@pytest.fixture
def site(serve):
    """The pages of faro.example, by path. Its address is at `.url`."""

    class Site(dict):
        url = ""

    pages = Site()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path in pages else 404)
            self.end_headers()
            self.wfile.write(pages.get(self.path, "").encode())

        def log_message(self, *arguments):
            pass

    pages.url = serve(Handler).replace("127.0.0.1", "faro.example")
    return pages


@contextmanager
def _running(app):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with httpx.Client(
                base_url=f"http://127.0.0.1:{listener.getsockname()[1]}",
                headers={"Accept-Language": "en"},
                timeout=30,
                verify=False,
                trust_env=False,
            ) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def start(monkeypatch):
    """Serve a desk on loopback, and give a client of it."""
    monkeypatch.setattr(background, "_IDLE_SECONDS", 0.05)
    with ExitStack() as stack:
        yield lambda desk, access=None: stack.enter_context(_running(create_app(desk, access)))


@pytest.fixture
def client(start, desk):
    return start(desk)


@pytest.fixture
def add(client):
    return lambda **fields: client.post("/api/items", json=fields).raise_for_status().json()


@pytest.fixture
def edit(client):
    """Send an edit made on `item`, a dict that is brought up to date if the edit is accepted."""

    def send(item, method, path, **body):
        url = f"/api/items/{item['id']}{path}?revision={item['revision']}"
        response = client.request(method, url, json=body or None)
        if response.status_code == 200:
            item.update(response.json())
        return response

    return send


@pytest.fixture
def eventually():
    def wait(condition):
        deadline = time.monotonic() + 60
        while not (value := condition()):
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.02)
        return value

    return wait


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser):
    """Open a page, on which a script error or a breach of the policy fails the test."""
    pages, faults = [], []

    def open_page(client, path="/", **options):
        page = browser.new_page(base_url=str(client.base_url), **{"locale": "en"} | options)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.goto(path)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []

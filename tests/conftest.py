import os
import runpy
import threading
from http.server import ThreadingHTTPServer
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _private_home(tmp_path_factory):
    """No test reads the developer's own fact-check store, or reaches a model hub."""
    home = tmp_path_factory.mktemp("home")
    os.environ["XDG_DATA_HOME"] = str(home / "data")
    os.environ["XDG_CACHE_HOME"] = str(home / "cache")
    os.environ["HF_HUB_OFFLINE"] = "1"


@pytest.fixture(scope="session", autouse=True)
def _offline():
    """No test reaches a publisher: names are not looked up, here or by a proxy."""
    folder = Path(__file__).with_name("offline")
    runpy.run_path(str(folder / "sitecustomize.py"))
    paths = (str(folder), os.environ.get("PYTHONPATH"))
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    os.environ["no_proxy"] = os.environ["NO_PROXY"] = "*"


@pytest.fixture(autouse=True)
def catalogue(tmp_path_factory, monkeypatch):
    """No test has the real sources, or their pauses. Call it with a test's own, by name."""

    def replace(addresses):
        path = tmp_path_factory.getbasetemp() / "catalogue.toml"
        path.write_text("".join(f'["{name}"]\nurl = "{url}"\n' for name, url in addresses.items()))
        monkeypatch.setattr("contrasta.evidence.sources.CATALOGUE", path)

    replace({})
    monkeypatch.setattr("contrasta.readers.polite.DELAY_SECONDS", 0)
    return replace


@pytest.fixture(scope="session")
def checker(_private_home):
    from contrasta import Checker

    return Checker()


@pytest.fixture
def serve():
    """Start a loopback server for a request handler class, and give its URL."""
    servers = []

    def start(handler, tls=None):
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        servers.append(server)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()

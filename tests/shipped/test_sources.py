import hashlib
from dataclasses import replace
from http.server import BaseHTTPRequestHandler

import pytest

from contrasta.errors import InputError
from contrasta.lab.shipped.sources import Corpus, gather

CONTENT = b"text,label\nUn texto inventado.,true\n"
CORPUS = Corpus("demo/a.csv", hashlib.sha256(CONTENT).hexdigest(), "ana/demo/abc/a.csv", "", "", "")


@pytest.fixture
def requests():
    return []


@pytest.fixture
def host(serve, requests):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(CONTENT)

    return serve(Handler)


def test_a_corpus_is_downloaded_once_from_its_pinned_commit(tmp_path, host, requests):
    assert gather(tmp_path, [CORPUS], host) == gather(tmp_path, [CORPUS], host) == [CORPUS]
    assert (tmp_path / "demo/a.csv").read_bytes() == CONTENT
    assert requests == ["/ana/demo/abc/a.csv"]


def test_a_download_with_another_checksum_is_not_kept(tmp_path, host):
    with pytest.raises(InputError, match="checksum differs"):
        gather(tmp_path, [replace(CORPUS, checksum="0" * 64)], host)
    assert not list(tmp_path.iterdir())


def test_a_changed_local_copy_is_refused(tmp_path, host):
    gather(tmp_path, [CORPUS], host)
    (tmp_path / "demo/a.csv").write_text("changed")
    with pytest.raises(InputError, match="checksum differs"):
        gather(tmp_path, [CORPUS], host)


def test_a_corpus_with_no_download_is_left_out(tmp_path, host, requests):
    assert gather(tmp_path, [replace(CORPUS, origin="")], host) == requests == []

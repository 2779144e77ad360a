import json
import logging
import socket
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlsplit

import pytest

from contrasta import Checker
from contrasta.document import Article, Document, Question, Span
from contrasta.errors import ContrastaError
from contrasta.evidence import google, open_matcher
from contrasta.evidence.phase import Evidence
from contrasta.writers import render

KEY = "not-a-real-key"
TEXT = "Marta Quiroga cerrará el puerto de Villaseca"
SPANS = (Span(0, 13, Question.WHO), Span(22, 44, Question.WHAT))
DOCUMENT = Document(Article(TEXT), TEXT, spans=SPANS)
BAD_KEY = {"error": {"message": f"API key not valid: {KEY}", "status": "INVALID_ARGUMENT"}}


def claims(*ratings):
    reviews = [
        {"url": f"https://l.example/{r}", "textualRating": r, "languageCode": "en"} for r in ratings
    ]
    return {"claims": [{"text": TEXT, "claimReview": reviews}, {"claimant": "Nadie"}]}


@pytest.fixture
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(google.time, "sleep", waits.append)
    return waits


@pytest.fixture
def service(serve, waits):
    """A client for a server that answers with `respond(parameters)`, and the requests it gets."""

    def start(respond):
        requests = []

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                parameters = dict(parse_qsl(urlsplit(self.path).query))
                requests.append(parameters | {"header": self.headers["X-Goog-Api-Key"]})
                status, body = respond(parameters)
                self.send_response(status)
                if status == 429:
                    self.send_header("Retry-After", "7")
                self.end_headers()
                self.wfile.write(json.dumps(body).encode())

            def log_message(self, *_):
                pass

        return google.GoogleSearch(KEY, serve(Handler)), requests

    return start


@pytest.mark.parametrize(
    ("answer", "joined"), [(claims("Falso"), False), ({}, True), (claims("Falso", "Cierto"), True)]
)
def test_spans_are_joined_only_where_results_are_missing_or_conflict(service, answer, joined):
    client, requests = service(lambda _: (200, answer))
    client.search_document(DOCUMENT)
    queries = [request["query"] for request in requests]
    assert sorted(queries[:2]) == ["Marta Quiroga", "el puerto de Villaseca"]
    assert queries[2:] == ["Marta Quiroga el puerto de Villaseca"] * joined
    assert all(request["header"] == KEY and "languageCode" not in request for request in requests)


def test_a_later_page_reaches_the_verdict_and_not_the_store(service, checker, store):
    client, _ = service(
        lambda asked: (200, claims("Falso") if "pageToken" in asked else {"nextPageToken": "2"})
    )
    report = Checker(checker.model, matcher=Evidence(store, client)).check(TEXT)
    assert [match.fact_check.url for match in report.matches] == ["https://l.example/Falso"]
    assert (report.verdict.label, store.path.exists()) == ("likely_fake", False)
    assert report.matches[0].fact_check.publisher == "l.example"


def test_answers_are_cached_for_a_short_time(service, monkeypatch):
    client, requests = service(lambda _: (200, claims("Falso")))
    assert client.search_document(DOCUMENT) == client.search_document(DOCUMENT)
    assert len(requests) == 2
    later = google.time.monotonic() + 3600
    monkeypatch.setattr(google.time, "monotonic", lambda: later)
    client.search_document(DOCUMENT)
    assert len(requests) == 4


def test_it_backs_off_and_recovers(service, waits):
    answers = iter([(503, {}), (500, {}), (429, {}), (200, claims("Falso"))])
    client, _ = service(lambda _: next(answers))
    found, notice = client.search_document(Document(Article(TEXT), TEXT))
    assert (len(found), notice.code, waits) == (1, "notice_google", [1, 2, 7])


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ((400, BAD_KEY), "refused the key in GOOGLE_FACT_CHECK_API_KEY"),
        ((403, {}), "refused the key"),
        ((503, {}), "failed (HTTP 503)"),
        ((200, "a portal"), "failed (HTTP 200)"),
    ],
)
def test_a_failure_is_in_the_report_and_the_key_is_not(
    service, checker, store, caplog, answer, words
):
    caplog.set_level(logging.DEBUG)
    client, requests = service(lambda _: answer)
    check = Checker(checker.model, matcher=Evidence(store, client)).check
    report = render(check(TEXT), "json", "en")
    assert words in report
    assert KEY not in report + caplog.text
    sent = len(requests)
    assert words in render(check(f"Hoy, {TEXT} para siempre"), "json", "en")
    assert len(requests) == sent


def test_an_unreachable_service_is_a_notice():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        client = google.GoogleSearch(KEY, f"http://127.0.0.1:{closed.getsockname()[1]}")
        assert client.search_document(DOCUMENT)[1].values == {"cause": "ConnectError"}


@pytest.mark.parametrize("key", ["", "dos\nlíneas"])
def test_asking_for_google_needs_a_key(monkeypatch, store, key):
    monkeypatch.setenv(google.KEY_VARIABLE, key)
    with pytest.raises(ContrastaError, match=google.KEY_VARIABLE):
        open_matcher(store.path, google=True)

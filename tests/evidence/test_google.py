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
from contrasta.evidence.phase import Matcher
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
    monkeypatch.setattr(google, "REQUESTS_A_SECOND", float("inf"))
    return waits


@pytest.fixture
def service(serve, waits):
    """A client for a server that answers with `respond(parameters)`, and the requests it gets."""

    def start(respond, headers=(), **options):
        requests = []

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                parameters = dict(parse_qsl(urlsplit(self.path).query))
                requests.append(parameters | {"header": self.headers["X-Goog-Api-Key"]})
                status, body = respond(parameters)
                self.send_response(status)
                if status == 429:
                    self.send_header("Retry-After", "7")
                for header in dict(headers).items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(json.dumps(body).encode())

            def log_message(self, *_):
                pass

        return google.GoogleSearch(KEY, serve(Handler), **options), requests

    return start


@pytest.mark.parametrize(
    ("answer", "joined"), [(claims("Falso"), False), ({}, True), (claims("Falso", "Cierto"), True)]
)
def test_spans_are_joined_only_where_results_are_missing_or_conflict(service, answer, joined):
    client, requests = service(lambda _: (200, answer), by_span=True)
    client.search_document(DOCUMENT)
    queries = [request["query"] for request in requests]
    assert sorted(queries[:2]) == ["Marta Quiroga", "el puerto de Villaseca"]
    assert queries[2:] == ["Marta Quiroga el puerto de Villaseca"] * joined
    assert all(request["header"] == KEY and "languageCode" not in request for request in requests)


def test_a_later_page_reaches_the_verdict_and_not_the_store(service, checker, store):
    client, _ = service(
        lambda asked: (200, claims("Falso") if "pageToken" in asked else {"nextPageToken": "2"})
    )
    report = Checker(checker.model, matcher=Matcher(store, client)).check(TEXT)
    assert [match.fact_check.url for match in report.matches] == ["https://l.example/Falso"]
    assert (report.verdict.label, store.path.exists()) == ("likely_fake", False)
    assert report.matches[0].fact_check.publisher == "l.example"


def test_a_long_article_takes_ten_requests_of_whole_claims_at_a_limited_rate(
    service, waits, monkeypatch
):
    monkeypatch.setattr(google, "REQUESTS_A_SECOND", 0.01)
    client, requests = service(lambda _: (200, {"nextPageToken": "2"}))
    sentences = [f"El puerto cerrará durante {number} días." for number in range(30)]
    text = f"Hola. {' '.join(sentences)} {TEXT}. https://faro.example/privado"
    spans = (Span(text.index("cerrará el"), text.index(" de Villaseca"), Question.WHAT),)
    _, notice = client.search_document(Document(Article(text), text, spans=spans))
    assert {request["query"] for request in requests} == {f"{TEXT}.", *sentences[:9]}
    assert (len(requests), notice.code) == (10, "notice_google_partly")
    assert sorted(round(wait / 100) for wait in waits) == list(range(1, 10))


@pytest.mark.parametrize(
    ("headers", "sent"),
    [
        ({"Cache-Control": "private, max-age=300"}, [1, 1, 2]),
        ({"Cache-Control": "max-age=300", "Age": "250"}, [1, 2, 3]),
        ({"Cache-Control": "max-age=300, no-store"}, [1, 2, 3]),
        ({"Expires": "Fri, 01 Jan 2100 00:00:00 GMT"}, [1, 1, 1]),
        ({}, [1, 2, 3]),
    ],
)
def test_answers_are_kept_no_longer_than_their_headers_allow(service, monkeypatch, headers, sent):
    client, requests = service(lambda _: (200, claims("Falso")), headers)
    start, counts = google.time.monotonic(), []
    for seconds in (0, 100, 400):
        monkeypatch.setattr(google.time, "monotonic", lambda now=start + seconds: now)
        assert client.search_document(DOCUMENT)[0]
        counts.append(len(requests))
    assert counts == sent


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
    check = Checker(checker.model, matcher=Matcher(store, client)).check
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


def test_a_fork_does_not_share_its_parents_connection(serve, waits, monkeypatch):
    ports = []

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            ports.append(self.client_address[1])
            self.send_response(200)
            self.send_header("Content-Length", "2")
            self.end_headers()
            self.wfile.write(b"{}")

    search = google.GoogleSearch(KEY, serve(Handler), most_queries=1)
    search.search_document(DOCUMENT)
    search.search_document(DOCUMENT)
    monkeypatch.setattr(google.os, "getpid", lambda: -1)
    search.search_document(DOCUMENT)
    assert ports[0] == ports[1] != ports[2]

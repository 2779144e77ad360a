import gzip
import json
import os
from http.server import BaseHTTPRequestHandler

import httpx
import pytest

from contrasta.evidence import data_commons
from contrasta.readers.polite import Visitor

CLAIMS = ["El ajo crudo cura el sarampión", "Cierran el puerto de Villaseca", "El ajo sube un 20%"]


def lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def review(claim, url="https://lupa.example/a"):
    return {"item": [{"@type": "ClaimReview", "claimReviewed": claim, "url": url}]}


FEED = json.dumps(
    {
        "@type": "DataFeed",
        "dataFeedElement": [
            review("El agua con limón cura el sarampión en los niños"),
            review("The mayor of the town has closed all of the schools"),
            review("O prefeito não fechou todas as escolas da cidade"),
            review("Los vecinos no tienen agua", url=None),
            {"item": None, "padding": "x" * 2**20},
            "not a review",
        ],
    }
).encode()


def feed_server(body, status=200, **headers):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status)
            for name, value in ({"Content_Length": len(body)} | headers).items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    return Handler


@pytest.fixture
def filled(add):
    return [add(claim) for claim in CLAIMS]


def test_import_goes_past_a_bad_row_and_a_bad_file(facts, store, tmp_path):
    good = lines(tmp_path / "a.jsonl", [{"claim": CLAIMS[0], "url": "u"}, {"claim": "Sin enlace"}])
    status, output, messages = facts("import", tmp_path / "missing.csv", good)
    assert (status, output, len(store)) == (1, "", 1)
    assert "missing.csv: no such file" in messages
    assert "a.jsonl, line 2: its url is empty" in messages
    assert "1 added, 0 updated, 0 unchanged, 1 skipped" in messages


def test_import_says_how_many_rows_could_be_a_hoax_or_its_denial(facts, tmp_path):
    rows = [{"claim": claim, "url": "u", "rating": "Falso"} for claim in CLAIMS]
    assert "denial" not in facts("import", lines(tmp_path / "a.jsonl", rows))[2]
    rows.append({"claim": "Es falso que el puerto vaya a cerrar", "url": "u", "rating": "Falso"})
    assert "a hoax or its denial: 1." in facts("import", lines(tmp_path / "a.jsonl", rows))[2]


def test_a_feed_cut_short_imports_nothing(facts, store, tmp_path):
    (tmp_path / "a.json").write_bytes(FEED[:-9])
    assert (facts("import", tmp_path / "a.json")[0], len(store)) == (1, 0)


def test_search_writes_one_line_per_query_best_first(facts, filled, tmp_path):
    texts = ["el ajo cura el sarampion", "zzz", "", 'puerto" OR ajo* NEAR(a b) -- \'; claim:^"']
    queries = lines(tmp_path / "q.jsonl", [{"id": 1, "text": text} for text in texts])
    _, output, _ = facts("search", "--queries", queries, "--format", "jsonl", "--top", 2)
    results = [json.loads(line)["results"] for line in output.splitlines()]
    assert [result["claim"] for result in results[0]] == [CLAIMS[0], CLAIMS[2]]
    assert 1 >= results[0][0]["score"] > results[0][1]["score"] > 0
    assert results[0][0]["rating"] == "Falso"
    assert all(result["score"] < 0.01 for result in results[1])
    assert [len(found) for found in results[2:]] == [0, 2]


def test_search_of_an_empty_store_says_how_to_fill_it(facts, store):
    status, output, messages = facts("search", "ajo", "--format", "jsonl")
    assert (status, json.loads(output), store.path.exists()) == (0, {"results": []}, False)
    assert "contrasta facts sync" in messages


def test_arguments_from_a_terminal_in_another_encoding_are_read(facts, add, store):
    add(claim := "El ajo crudo cura el sarampión")
    url, typed = next(iter(store)).url, os.fsdecode(claim.encode("cp1252"))
    assert facts("remove", url + typed)[0] == facts("unfollow", typed)[0] == 1
    assert (facts("remove", url, "--claim", typed)[0], len(store)) == (0, 0)


def test_a_claim_cannot_drive_the_terminal(facts, add):
    add("El ajo \x1b[2Jcura")
    assert "El ajo \ufffd[2Jcura\n  False · La Lupa · 2024-03-05" in facts("list")[1]


def test_list_pages_and_filters(facts, add):
    for claim in CLAIMS:
        add(claim)
    add("El pan sube", "Verdadero")

    def claims(*options):
        output = facts("list", "--format", "jsonl", *options)[1]
        return [json.loads(line)["claim"] for line in output.splitlines()]

    assert claims("--veracity", "false", "--limit", 2, "--page", 2) == CLAIMS[2:]
    assert claims("--publisher", "LUPA", "--since", "2024-03-05", "--limit", 1) == CLAIMS[:1]
    assert claims("--until", "2024-03-04") == []
    stats = json.loads(facts("stats", "--veracity", "true", "--format", "json")[1])
    assert (stats["fact_checks"], stats["veracity"]) == (1, {"true": 1})


def test_remove_and_stats(facts, filled):
    assert facts("remove", filled[0].url)[0] == 0
    assert facts("remove", filled[0].url)[0] == 1
    stats = json.loads(facts("stats", "--format", "json")[1])
    assert (stats["fact_checks"], stats["publishers"]) == (2, {"La Lupa": 2})


@pytest.mark.parametrize(
    "handler", [feed_server(FEED), feed_server(gzip.compress(FEED), Content_Encoding="gzip")]
)
def test_sync_keeps_the_spanish_claims_and_counts_the_rest(facts, store, serve, handler):
    status, _, messages = facts("sync", "--url", serve(handler))
    assert (status, [check.claim[:17] for check in store]) == (0, ["El agua con limón"])
    assert "2 in other languages and 3 malformed" in messages
    assert "CC BY" in messages


def test_sync_reads_a_file_and_reports_progress(store, tmp_path):
    (tmp_path / "data.json").write_bytes(FEED)
    calls = []
    path, visitor = str(tmp_path / "data.json"), Visitor(httpx.Client())
    data_commons.read(store, path, visitor, progress=lambda *call: calls.append(call))
    assert (len(store), calls[-1]) == (1, (len(FEED), len(FEED)))
    assert len(calls) > 1


@pytest.mark.parametrize(
    ("handler", "cause"),
    [
        (feed_server(FEED[:-9], Content_Length=len(FEED)), "could not be downloaded"),
        (feed_server(FEED[:-9]), "cut short"),
        (feed_server(FEED[:300]), "cut short"),
        (feed_server(b"busy", 503), "503"),
    ],
)
def test_a_failed_sync_adds_nothing(facts, store, serve, handler, cause):
    status, _, messages = facts("sync", "--url", serve(handler))
    assert (status, len(store)) == (1, 0)
    assert cause in messages

import json
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace

import jsonschema
import pytest

from contrasta import Article
from contrasta.desk.service import Desk
from contrasta.web import guard
from contrasta.writers.json import to_dict


def test_check_gives_the_report_and_stores_nothing(client, desk, story, hoax):
    desk.store.add([hoax])
    report = client.post("/api/check", json={**story, "id": 7}).json()
    assert report == to_dict(desk.checker.check(Article(**story, id="7")), "en")
    assert report["matches"][0]["relation"] == "repeats"
    jsonschema.validate(report, client.get("/api/schema").json())
    assert client.get("/api/items?status=all").json()["total"] == 0
    with desk.database.reading():  # SQLite's side files go when its last connection closes.
        assert all(b"plaza mayor" not in f.read_bytes() for f in desk.store.path.parent.iterdir())


@pytest.mark.parametrize("headers", [{}, {"Content-Type": "application/x-www-form-urlencoded"}])
def test_check_takes_json_as_plain_curl_sends_it(client, story, headers):
    body = json.dumps({**story, "headline": None})
    assert client.post("/api/check", content=body, headers=headers).json()["text"] == story["text"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("", "body"),
        ("{", "JSON"),
        ("[]", "body"),
        ("{}", "nothing to check"),
        ('{"text": " "}', "nothing to check"),
        ('{"text": ["a"]}', "“text” must be a text"),
        ('{"text": "a\\ud800"}', "nicode"),
        ('{"url": "/etc/hostname"}', "must start with http"),
        ("[" * 100_000, "body"),
        (json.dumps({"text": "a" * 1_000_001}), "limit is 1,000,000"),
    ],
    ids=range(10),
)
def test_a_bad_request_is_told_the_cause(client, body, cause):
    response = client.post("/api/check", content=body)
    assert response.status_code in (400, 422)
    assert cause in response.json()["error"]


def test_a_body_over_the_limit_is_refused_declared_or_not(client, monkeypatch):
    monkeypatch.setattr(guard, "MAX_BODY_SIZE", 100)
    assert client.post("/api/check", content=b" " * 101).status_code == 413
    assert client.post("/api/check", content=iter([b" " * 60] * 2)).status_code == 413


@pytest.mark.parametrize(
    ("accepted", "language"),
    [("", "es"), ("fr", "es"), ("en-GB,es;q=0.8", "en"), ("fr,en;q=0.5,es-MX;q=0.9", "es")],
)
def test_the_language_follows_the_browser(client, accepted, language):
    headers = {"Accept-Language": accepted}
    assert f'<html lang="{language}">' in client.get("/", headers=headers).text
    assert '<html lang="en">' in client.get("/?language=en", headers=headers).text


def test_overload_gets_503_at_once_and_the_server_recovers(start, tmp_path, model, story):
    release = threading.Event()
    slow = replace(model, judge=lambda documents: release.wait(60) and model.judge(documents))
    client = start(Desk(tmp_path / "slow.db", slow))
    with ThreadPoolExecutor(66) as pool:
        calls = [pool.submit(client.post, "/api/check", json=story) for _ in range(66)]
        answers = as_completed(calls)
        refused = [next(answers).result(), next(answers).result()]
        health = client.get("/api/health").json()
        release.set()
    assert [(r.status_code, r.headers["Retry-After"]) for r in refused] == [(503, "2")] * 2
    assert health == {"status": "ok"}
    assert [call.result().status_code for call in calls].count(200) == 64
    assert client.post("/api/check", json=story).status_code == 200


def test_the_docs_list_every_route_and_load_nothing_from_elsewhere(client):
    paths = client.get("/openapi.json").json()["paths"]
    docs = client.get("/docs").text
    assert "/api/check" in paths
    assert all(f"<code>{path}</code>" in docs for path in paths)
    assert '="http' not in docs
    assert '="//' not in docs


def test_fields_go_by_the_names_of_a_tables_columns(client):
    report = client.post("/api/check", json={"Título": "Pan caro", "cuerpo": "Sube el pan."}).json()
    assert report["text"] == "Pan caro\nSube el pan."
    ambiguous = client.post("/api/check", json={"titular": "Pan", "texto": "a", "cuerpo": "b"})
    assert "Several fields" in ambiguous.json()["error"]


@pytest.mark.parametrize("field", ["text", "id", "url"])
def test_half_an_emoji_in_any_field_is_refused(client, field):
    body = json.dumps({"text": "Sube el pan.", field: "\ud83d"})
    assert client.post("/api/check", content=body).status_code == 422

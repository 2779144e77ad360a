import json
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler

import pytest

from contrasta.desk.service import Desk

PARAGRAPH = "El pleno de Torrelumbre aprobó el martes el presupuesto de las fiestas del pueblo. "
PAGE = f"<html><body><article><h1>Habrá fiestas</h1><p>{PARAGRAPH * 5}</p></article></body></html>"


def rss(*entries):
    items = "".join(f"<item>{entry}</item>" for entry in entries)
    return f'<rss version="2.0"><channel><title>El Faro</title>{items}</channel></rss>'


def titles(client):
    return sorted(row["title"] for row in client.get("/api/items").json()["items"])


def upload(client, content, name="mensajes.csv", **form):
    return client.post("/api/uploads", files={"file": (name, content)}, data=form).json()


@pytest.fixture
def ended(eventually):
    def wait(client, job):
        path = f"/api/jobs/{job['id']}"
        eventually(lambda: client.get(path).json()["state"] != "running")
        return client.get(path).json()

    return wait


def test_a_pasted_address_is_fetched(site, client, add):
    site.update({"/fiestas": PAGE, "/rss": rss("<title>Uno</title>", "<title>Dos</title>")})
    item = add(text=f" {site.url}/fiestas\n")
    assert (item["source"], item["report"]["article"]["headline"]) == (
        "faro.example",
        "Habrá fiestas",
    )
    for path, cause in (("/gone", "404"), ("/rss", "not one article")):
        assert cause in client.post("/api/items", json={"url": site.url + path}).json()["error"]


def test_a_spreadsheet_as_spanish_excel_saves_it(client, ended):
    table = (
        f"id;Titular;Texto\n1;Año nuevo;{PARAGRAPH}\n2;;\n3;Más;Cierra la librería del barrio.\n"
    )
    job = ended(client, upload(client, table.encode("cp1252")))
    assert [job[key] for key in ("state", "done", "total", "added", "failed")] == [
        "done",
        3,
        3,
        2,
        1,
    ]
    assert "line 3" in job["errors"][0]
    assert titles(client) == ["Año nuevo", "Más"]


def test_an_unreadable_upload_fails_with_its_cause(client, ended):
    job = ended(client, upload(client, b"%PDF-1.7 \x00\x01", "a.pdf"))
    assert job["state"] == "failed"
    assert "PDF" in job["errors"][0]
    assert "empty" in ended(client, upload(client, b""))["errors"][0]


def test_the_text_column_can_be_named(client, ended):
    table = f"antes,después\n{PARAGRAPH},Cierra la librería del barrio.\n".encode()
    assert ended(client, upload(client, table, text_column="después"))["added"] == 1
    assert titles(client) == ["Cierra la librería del barrio."]


def test_a_long_upload_shows_progress_lets_checks_by_and_can_be_cancelled(
    start, tmp_path, model, story, eventually, ended
):
    release = threading.Event()

    def judge(documents):
        if any("lento" in document.text for document in documents):
            release.wait(60)
        return model.judge(documents)

    client = start(Desk(tmp_path / "slow.db", replace(model, judge=judge)))
    rows = [PARAGRAPH] * 16 + [f"{PARAGRAPH} Es lento."] * 20
    path = f"/api/jobs/{upload(client, chr(10).join(['texto', *rows]).encode())['id']}"
    eventually(lambda: client.get(path).json()["done"] == 16)
    assert 'value="16" max="36"' in client.get("/").text
    assert client.post("/api/check", json=story).status_code == 200
    assert client.delete(path).json()["state"] == "cancelled"
    release.set()
    ended(client, upload(client, b"Cierra la tienda del barrio por obras.", "otro.txt"))
    assert sorted(row["copies"] for row in client.get("/api/items").json()["items"]) == [1, 16]


@pytest.mark.parametrize("title", ["Contenido exclusivo", "Cierra la librería del barrio"])
def test_a_paywall_does_not_replace_a_feeds_story(site, client, eventually, title):
    summary = "Su dueña se jubila después de cuarenta años vendiendo novelas."
    wall = "Esta información es solo para quienes apoyan el periodismo independiente cada mes. " * 4
    story = f"<title>Cierra la librería del barrio</title><description>{summary}</description>"
    site["/muro"] = f"<html><body><article><h1>{title}</h1><p>{wall}</p></article></body></html>"
    site["/rss"] = rss(f"{story}<link>{site.url}/muro</link>")
    client.post("/api/feeds", json={"url": f"{site.url}/rss"}).raise_for_status()
    report = eventually(lambda: client.get("/api/items/1").json().get("report"))
    assert report["text"] == f"Cierra la librería del barrio\n{summary}"


def test_each_article_of_a_feed_is_checked_once(site, client, edit, eventually):
    def visited():
        return eventually(lambda: all(feed["visited"] for feed in client.get("/api/feeds").json()))

    full = f"<title>Habrá fiestas</title><link>{site.url}/fiestas</link>"
    brief = f"<title>Cierra la librería</title><link>{site.url}/gone</link><guid>b</guid>"
    unnamed = "<title>Llueve en el valle</title>"
    site.update({"/fiestas": PAGE, "/rss": rss(unnamed, full, brief)})
    client.post("/api/feeds", json={"url": f"{site.url}/rss"}).raise_for_status()
    visited()
    assert PARAGRAPH in client.get("/api/items/2").json()["report"]["text"]
    edit({"id": 3, "revision": 1}, "DELETE", "")

    site["/rss"] = rss("<title>Nieva en la sierra</title>", unnamed, full, brief)
    site["/atom"] = (
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>x</id><title>Habrá fiestas</title>'
        f'<link href="{site.url}/fiestas"/></entry></feed>'
    )
    client.post("/api/feeds", json={"url": f"{site.url}/atom"}).raise_for_status()
    client.post("/api/feeds/refresh")
    visited()
    assert titles(client) == ["Habrá fiestas", "Llueve en el valle", "Nieva en la sierra"]
    assert [feed["added"] for feed in client.get("/api/feeds").json()] == [4, 0]

    del site["/rss"]
    client.delete("/api/feeds/2")
    client.post("/api/feeds/refresh")
    visited()
    (feed,) = client.get("/api/feeds").json()
    assert "404" in feed["error"]


def test_a_feed_is_read_politely(serve, client, eventually):
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append((self.path, self.headers["If-None-Match"]))
            self.send_response(304 if self.headers["If-None-Match"] else 200)
            self.send_header("ETag", '"1"')
            self.end_headers()
            feed = rss("<title>Llueve en el valle</title><link>/privado</link>")
            robots = "User-agent: *\nDisallow: /privado"
            self.wfile.write((feed if self.path == "/rss" else robots).encode())

        def log_message(self, *_):
            pass

    url = serve(Handler).replace("127.0.0.1", "faro.example")
    for route in ("/api/feeds", "/api/feeds/refresh"):
        client.post(route, json={"url": f"{url}/rss"}).raise_for_status()
        eventually(lambda: client.get("/api/feeds").json()[0]["visited"])
    assert asked == [("/robots.txt", None), ("/rss", None), ("/rss", None), ("/rss", '"1"')]
    assert (titles(client), client.get("/api/feeds").json()[0]["error"]) == (
        ["Llueve en el valle"],
        "",
    )


def test_a_page_is_not_followed_as_a_feed(site, client):
    site["/"] = PAGE
    assert "no RSS" in client.post("/api/feeds", json={"url": site.url}).json()["error"]
    assert client.get("/api/feeds").json() == []


def test_fact_checks_come_in_pages_and_are_filtered(desk, client, hoax):
    desk.store.add(
        replace(hoax, url=f"{hoax.url}/{day}", date=f"2024-03-0{day}", publisher=publisher)
        for day, publisher in enumerate(["La Lupa", "El Faro", "La Lupa"], 1)
    )

    def days(**search):
        found = client.get("/api/facts", params=search).json()
        assert found["count"] == 3
        return found["total"], [int(check["date"][-1]) for check in found["fact_checks"]]

    assert [days(size=2, page=page) for page in (1, 2)] == [(3, [3, 2]), (3, [1])]
    assert days(publisher="lupa", since="2024-03-02") == (1, [3])
    assert days(veracity="true") == days(written_in="pt") == days(source="desk") == (0, [])
    assert client.get("/api/facts?until=ayer").status_code == 422


def test_the_store_is_filled_from_the_feed(site, catalogue, client, hoax, ended):
    catalogue({"Data Commons": f"{site.url}/data.json"})
    assert "404" in ended(client, client.post("/api/facts/sync").json())["errors"][0]
    review = {"@type": "ClaimReview", "claimReviewed": hoax.claim, "url": hoax.url}
    site["/data.json"] = json.dumps({"dataFeedElement": [{"item": [review]}]})
    job = ended(client, client.post("/api/facts/sync").json())
    assert (job["state"], job["added"]) == ("done", 1)
    assert client.get("/api/facts").json()["count"] == 1

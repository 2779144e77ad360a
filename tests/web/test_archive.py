import json
from dataclasses import replace

import pytest

from contrasta.desk import publishers
from contrasta.document import Ruling

OTHER = "El alcalde de Torrelumbre cerrará la piscina municipal en agosto"
TABLE = f"afirmación,enlace,nota\n{OTHER},https://lupa.example/piscina,Falso\nSin enlace,,\n"


@pytest.fixture
def stored(desk, hoax):
    desk.store.add([hoax], "lupa.csv")
    return next(iter(desk.store))


def kinds(client):
    return [row["kind"] for row in client.get("/api/items").json()["items"]]


def test_filters_apply_before_the_nearest_are_chosen(desk, client, hoax):
    faint = replace(hoax, claim="El agua de Valdecierzo es potable", publisher="El Faro")
    near = [replace(hoax, claim=f"{hoax.claim} {n}", url=f"{hoax.url}/{n}") for n in range(210)]
    desk.store.add(
        [*near, replace(faint, veracity=Ruling.TRUE, rating="Cierto", date="2024-03-05")]
    )

    def found(**search):
        answer = client.get("/api/facts", params={"q": hoax.claim, "size": 2} | search).json()
        assert len(answer["scores"]) == len(answer["fact_checks"])
        return [check["claim"] for check in answer["fact_checks"]]

    assert len({*found(), *found(page=2)} - {faint.claim}) == 4
    for only in ({"publisher": "faro"}, {"veracity": "true"}, {"since": "2024-01-01"}):
        assert found(**only) == [faint.claim]
    assert found(written_in="pt") == kinds(client) == []
    assert client.get("/archive?q=agua&veracity=&since=&page=").status_code == 200


def test_items_follow_a_correction_and_its_undoing(desk, client, add, stored, story, eventually):
    item, other = add(**story), add(text=OTHER)
    path = f"/api/facts/{stored.id}"
    entry = client.get(path).json()
    assert [(m["item"], m["relation"]) for m in entry["items"]] == [(item["id"], "repeats")]
    client.put(f"{path}/correction", json={"rating": "Verdadero"}).raise_for_status()
    desk.store.add([stored])
    assert "hoax" not in kinds(client)
    stale = {"rating": "Falso", "version": entry["version"]}
    assert client.put(f"{path}/correction", json=stale).status_code == 409
    assert client.put(f"{path}/correction", json={"veracity": "false"}).status_code == 422
    assert client.delete(f"{path}/correction").json()["fact_check"]["rating"] == "Bulo"
    assert "hoax" in kinds(client)

    entry = client.put(f"{path}/correction", json={"claim": OTHER, "rating": "Bulo"}).json()
    assert (entry["edit"]["rating"], entry["fact_check"]["claim"]) == (None, stored.claim)
    eventually(lambda: [m["item"] for m in client.get(path).json()["items"]] == [other["id"]])


def test_a_pasted_link_of_a_known_hoax_needs_no_page(desk, client, site, add, hoax):
    desk.store.add([replace(hoax, appearances=(f"{site.url}/borrado",))])
    assert add(text=f"{site.url}/borrado?fbclid=1")["kind"] == "hoax"
    assert client.get("/api/facts", params={"q": f"{site.url}/borrado"}).json()["scores"] == [1]
    assert client.post("/api/items", json={"text": f"{site.url}/otro"}).status_code == 422


def test_a_desks_rating_is_changed_on_its_item(desk, client, add, edit):
    item = add(text=OTHER)
    edit(item, "PUT", "/review", rating="Falso", claim=OTHER).raise_for_status()
    (own,) = desk.store
    assert client.put(f"/api/facts/{own.id}/correction", json={"claim": "Otra"}).status_code == 422
    assert f'href="/items/{item["id"]}"' in client.get(f"/archive/{own.id}").text
    assert client.delete("/api/facts/sources?name=desk&remove=true").status_code == 404


def test_a_file_is_previewed_imported_and_removed(desk, client):
    form = {"files": {"file": ("lista.csv", TABLE.encode())}, "data": {"rating": "Bulo"}}
    preview = client.post("/api/facts/preview", **form).json()
    assert (preview["read"], preview["skipped"], len(desk.store)) == (1, 1, 0)
    assert "'nota' seems to hold ratings" in preview["notes"][0]
    assert client.post("/api/facts/import", **form).json()["added"] == 1
    assert client.get("/api/facts").json()["fact_checks"] == preview["fact_checks"]
    assert client.post("/api/facts/import", files={"file": ("a.csv", b"")}).status_code == 422
    client.delete("/api/facts/sources?name=lista.csv&remove=true").raise_for_status()
    assert len(desk.store) == 0


def test_once_asked_the_desk_keeps_fresh_and_tells_of_answers(
    desk, client, site, add, story, hoax, eventually, monkeypatch
):
    review = {"@type": "ClaimReview", "claimReviewed": hoax.claim, "reviewRating": "Falso"}
    site["/agua"] = f'<html><script type="application/ld+json">{json.dumps(review)}</script>'
    site["/rss"] = "<rss><channel><title>El Faro</title></channel></rss>"
    item = add(**story)
    client.post("/api/facts/sources", json={"url": f"{site.url}/rss"}).raise_for_status()
    assert not publishers.visit_due(desk)
    client.put("/api/facts/settings", json={"automatic": True})
    eventually(lambda: client.get("/api/facts/sources").json()[0]["succeeded"])
    assert "Last success" in client.get("/sources").text
    site["/rss"] = (
        "<rss><channel><item><title>Agua</title><link>/agua</link></item></channel></rss>"
    )
    assert not publishers.visit_due(desk)
    monkeypatch.setattr(publishers, "_HOUR", 0.3)
    eventually(lambda: client.get("/api/facts/answers").json()["total"])
    add(text=f"{hoax.claim}, dicen.")
    news = client.get("/api/facts/answers").json()
    assert [(a["item"], a["fact_check"]["claim"]) for a in news["answers"]] == [
        (item["id"], hoax.claim)
    ]
    assert "New fact-checks answer" in client.get("/").text
    client.delete(f"/api/facts/answers?up_to={news['latest']}")
    assert "New fact-checks answer" not in client.get("/").text


def test_a_fact_checks_words_stay_text(desk, client, hoax):
    tag = '"><img src=x>'
    fields = dict.fromkeys(("claim", "publisher", "rating", "title", "licence", "url"), tag)
    desk.store.add([replace(hoax, **fields, appearances=(tag,))], tag)
    for path in ("/archive", f"/archive/{next(iter(desk.store)).id}", f"/archive?source={tag}"):
        text = client.get(path).raise_for_status().text
        assert "&lt;img" in text and "<img" not in text

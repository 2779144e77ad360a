import csv
import io
import json

import openpyxl
import pytest

from contrasta.lab.corpora import read_corpora


@pytest.fixture
def item(desk, add, story, hoax):
    desk.store.add([hoax])
    return add(**story)


def spans(report):
    return [
        (report["text"][span["start"] : span["end"]], span["label"], span["veracity"])
        for span in report["spans"]
    ]


def at(item, words):
    start = item["report"]["text"].index(words)
    return {"start": start, "end": start + len(words)}


def test_spans_are_changed_added_and_deleted_apart_from_the_models(item, edit):
    original = item["report"]
    edit(item, "PUT", "/spans", **at(item, "Ana"), label="WHERE", veracity="true")
    edit(item, "PUT", "/spans", **at(item, " ayer "), label="WHEN", wording="partial")
    edit(item, "DELETE", f"/spans/{at(item, 'pérdida')['start']}")
    assert spans(item["corrected"]) == [("ayer", "WHEN", "unknown"), ("Ana", "WHERE", "true")]
    assert item["corrected"]["spans"][0]["wording"] == "partial"
    assert item["report"] == original
    edit(item, "DELETE", f"/spans/{at(item, 'Ana')['start']}")
    assert spans(item["corrected"]) == [("ayer", "WHEN", "unknown")]
    edit(item, "DELETE", "/corrections")
    assert spans(item["corrected"]) == spans(original) != []


def test_moving_a_boundary_moves_the_spans_with_it(item, edit):
    edit(item, "PUT", "/parts", HEADLINE=0, LEAD=22, BODY=at(item, "Lo contó")["start"])
    corrected = item["corrected"]
    lead = corrected["parts"][1]
    assert corrected["text"][lead["start"] : lead["end"]].endswith("de memoria.")
    assert [span["part"] for span in corrected["spans"]] == ["LEAD", "BODY"]
    assert "WHAT" not in corrected["unanswered"]
    assert [part["label"] for part in item["report"]["parts"]] == ["HEADLINE", "BODY"]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/spans", {"start": 5, "end": 5000, "label": "WHO"}),
        ("/spans", {"start": 9, "end": 5, "label": "WHO"}),
        ("/spans", {"start": 15, "end": 30, "label": "WHO"}),
        ("/parts", {"HEADLINE": 22, "BODY": 0}),
        ("/parts", {"HEADLINE": 0, "BODY": 0}),
        ("/parts", {"BODY": 5}),
        ("/review", {"rating": "Falso", "url": "javascript:alert(1)"}),
        ("/review", {"rating": " "}),
    ],
)
def test_an_impossible_edit_changes_nothing(client, item, edit, path, body):
    assert edit(item, "PUT", path, **body).status_code == 422
    assert client.get("/api/items/1").json() == item


def test_a_rejected_match_stops_counting_until_that_is_undone(client, item, edit):
    path = f"/matches/{item['report']['matches'][0]['key']}"
    edit(item, "PUT", path, decision="rejected")
    assert item["corrected"]["matches"] == []
    assert item["corrected"]["verdict"]["p_fake"] == 0.5
    assert spans(item["corrected"])[0] == ("pérdida de memoria", "WHAT", "unknown")
    assert spans(item["report"])[0] == ("pérdida de memoria", "WHAT", "false")
    assert client.get("/api/items").json()["items"][0]["kind"] == "uncertain"
    edit(item, "PUT", path, decision=None)
    assert item["kind"] == "hoax"


def test_the_second_of_two_editors_is_refused(client, item, edit):
    theirs = dict(item)
    assert edit(item, "PUT", "/review", rating="Falso").status_code == 200
    for method, path in (("PUT", "/review"), ("DELETE", "")):
        assert edit(theirs, method, path, rating="Verdadero").status_code == 409
    assert client.put("/api/items/1/review", json={"rating": "Verdadero"}).status_code == 422
    assert client.get("/api/items/1").json()["review"]["rating"] == "Falso"


def test_a_rating_catches_the_next_copy_until_it_is_withdrawn(desk, add, edit):
    claim = "El puente de Torrelumbre se derrumbará el lunes por las obras del tranvía"
    item, copy = add(text=claim), add(text=f"{claim} ya")
    edit(item, "PUT", "/review", rating="Bulo", publisher="El Faro", with_copies=True)
    (match,) = add(text=f"Aviso a los vecinos. {claim}.")["report"]["matches"]
    check = match["fact_check"]
    assert (match["relation"], check["publisher"], check["veracity"]) == (
        "repeats",
        "El Faro",
        "false",
    )
    assert edit(copy, "PUT", "/status", status="open").status_code == 409
    edit(
        item, "PUT", "/review", rating="Verdadero", claim="Hay obras", url="https://faro.example/a"
    )
    assert [(c.claim, c.publisher) for c in desk.store] == [("Hay obras", "El Faro")]
    edit(item, "DELETE", "/review")
    assert (len(desk.store), item["status"]) == (0, "open")


def test_a_review_leaves_a_publishers_own_record_alone(desk, item, edit, hoax):
    edit(item, "PUT", "/review", rating="Engañoso", claim=hoax.claim, url=hoax.url)
    assert [check.rating for check in desk.store] == [hoax.rating]
    edit(item, "DELETE", "")
    assert [check.rating for check in desk.store] == [hoax.rating]


def test_a_review_exports_as_claim_review(client, item, edit):
    assert client.get("/api/items/1/claim-review").status_code == 404
    fields = {"url": "https://faro.example/a", "publisher": "El Faro", "note": "No. </script>"}
    edit(item, "PUT", "/review", rating="Falso", **fields)
    response = client.get("/api/items/1/claim-review")
    review = response.json()
    assert "</script>" not in response.text
    assert (review["@context"], review["@type"]) == ("https://schema.org", "ClaimReview")
    assert (review["claimReviewed"], review["url"]) == ("Alerta 🚨 en el pueblo", fields["url"])
    assert review["author"] == {"@type": "Organization", "name": "El Faro"}
    assert review["reviewRating"]["alternateName"] == "Falso"
    assert (review["reviewBody"], review["datePublished"]) == (
        fields["note"],
        item["review"]["date"],
    )
    assert json.loads(client.get("/api/export?format=claimreview").text) == [review]


def test_exports_hold_the_reviewed_items_as_people_left_them(client, add, item, edit, tmp_path):
    add(text="Este texto sigue pendiente y no se exporta todavía.")
    true = add(text="=1+1 es el milagro que enseñan en el colegio de la plaza.")
    edit(item, "PUT", "/spans", **at(item, "ayer"), label="WHEN")
    edit(item, "PUT", "/review", rating="Falso", note="=HYPERLINK(1)")
    edit(true, "PUT", "/review", rating="Verdadero")

    corpus = tmp_path / "corpus.xml"
    corpus.write_bytes(client.get("/api/export?format=fndeepml").content)
    assert [example.fake for example in read_corpora([corpus])] == [True, False]
    assert ">ayer</WHEN>" in corpus.read_text(encoding="utf-8")

    table = client.get("/api/export?format=csv").content.decode("utf-8-sig")
    first, second = csv.DictReader(io.StringIO(table, newline=""))
    assert (first["review_rating"], first["review_note"]) == ("Falso", "'=HYPERLINK(1)")
    assert (second["verdict"], second["review_veracity"]) == ("likely_fake", "true")
    assert second["text"].startswith("'=1+1")

    workbook = openpyxl.load_workbook(io.BytesIO(client.get("/api/export?format=xlsx").content))
    notes = next(cells for cells in workbook.active.columns if cells[0].value == "review_note")
    assert (notes[1].value, notes[1].data_type) == ("=HYPERLINK(1)", "s")


def test_deleting_leaves_no_trace_in_the_file(desk, client, add, item, edit):
    secret = add(text="El borrador dice que el concejal zarzaparrilla cobró por las obras.")
    edit(secret, "PUT", "/review", rating="Falso", note="zarzaparrilla")

    def traces():
        return any(b"aparrilla" in file.read_bytes() for file in desk.store.path.parent.iterdir())

    assert traces()
    assert edit(secret, "DELETE", "").status_code == 204
    assert not traces()
    assert client.get("/api/items/2").status_code == 404
    assert client.get("/api/items?q=plaza").json()["total"] == len(desk.store) == 1
    assert add(text="Otro texto no hereda su número en la cola.")["id"] == 3

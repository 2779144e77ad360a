import csv
import io
import json
import re
import sqlite3
import subprocess
import zipfile
from contextlib import closing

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
        ("/review", {"rating": "Falso", "url": "http://127.0.0.1:8000/items/1"}),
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


def test_a_spans_veracity_follows_the_evidence_unless_a_person_set_it(item, edit):
    edit(item, "PUT", "/spans", **at(item, "pérdida de memoria"), label="WHY")
    edit(item, "PUT", "/spans", **at(item, "agua"), label="WHAT", veracity="false")
    edit(item, "PUT", "/spans", **at(item, "grifo"), label="WHERE", veracity="unknown")
    assert [span[2] for span in spans(item["corrected"])[:3]] == ["false", "unknown", "false"]
    edit(item, "PUT", f"/matches/{item['report']['matches'][0]['key']}", decision="rejected")
    assert [span[2] for span in spans(item["corrected"])[:3]] == ["false", "unknown", "unknown"]


def test_the_second_of_two_editors_is_refused(client, item, edit):
    theirs = dict(item)
    assert edit(item, "PUT", "/review", rating="Falso").status_code == 200
    for method, path in (("PUT", "/review"), ("DELETE", "")):
        assert edit(theirs, method, path, rating="Verdadero").status_code == 409
    assert client.put("/api/items/1/review", json={"rating": "Verdadero"}).status_code == 422
    assert client.get("/api/items/1").json()["review"]["rating"] == "False"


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
    assert {check.rating for check in desk.store} == {hoax.rating, "Engañoso"}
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
    exported = client.get("/api/export?format=claimreview").text
    assert json.loads(exported) == [review]
    assert "</script>" not in exported


def test_a_claim_review_waits_for_a_link(desk, client, add, item, edit):
    linked = add(text="La librería de la plaza cerrará en junio.")
    edit(item, "PUT", "/review", rating="Falso", note="Mi nota")
    assert (item["review"]["url"], item["review"]["publisher"]) == ("", "")
    edit(linked, "PUT", "/review", rating="Falso", url="https://faro.example/b")
    assert "127.0.0.1" not in repr(list(desk.store)) + client.get("/api/items/1/report").text
    for path in ("/api/items/1/claim-review", "/api/export?format=claimreview"):
        refused = client.get(path)
        assert refused.status_code == 422
        assert "/review/link" in refused.json()["error"]
    assert "(items 1)" in refused.json()["error"]
    some = client.get("/api/export?format=claimreview&linked_only=true").json()
    assert [review["url"] for review in some] == ["https://faro.example/b"]
    edit(item, "PUT", "/review/link", url="https://faro.example/a", publisher="El Faro")
    first, _ = client.get("/api/export?format=claimreview").json()
    assert (first["url"], first["author"]["name"]) == ("https://faro.example/a", "El Faro")
    assert first["reviewBody"] == "Mi nota"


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
    assert (first["review_rating"], first["review_note"]) == ("False", "'=HYPERLINK(1)")
    assert (second["verdict"], second["review_veracity"]) == ("likely_fake", "true")
    assert second["text"].startswith("'=1+1")

    workbook = openpyxl.load_workbook(io.BytesIO(client.get("/api/export?format=xlsx").content))
    notes = next(cells for cells in workbook.active.columns if cells[0].value == "review_note")
    assert (notes[1].value, notes[1].data_type) == ("=HYPERLINK(1)", "s")


def test_moved_parts_reach_the_tables_and_libreoffice_reads_them(client, item, edit, tmp_path):
    lead, end = at(item, "Lo contó")["start"], at(item, "Los vecinos")["start"]
    edit(item, "PUT", "/parts", HEADLINE=0, LEAD=lead, CONCLUSION=end).raise_for_status()
    edit(item, "PUT", "/review", rating="misleading", note="=1+1")
    (tmp_path / "libro.xlsx").write_bytes(client.get("/api/export?format=xlsx&language=es").content)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    as_utf_8 = "csv:Text - txt - csv (StarCalc):44,34,76"
    convert = ["soffice", profile, "--headless", "--convert-to", as_utf_8, "libro.xlsx"]
    subprocess.run(convert, cwd=tmp_path, check=True, capture_output=True, timeout=300)
    tables = {
        "=1+1": (tmp_path / "libro.csv").read_bytes(),
        "'=1+1": client.get("/api/export?format=csv&language=es").content,
    }
    text = item["report"]["text"]
    for note, table in tables.items():
        (row,) = csv.DictReader(io.StringIO(table.decode("utf-8-sig"), newline=""))
        assert row["headline"] == row["part_headline"] == text[:lead].strip()
        assert (row["text"], row["part_conclusion"]) == (text[lead:], text[end:])
        assert (row["part_lead"], row["part_body"]) == (text[lead:end].strip(), "")
        assert (row["review_rating"], row["review_note"]) == ("Engañoso", note)


@pytest.mark.parametrize("withdrawn", [False, True])
def test_deleting_leaves_no_trace(desk, client, add, item, edit, withdrawn):
    claim = "El concejal de Torrelumbre cobró miles de euros por las obras del tranvía"
    secret = add(text=f"{claim}, dice zarzaparrilla. Llamad al 600555019.")
    edit(secret, "PUT", "/review", rating="Engañoso", claim=claim, note="zarzaparrilla")
    edit(secret, "PUT", "/review", rating="Falso", claim=f"{claim} zarzaparrilla 600555019")
    dismissed, rated = add(text=claim), add(text=f"{claim}.")
    edit(dismissed, "PUT", f"/matches/{secret['review']['id']}", decision="confirmed")
    edit(dismissed, "PUT", "/status", status="dismissed")
    edit(rated, "PUT", "/review", rating="Falso", url="https://faro.example/a")

    def traces():
        paths = [f"/api/export?format={format}" for format in ("csv", "fndeepml", "xlsx")]
        paths += [f"{page}/items/{n}" for page in ("", "/api") for n in (3, 4)]
        found = {path: client.get(path).raise_for_status().content for path in paths}
        with zipfile.ZipFile(io.BytesIO(found[paths[2]])) as workbook:
            found[paths[2]] = b"".join(map(workbook.read, workbook.namelist()))
        found |= {file.name: file.read_bytes() for file in desk.store.path.parent.iterdir()}
        return {name for name, data in found.items() if re.search(b"aparrilla|00555019", data)}

    # An open connection keeps the log from being removed.
    with closing(sqlite3.connect(desk.store.path)) as other:
        other.execute("SELECT 1 FROM desk_items").fetchall()
        edit(rated, "PUT", "/spans", start=0, end=2, label="WHO")
        edit(secret, "PUT", "/spans", start=0, end=2, label="WHO")
        assert traces() >= {"desk.db-wal", "/items/3", "/api/items/4", "/api/export?format=xlsx"}
        if withdrawn:
            edit(secret, "DELETE", "/review")
        assert edit(secret, "DELETE", "").status_code == 204
        assert traces() == set()
    assert client.get("/api/items/2").status_code == 404
    assert client.get("/api/items?q=zarzaparrilla&status=all").json()["total"] == 0
    assert client.get("/api/items?q=plaza").json()["total"] == 1
    assert len(desk.store) == 2
    assert add(text="Otro texto no hereda su número en la cola.")["id"] == 5


def test_the_log_is_cleared_once_a_long_read_is_over(desk, add, edit, eventually):
    log = desk.store.path.with_name("desk.db-wal")
    with closing(sqlite3.connect(desk.store.path, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT 1 FROM desk_items").fetchall()
        edit(add(text="El borrador dice que zarzaparrilla cobró por las obras."), "DELETE", "")
        assert b"aparrilla" in log.read_bytes()
        reader.execute("COMMIT")
        eventually(lambda: b"aparrilla" not in log.read_bytes())

import pytest

from contrasta import Checker, render
from contrasta.desk import uploads
from contrasta.readers import read_upload, tables
from tests.readers.samples import HOAX, NEWS, drawn, saved, scenery, zipped

TABLE = f"Canal;Qué dice\nradio;{HOAX}\n<b>red</b>;{NEWS}\n"


@pytest.fixture
def ended(client, eventually):
    def wait(job):
        path = f"/api/jobs/{job['id']}"
        eventually(lambda: client.get(path).json()["state"] != "running")
        return client.get(path).json()

    return wait


@pytest.fixture
def upload(client, ended):
    def send(content, name, **form):
        return ended(client.post("/api/uploads", files={"file": (name, content)}, data=form).json())

    return send


def item(client, number):
    return client.get(f"/api/items/{number}").json()


def on_disk(desk):
    with desk.database.reading():  # SQLite's side files go when its last connection closes.
        return b"".join(file.read_bytes() for file in desk.store.path.parent.glob("desk.db*"))


def test_a_chat_is_accounted_for_and_its_numbers_are_not_kept(client, desk, upload):
    chat = "".join(
        f"13/2/26, 9:00 - +34 600 11 22 33: {t}\n" for t in (HOAX, "<Multimedia omitido>")
    )
    job = upload(chat, "Chat de WhatsApp con +34 600 11 22 33.txt")
    assert [job[key] for key in ("state", "added", "failed", "skipped")] == ["done", 1, 0, 1]
    assert "1 omitted media" in client.get("/").text
    assert b"600 11 22" not in on_disk(desk)
    upload(chat, "chat.txt", keep_phones="on", again="on")
    assert item(client, 2)["report"]["article"]["author"] == "+34 600 11 22 33"


def test_an_upload_is_parsed_once(upload, monkeypatch):
    parsed, record = [], tables._Table.record
    monkeypatch.setattr(tables._Table, "record", lambda *row: parsed.append(1) or record(*row))
    assert upload(TABLE, "a.csv", text_column="Qué dice")["total"] == len(parsed) == 2


def test_an_upload_asks_for_its_encoding_and_then_its_column(client, upload, ended):
    job = upload(TABLE.encode("cp850"), "a.csv")
    choice = f"/api/jobs/{job['id']}/choice"
    assert job["question"]["encodings"] == ["cp850", "windows-1252"]
    assert client.put(choice, json={"encoding": "ninguna"}).status_code == 422
    job = ended(client.put(choice, json={"encoding": "cp850"}).json())
    assert job["question"]["columns"] == ["Canal", "Qué dice"]
    assert job["question"]["rows"][0] == ["radio", HOAX]
    assert "<td>&lt;b&gt;red" in client.get("/").text
    job = ended(client.put(choice, json={"text_column": "Qué dice"}).json())
    assert (job["state"], job["added"], job["errors"], job["question"]) == ("done", 2, [], None)
    assert client.put(choice, json={"text_column": "Canal"}).status_code == 422


def test_a_file_whose_question_goes_unanswered_is_erased(desk, upload, monkeypatch, eventually):
    assert upload(TABLE, "a.csv")["question"] and b"Valdemora" in on_disk(desk)
    monkeypatch.setattr(uploads, "_SECONDS_TO_ANSWER", -5)
    eventually(lambda: b"Valdemora" not in on_disk(desk))


def test_undoing_an_upload_erases_its_items_but_not_peoples_work(client, desk, upload, add, edit):
    add(text="Un texto pegado")
    job = upload(TABLE, "a.csv", text_column="Qué dice")
    upload("Un texto de otro archivo", "b.txt")
    edit(item(client, 2), "PUT", "/review", rating="Falso")
    job = client.delete(f"/api/jobs/{job['id']}/items").json()
    assert (job["state"], job["added"]) == ("undone", 1)
    assert [client.get(f"/api/items/{n}").status_code for n in (1, 2, 3, 4)] == [200, 200, 404, 200]
    assert b"domingos" not in on_disk(desk)


def test_a_pictures_text_can_be_corrected_and_the_picture_is_erased_with_it(
    client, desk, upload, edit, hoax
):
    desk.store.add([hoax])
    upload(saved(drawn("Cierran el parque")), "a.png")
    shown, picture = item(client, 1), client.get("/api/items/1/picture")
    assert (shown["report"]["text"], picture.headers["content-type"]) == (
        "Cierran el parque",
        "image/webp",
    )
    assert 'src="/api/items/1/picture"' in client.get("/items/1").text
    assert edit(shown, "PUT", "/text", text=hoax.claim).json()["kind"] == "hoax"
    found = [
        len(client.get("/api/items", params={"q": q}).json()["items"]) for q in ("grifo", "parque")
    ]
    assert found == [1, 0]
    edit(shown, "PUT", "/spans", start=0, end=7, label="WHAT")
    assert "corrections" in edit(shown, "PUT", "/text", text="Otro").json()["error"]
    assert picture.content[100:140] in on_disk(desk)
    edit(shown, "DELETE", "")
    assert client.get("/api/items/1/picture").status_code == 404
    assert picture.content[100:140] not in on_disk(desk) and b"Cierran" not in on_disk(desk)


def test_a_rated_picture_is_known_again_with_no_words(client, desk, upload, edit, model):
    copy = saved(scenery(1).resize((400, 300)), "JPEG", quality=40)
    upload(zipped({"a.png": saved(scenery(1)), "b.png": saved(scenery(2))}), "a.zip")
    assert item(client, 1)["group"] != item(client, 2)["group"]
    edit(item(client, 1), "PUT", "/review", rating="Falso", claim="La foto de la riada")
    upload(copy, "c.jpg")
    assert item(client, 3)["kind"] == "hoax" != item(client, 2)["kind"]
    assert "La foto de la riada" in client.get("/items/3").text
    report = Checker(model, db=desk.store.path).check(next(read_upload(copy, "c.jpg")))
    assert all("La foto de la riada" in render(report, format) for format in ("text", "html"))

    chat = "13/2/26, 9:00 - Ana: c.jpg (archivo adjunto)\nEs de otro año"
    upload(zipped({"chat.txt": chat, "c.jpg": copy}), "chat.zip")
    assert [match["relation"] for match in item(client, 4)["report"]["matches"]] == ["related"]
    edit(item(client, 1), "DELETE", "/review")
    assert item(client, 3)["report"]["matches"] == []


def test_a_picture_that_looks_the_same_with_other_words_is_another(
    client, upload, edit, monkeypatch
):
    said = iter([HOAX, NEWS, HOAX])
    monkeypatch.setattr("contrasta.readers.ocr.text_in", lambda *_: next(said))
    upload(saved(scenery(1)), "a.png")
    edit(item(client, 1), "PUT", "/review", rating="Falso", claim="Un cartel manipulado")
    upload(zipped({"b.png": saved(scenery(1)), "c.png": saved(scenery(1))}), "a.zip")
    assert [len(item(client, number)["report"]["matches"]) for number in (2, 3)] == [0, 1]


def test_later_uploads_do_not_hide_the_errors_of_one(client, desk, upload):
    upload("id,texto\n1,\n", "rota.csv")
    for number in range(4):
        upload(f"{NEWS} {number}", f"{number}.txt")
    with desk.database.writing() as db:
        db.execute("UPDATE desk_jobs SET ended = '2020-01-01T00:00:00+00:00'")
    assert "rota.csv, line 2" in client.get("/").text
    client.put("/api/jobs/1/seen").raise_for_status()
    assert "rota.csv" not in client.get("/").text


def test_a_file_that_is_already_in_is_added_again_only_if_asked(client, upload):
    upload(NEWS, "a.txt")
    refused = client.post("/api/uploads", files={"file": ("b.txt", NEWS)})
    assert (refused.status_code, "as “a.txt”" in refused.json()["error"]) == (409, True)
    assert upload(NEWS, "b.txt", again="true")["added"] == 1
    for job in (1, 2):
        client.delete(f"/api/jobs/{job}/items")
    assert upload(NEWS, "a.txt")["added"] == 1

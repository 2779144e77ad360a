import gzip
import json
import unicodedata

import pytest

from contrasta import Article, read
from contrasta.cli.main import main
from contrasta.readers import read_upload

TEXT = "¿Subirá el azúcar?\n\nLa señora Núñez dijo: “costará 5 €”… y añadió poco más."
ROWS = ["La alcaldesa cerrará el balcón", "Inés añadió que según el día"]
TABLE = "\n".join(["texto", *ROWS, ""])


def texts(content, name="t.csv", **options):
    items = read_upload(content, name, **options)
    return [item.text if isinstance(item, Article) else item.error for item in items]


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-le"),
        ("\ufeff" + TEXT).encode("utf-16-be"),
        TEXT.replace("\n", "\r\n").encode("cp1252"),
        unicodedata.normalize("NFD", TEXT).encode(),
        gzip.compress(TEXT.encode()),
    ],
)
def test_a_text_keeps_its_accents_and_gets_no_headline(content):
    assert list(read_upload(content, "nota.txt")) == [Article(TEXT, id="nota.txt")]


@pytest.mark.parametrize(
    "text", ["QUÉ… año", "SÍ”, dijo; café…» y más", "¡Ojo!", "It’s 5£", "l’aigua és aquí", "AÑO"]
)
def test_a_short_text_in_windows_1252_keeps_its_accents(text):
    assert texts(text.encode("cp1252"), "nota.txt") == [text]


@pytest.mark.parametrize("encodings", [("cp1252", "utf-8"), ("utf-8", "cp1252")])
@pytest.mark.parametrize("between", [0, 40])
def test_a_table_that_joins_two_encodings_keeps_its_accents(encodings, between):
    rows = [ROWS[0], *["a" * 30_000] * between, ROWS[1]]
    content = "\n".join(["texto", *rows[:-1], ""]).encode(encodings[0])
    assert texts(content + rows[-1].encode(encodings[1])) == rows


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_the_first_accent_may_come_late(encoding):
    content = "texto\n" + ("a" * 30_000 + "\n") * 40 + ROWS[1]
    assert texts(content.encode(encoding))[-1] == ROWS[1]


def test_one_stray_byte_does_not_cost_a_page_its_accents():
    body = "Ángel dijo: “la señora Núñez vendrá mañana aquí” 🙂, y añadió que habrá más."
    page = f'<html><meta charset="utf-8"><!-- @ --><p>{body}</p></html>'
    assert texts(page.encode().replace(b"@", b"\xa9"), "a.html") == [body]


def test_utf_8_that_was_escaped_byte_by_byte_is_put_back():
    content = json.dumps([{"content": row.encode().decode("latin-1")} for row in ROWS])
    assert texts(content.encode(), "t.json") == ROWS


@pytest.mark.parametrize("encoding", ["cp850", "mac-roman"])
@pytest.mark.parametrize("name", ["t.csv", "t.txt"])
def test_an_old_encoding_is_asked_about_and_then_read(encoding, name):
    [error] = texts(TABLE.encode(encoding), name)
    assert f"--encoding {encoding}" in error
    assert "\n".join(texts(TABLE.encode(encoding), name, encoding=encoding)).endswith(ROWS[1])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("name", ["t.csv", "t.txt", "t.json"])
def test_a_named_encoding_that_does_not_fit_is_an_error(encoding, name):
    content = json.dumps(ROWS, ensure_ascii=False) if name == "t.json" else TABLE
    errors = texts(content.encode("cp1252"), name, encoding=encoding)
    assert errors and all(f"not valid {encoding}" in error for error in errors)


@pytest.mark.parametrize("encoding", ["klingon", "rot13"])
def test_an_unknown_encoding_is_refused(encoding, tmp_path):
    (file := tmp_path / "a.txt").write_text("Hola")
    assert "there is no encoding" in next(read(file, encoding=encoding)).error


def test_the_commands_take_an_encoding(tmp_path, capsys):
    file, db = tmp_path / "t.csv", str(tmp_path / "facts.db")
    file.write_text(f"texto,url\n{ROWS[0]},https://elfaro.example/1\n", encoding="cp850")
    (tmp_path / "foto.psd").write_bytes(b"x")
    assert main(["check", str(tmp_path), "--encoding", "cp850", "--quick", "--format=jsonl"]) == 0
    output = capsys.readouterr()
    assert json.loads(output.out)["text"] == ROWS[0]
    assert "1 sin leer (.psd: 1)" in output.err
    assert main(["facts", "import", str(file), "--encoding", "cp850", "--db", db]) == 0
    main(["facts", "list", "--db", db])
    assert ROWS[0] in capsys.readouterr().out

import gzip
import io
import json
import subprocess
import sys

import pytest

from contrasta import Article, Failure, read
from contrasta.document import MAX_ARTICLE_LENGTH
from contrasta.evidence.importing import read_fact_checks
from contrasta.readers import read_upload, tables
from contrasta.readers.dates import parse_date
from contrasta.readers.formats import FORMATS, load
from contrasta.readers.limits import MAX_DOCUMENT_SIZE
from tests.readers.samples import drawn, saved, spoken, zipped

TEXT = "¿Subirá el azúcar?\n\nLa señora Núñez dijo: “costará 5 €”… y añadió poco más."


def only(content, name):
    [item] = read_upload(content, name)
    return item


def word(body):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    xml = f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
    return zipped({"word/document.xml": xml})


@pytest.mark.parametrize(
    "text",
    [
        "[12/3, 10:20] Ana: hola",
        "Mensaje, texto, lo que sea\nes falso",
        "<3 a todos",
        "{ojo} con esto",
        "Aviso\nTítulo, texto\nLos dos, falsos",
        "Fecha,autor,noticia,todo es falso\nNo lo compartas,por favor",
        "<Meta anuncia despidos> según un correo",
        "<p> abre un párrafo y </p> lo cierra",
        "<feed de noticias> hoy cortan el agua",
        '{"ojo": "esto"} es lo que sale en la web del banco',
        "PAR1S arde esta noche",
        "Hola, vecinos\nOjo, mañana\nCortan, dicen\nPásalo, por favor",
        "12/3/24, 10:20 - Empieza el fuego\n12/3/24, 10:21 - Llegan los bomberos",
        "From: el alcalde\nTo: los vecinos\nNo habrá fiestas",
        "ID3 es el nuevo carné",
        "GIF89a es un formato",
        "<table de precios> sube todo",
    ],
)
def test_a_message_is_not_taken_for_another_format(text):
    assert only(text.encode(), "stdin").text == text


def test_a_word_file_reads_with_its_changes_accepted():
    content = word(
        '<w:p><w:pPr><w:pStyle w:val="Ttulo"/></w:pPr><w:r><w:t>Sube el pan</w:t></w:r></w:p>'
        '<w:p><w:pPr><w:pStyle w:val="Subtitle"/></w:pPr><w:r><w:t>Y la leche</w:t></w:r></w:p>'
        "<w:p/><w:p><w:r><w:t>Costará </w:t></w:r>"
        "<w:del><w:r><w:delText>2</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>3</w:t></w:r></w:ins>"
        "<w:r><w:t> euros.</w:t><w:br/><w:t>Ya.</w:t></w:r></w:p>"
        "<w:tbl><w:tr><w:tc><w:p><w:r><w:t>En tabla.</w:t></w:r></w:p></w:tc></w:tr></w:tbl>"
    )
    expected = Article("Costará 3 euros.\nYa.\nEn tabla.", "Sube el pan", "Y la leche", "a.docx")
    assert only(content, "a.docx") == expected


@pytest.mark.parametrize("name", ["corpus.xml", "corpus.txt"])
def test_fndeepml_reads_as_articles(name):
    markup = b"<HEADLINE id=1><WHO>Ana</WHO> gana</HEADLINE>\n<BODY>Fue ayer.</BODY>"
    assert only(markup, name) == Article("Fue ayer.", "Ana gana", id=name)


def test_a_folder_is_read_in_order_without_what_is_not_a_document(tmp_path):
    page = "<html><h1>Título</h1><p>Cuerpo de la página.</p>"
    files = {
        "b.TXT": "be",
        "a/z.txt": "zeta",
        "c.html": page,
        "c_files/ad.html": page,
        "d.pdf": "%PDF-1",
    }
    for name, text in {**files, ".oculto.txt": "x", "~$a.docx": "x", "foto.psd": "x"}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    skips = []
    found = list(read(tmp_path, on_skip=skips.append))
    assert skips == [f"{tmp_path}: 4 not read (2 hidden, 1 saved page's folder, 1 .psd)"]
    assert [item.id for item in found] == [
        str(tmp_path / n) for n in ("a/z.txt", "b.TXT", "c.html", "d.pdf")
    ]
    assert [type(item) for item in found] == [Article, Article, Article, Failure]


def test_a_missing_path_and_an_empty_folder_name_the_cause(tmp_path):
    missing = str(tmp_path / "no.txt")
    assert list(read(missing)) == [Failure(missing, f"{missing}: no such file or folder")]
    assert "pipe it in" in next(read("El agua con limón cura la gripe.")).error
    assert "holds no text" in next(read(tmp_path)).error
    assert "is empty" in next(read("")).error


REFUSED = {
    "empty.txt": (b"", "is empty"),
    "blank.csv": (b"\xef\xbb\xbf \r\n", "is empty"),
    "empty.docx": (word("<w:p/>"), "is empty"),
    "header.csv": (b"id,text\n", "no rows"),
    "picture.txt": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "picture is damaged"),
    "picture.html": (bytes(range(256)), "binary"),
    "picture.csv": (bytes(range(256)), "binary"),
    "report.pdf": (b"%PDF-1.7\nplain enough", "PDF"),
    "note.rtf": (b"{\\rtf1\\ansi Hola}", "RTF"),
    "old.xls": (b"\xd0\xcf\x11\xe0\xa1\xb1", "save it as .xlsx"),
    "old.doc": (b"\xd0\xcf\x11\xe0\xa1\xb1", "save it as .xlsx or .docx"),
    "xml.xls": (b'<?xml version="1.0"?><Workbook><Worksheet/></Workbook>', "save it as .xlsx"),
    "text.docx": (b"Hola", "not a Word file"),
    "page.mhtml": (b"From: <Saved by Blink>\r\nSubject: Hola", "save it as HTML"),
    "files.zip": (zipped({"a.exe": "Hola"}), "holds nothing"),
    "text.odt": (zipped({"mimetype": "text"}), "save it as"),
    "cut.xlsx": (zipped({"xl/workbook.xml": "x"})[:50], "damaged"),
    "broken.xlsx": (zipped({"xl/workbook.xml": "x"}), "not a workbook"),
    "cut.parquet": (b"PAR1 and no more", "not a Parquet file"),
    "cut.txt.gz": (gzip.compress(TEXT.encode())[:-12], "cut short"),
    "script.html": (b"<html><body><script>draw()</script></body></html>", "no article"),
    "cut.html": (b'<!DOCTYPE html><html lang="e', "no article"),
    "empty.rss": (b"<rss><channel/></rss>", "no items"),
    "long.txt": (b"a " * MAX_ARTICLE_LENGTH, "limit is 1,000,000"),
    "bomb.csv.gz": (gzip.compress(b"text\n" + b" " * 20_000_000), "600 times its size"),
    "bomb.xlsx": (zipped({"xl/sharedStrings.xml": b" " * 20_000_000}), "600 times its size"),
    "tags.html": (b"<p>a" * 200_001, "limit of 200,000"),
    "deep.json": (b'{"text": "a", "x": ' + b"[" * 300 + b"]" * 300 + b"}", "256 levels"),
    "deeper.json": (b'{"a":' * 100_000, "256 levels"),
    "deep.html": (b"<html>" + b"<div>" * 5000 + b"Hola", "256 levels"),
    "deep.rss": (b"<rss>" + b"<a>" * 5000, "no items"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_that_cannot_be_read_names_itself_and_the_cause(name):
    content, cause = REFUSED[name]
    error = only(content, name).error
    assert error.startswith(name) and cause in error


def test_endless_empty_rows_are_refused(monkeypatch):
    monkeypatch.setattr(tables, "MAX_EMPTY_ROWS", 1000)
    assert "limit of 1,000" in only(b"text" + b"\n" * 1100, "blank.csv").error


class Endless(io.RawIOBase):
    def __init__(self, opening):
        self.opening, self.served = opening, 0

    def read(self, size):
        data, self.opening = (self.opening + b"a " * size)[:size], b""
        self.served += size
        return data


@pytest.mark.parametrize(
    ("name", "opening"), [("a.txt", b""), ("a.csv", b"text\n"), ("a.jsonl", b'{"text": "')]
)
def test_reading_stops_at_the_size_limit(name, opening):
    stream = Endless(opening)
    assert "limit of 50 MB" in only(stream, name).error
    assert stream.served < 1.1 * MAX_DOCUMENT_SIZE


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv"])
def test_a_table_is_read_only_as_far_as_needed(name):
    row = {"text": "Una frase cualquiera. " * 10}
    content = {
        "a.jsonl": (json.dumps(row) + "\n") * 40_000,
        "a.json": json.dumps([row] * 40_000),
        "a.csv": "text\n" + (row["text"] + "\n") * 40_000,
    }[name]
    stream = io.BytesIO(content.encode())
    assert next(read_upload(stream, name)).id == "1"
    assert stream.tell() < len(content) / 3


@pytest.mark.parametrize(
    "typed",
    [
        *("2024-02-01", "2024-02-01T23:30:00-06:00", "2024/2/1", "20240201", "45323"),
        *("01/02/2024", "1-2-24 10:30", "01.02.2024", "01-feb-24", "February 1st, 2024"),
        *("1 de febrero de 2024", "jueves, 1 de Febrero del 2024"),
        *("Thu, 01 Feb 2024 10:00:00 GMT", "Thu Feb 01 10:00:00 +0000 2024"),
    ],
)
def test_dates_read_in_their_usual_spellings(typed):
    assert parse_date(typed) == "2024-02-01"


@pytest.mark.parametrize("typed", ["", "ayer", "2024", "31/02/2024", "2024-31-01", "1.500,50"])
def test_what_is_no_date_gives_none(typed):
    assert parse_date(typed) == ""


def test_rows_of_several_files_are_numbered_with_their_file(tmp_path):
    first, second = files = [tmp_path / "a.json", tmp_path / "b.json"]
    for file in files:
        file.write_text('{"text": "Hola"}')
    assert [article.id for article in read(first)] == ["1"]
    for articles in (read(tmp_path), read(first, second)):
        assert [article.id for article in articles] == [f"{first}:1", f"{second}:1"]


@pytest.mark.parametrize("make", [lambda: saved(drawn("Hola")), lambda: spoken("Hola")])
def test_onnxruntime_is_told_not_to_report_its_use_before_a_reader_loads_it(make, monkeypatch):
    script = """if True:
        import os, sys, contrasta
        def watch(event, arguments):
            if event == "import" and arguments[0] == "onnxruntime":
                os._exit(0 if os.environ.get("ORT_DISABLE_TELEMETRY") == "1" else 1)
        sys.addaudithook(watch)
        list(contrasta.read("-"))
        sys.exit("it was not loaded")
    """
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    subprocess.run([sys.executable, "-c", script], input=make(), check=True)


def test_the_code_fence_around_a_copied_table_is_no_row():
    article = only(b"```csv\nid,texto\n7,Cierran el puente\n```\n", "a.csv")
    assert (article.id, article.text) == ("7", "Cierran el puente")


def test_every_function_that_a_format_names_exists():
    for format in FORMATS:
        assert len([job for job in (format.articles, format.rows, format.refusal) if job]) == 1
        for function in filter(None, (format.test, format.articles, format.rows)):
            assert callable(load(function))


def test_a_text_loads_no_library_of_another_format():
    script = (
        "import sys; from contrasta.readers import read_upload;"
        "assert next(read_upload('Qué día'.encode(), 'a.txt')).text; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"feedparser", "ftfy", "lxml", "pyarrow", "python_calamine"} & set(loaded)


@pytest.mark.parametrize("opening", ["", "<body>", "<!DOCTYPE html><html>"])
def test_fact_checks_are_found_in_any_part_of_a_page(opening, tmp_path):
    review = {
        "@type": "ClaimReview",
        "claimReviewed": "El mar es dulce",
        "url": "https://a.example",
    }
    script = f'<script type="application/ld+json">{json.dumps(review)}</script>'
    (file := tmp_path / "pegado.txt").write_text(opening + script)
    assert [found.claim for found in read_fact_checks(file)] == ["El mar es dulce"]

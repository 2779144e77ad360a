import gzip
import json

import pytest
from openpyxl import Workbook

from contrasta.errors import InputError
from contrasta.lab.corpora import Columns, read_corpora


def labels(tmp_path, content, name="corpus.csv", **columns):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [example.fake for example in read_corpora([tmp_path / name], Columns(**columns))]


def test_the_layout_of_the_fakedes_test_file(tmp_path):
    book = Workbook()
    book.active.append(["ID", "CATEGORY", "TOPICS", "SOURCE", "HEADLINE", "TEXT", "LINK"])
    book.active.append([1, False, "Salud", "El  BULERO", None, "El limón lo cura todo.", ""])
    book.active.append(
        [2, True, "Salud", "el bulero", "Abre el centro", "Abre el centro\nHoy.", ""]
    )
    book.save(tmp_path / "test.xlsx")
    fake, true = read_corpora([tmp_path / "test.xlsx"])
    assert (fake.fake, fake.text) == (True, "El limón lo cura todo.")
    assert (true.fake, true.text) == (False, "Abre el centro\nHoy.")
    assert fake.source == true.source == "el bulero"


@pytest.mark.parametrize(
    ("header", "fake", "true"),
    [
        ("label", "fake", "true"),
        ("Categoría", "FALSO", "VERDADERO"),
        ("Etiqueta", " Falsa ", "Real"),
        ("is_fake", "TRUE", "FALSE"),
        ("fake", "1", "0"),
        ("¿Es bulo?", "Sí", "no"),
        ("Es falsa", "VERDADERO", "FALSO"),
    ],
)
def test_labels_as_people_write_them(header, fake, true, tmp_path):
    content = f"Texto;{header}\r\nUna noticia;{fake}\r\nOtra más;{true}\r\n".encode("windows-1252")
    assert labels(tmp_path, content) == [True, False]


def test_zero_and_one_are_not_guessed(tmp_path):
    content = "text,label\nUna,0\nOtra,1\n"
    with pytest.raises(InputError, match=r"line 2: the label '0'.*--fake-label"):
        labels(tmp_path, content)
    assert labels(tmp_path, content, fake_label="0") == [True, False]


def test_a_fake_label_that_no_row_has_is_refused(tmp_path):
    with pytest.raises(InputError, match="no row has the label '2'"):
        labels(tmp_path, "text,label\nUna,0\nOtra,1\n", fake_label="2")


def test_a_table_without_labels_names_the_option(tmp_path):
    with pytest.raises(InputError, match="--label-column"):
        labels(tmp_path, "text,nota\nUna,fake\n")
    assert labels(tmp_path, "text,nota\nUna,fake\n", label="nota") == [True]


def test_a_row_without_a_label_is_reported_and_left_out(tmp_path, caplog):
    assert labels(tmp_path, "text,label\nUna,fake\nOtra,\nY otra,true\n") == [True, False]
    assert "line 3: its label is empty" in caplog.text


def test_the_source_falls_back_on_the_link(tmp_path):
    (tmp_path / "c.jsonl").write_text(
        '{"text": "Una", "label": false, "url": "https://A.example/1"}'
    )
    [example] = read_corpora([tmp_path / "c.jsonl"])
    assert (example.fake, example.source) == (True, "a.example")


def test_a_folder_of_fndeepml_in_text_files(tmp_path):
    (tmp_path / "1.txt").write_text("<HEADLINE id=1 type='F'>Uno</HEADLINE>")
    (tmp_path / "2.xml").write_text("<LEAD type='F'>Dos</LEAD><BODY type='T'>Tres</BODY>")
    (tmp_path / "3.xml").write_text("<BODY type='U'>Cuatro</BODY>")
    assert [example.fake for example in read_corpora([tmp_path])] == [True, False, None]


def test_the_splits_of_a_flares_file_share_nothing(tmp_path):
    tag = {"Tag_Start": 0, "Tag_End": 3, "5W1H_Label": "WHO", "Reliability_Label": "no confiable"}
    rows = (json.dumps({"Text": f"Ana dijo {n}", "Tags": [tag]}) for n in range(60))
    file = tmp_path / "flares.json"
    file.write_bytes(gzip.compress("\n".join(rows).encode()))
    splits = [read_corpora([f"{file}#{name}"]) for name in ("train", "dev", "test")]
    texts = [example.text for split in splits for example in split]
    assert sorted(texts) == sorted(example.text for example in read_corpora([file]))
    assert splits[2][0].document.spans[0].wording == "unreliable"

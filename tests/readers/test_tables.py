import csv
import gzip
import io
import json
import sys
import zipfile
from datetime import datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from contrasta import Article, Failure
from contrasta.errors import InputError
from contrasta.readers import read_upload
from contrasta.readers.tables import Field, read_records

ROWS = [
    ("007", "Año récord", "La señora dijo: «sí», y «no»; costó 5 €."),
    ("1234567890123456789", "Más", "Primera línea\nSegunda línea"),
]
HEADER = ("id", "headline", "text")
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def marked_up(rows, row, cell):
    return "".join(row.format("".join(cell.format(c) for c in cells)) for cells in rows)


def page(rows):
    table = marked_up(rows, "<tr>{}</tr>", "<td>{}</td>").replace("a\nS", "a<br>S")
    return f"<html><title>Informe</title><table>{table}</table></html>"


def open_document(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    table = marked_up(rows, "<table:table-row>{}</table:table-row>", cell)
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            '<office:document-content><office:spreadsheet><table:table table:name="Hoja">'
            f"{table}</table:table></office:spreadsheet></office:document-content>",
        )
    return stream.getvalue()


def parquet(objects):
    pq.write_table(pa.Table.from_pylist(objects), stream := io.BytesIO())
    return stream.getvalue()


def articles(content, name="t.csv", **options):
    return list(
        read_upload(content.encode() if isinstance(content, str) else content, name, **options)
    )


def texts(content, name="t.csv", **options):
    return [getattr(item, "text", None) for item in articles(content, name, **options)]


class Pipe(io.BytesIO):
    def seekable(self):
        return False


CLEAN = delimited([HEADER, *ROWS])
SPANISH = delimited([("ID", "Título ", "CUERPO"), *ROWS], delimiter=";")
LINES = "".join(json.dumps(row) + "\n" for row in OBJECTS)
SPELLINGS = {
    "clean.csv": CLEAN,
    "capitals.CSV": CLEAN,
    "excel.csv": SPANISH.encode("cp1252"),
    "excel-utf8.csv": SPANISH.encode("utf-8-sig"),
    "excel-unicode.txt": delimited([HEADER, *ROWS], delimiter="\t").encode("utf-16"),
    "hint.csv": "sep=;\n" + SPANISH,
    "titled.csv": "Noticias\nFecha:;marzo, 2024\n;;\n" + SPANISH + ";;\n \n",
    "joined.csv": "".join("\ufeff" + delimited([HEADER, row]) for row in ROWS),
    "mac.csv": delimited([HEADER, *ROWS], lineterminator="\r", quoting=csv.QUOTE_ALL),
    "bars.csv": delimited([HEADER[::-1], *(row[::-1] for row in ROWS)], delimiter="|"),
    "wrapped-header.csv": delimited([("id", "titular", "Texto de\nla noticia"), *ROWS]),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "lines.jsonl": LINES,
    "lines.json": LINES,
    "commented.jsonl": "// exportado\n" + LINES.replace("\n", ",\r\n\r\n"),
    "array.json": json.dumps(OBJECTS, indent=2),
    "array.jsonl": json.dumps(OBJECTS, ensure_ascii=False).encode("utf-16"),
    "wrapped.json": json.dumps({"total": 2, "tags": ["a"], "data": OBJECTS}),
    "keyed.json": json.dumps(dict(enumerate(OBJECTS))),
    "by-columns.json": json.dumps({k: {"0": OBJECTS[0][k], "1": OBJECTS[1][k]} for k in HEADER}),
    "lists.json": json.dumps({name: [row[name] for row in OBJECTS] for name in HEADER}),
    "split.json": json.dumps({"columns": HEADER, "index": [0, 1], "data": ROWS}),
    "two-arrays.json": json.dumps({"enero": OBJECTS[:1], "febrero": OBJECTS[1:]}),
    "response.json": json.dumps({"status": "ok", "message": "Hecho", "data": {"rows": OBJECTS}}),
    "pages.json": json.dumps([{"page": 1, "items": [row]} for row in OBJECTS]),
    "script.js": f"window.YTD.tweets.part0 = {json.dumps([{'tweet': r} for r in OBJECTS])};",
    "page.html": page([HEADER, *ROWS]),
    "page.xls": page([HEADER, *ROWS]),
    "tabs.xls": delimited([HEADER, *ROWS], delimiter="\t"),
    "book.ods": open_document([HEADER, *ROWS]),
    "numbers.jsonl": LINES.replace('"1234567890123456789"', "1234567890123456789"),
    "book.xlsx": saved(
        workbook([["Notas"]], [["Informe"], [], ["", *HEADER], *(["", *r] for r in ROWS)])
    ),
    "two-sheets.xlsx": saved(workbook([HEADER, ROWS[0]], [HEADER, [], ROWS[1]])),
    "table.parquet": parquet(OBJECTS),
    "table.parquet.gz": gzip.compress(parquet(OBJECTS)),
}


@pytest.mark.parametrize("name", SPELLINGS)
@pytest.mark.parametrize("piped", [False, True])
def test_every_spelling_of_a_table_reads_the_same(name, piped):
    content = SPELLINGS[name]
    content = content.encode() if isinstance(content, str) else content
    found = read_upload(Pipe(content), "stdin") if piped else read_upload(content, name)
    assert list(found) == [Article(text, headline, id=id) for id, headline, text in ROWS]


def test_a_fakedes_shaped_sheet_keeps_its_other_columns():
    header = ["Id", "Category", "Topic", "Source", "Headline", "Text", "Link"]
    headline, link = "Abre el hospital nuevo", "https://www.faro.example/1"
    row = [1, False, "Salud", "El Faro", headline, f"{headline}\nTiene 20 camas.", link]
    [article] = articles(saved(workbook([header, row])), "t.xlsx")
    assert (article.id, article.domain) == ("1", "faro.example")
    assert article.content == "Abre el hospital nuevo\nTiene 20 camas."
    assert article.extra == {
        "Category": "false",
        "Topic": "Salud",
        "Source": "El Faro",
        "Link": link,
    }


def test_cells_of_a_workbook_read_as_they_show():
    book = workbook([["id", "texto", "fecha"], [7, "Uno_x000D_\ndos", datetime(2024, 3, 1)]])
    book.worksheets[0]["A2"].number_format = "000"
    [article] = articles(saved(book), "t.xlsx")
    assert (article.id, article.text, article.date) == ("007", "Uno\ndos", "2024-03-01")


def test_a_stray_cell_far_down_a_sheet_is_one_bad_row():
    book = workbook([[], ["", "id", "texto"], ["", 1, "Hola"]])
    book.worksheets[0]["B50000"] = 7
    good, bad = articles(saved(book), "t.xlsx")
    assert good.text == "Hola"
    assert bad.error == "t.xlsx, sheet 'Sheet', row 50000, id '7': its text is empty or missing"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize("cell", ["XFD1048576", "CA1048576"])
def test_a_far_off_cell_cannot_exhaust_memory(cell):
    book = workbook([["texto"], ["Hola"]])
    book.worksheets[0][cell] = "x"
    [failure] = articles(saved(book), "t.xlsx")
    assert "sheet 'Sheet'" in failure.error and "limit of 300 MB" in failure.error


def test_a_formula_with_no_result_is_named():
    rows = [["texto", "n"], ['="a"&"b"'], ["Hola", "=1+1"], ["#REF!"], ["=A3"]]
    first, good, broken, last = articles(saved(workbook(rows)), "t.xlsx")
    assert good.text == "Hola"
    assert "row 2: its text is a formula with no saved result" in first.error
    assert "row 4: its text is the error #REF!" in broken.error
    assert "row 5: its text is a formula with no saved result" in last.error


def test_every_sheet_is_read_or_named():
    book = workbook(
        [["Mensaje", "Grupo"], ["uno", "a"]],
        [["Febrero"], [], ["Mensaje", "Grupo"], ["dos", "b"]],
        [["Aviso recibido", "Grupo"], ["Mañana cortan toda el agua", "c"]],
        [["Grupo", "Total"], ["a", 1]],
        [["Mensaje"], ["oculto"]],
        [],
    )
    book.worksheets[4].sheet_state = "hidden"
    skips = []
    first, second, unread = articles(saved(book), "t.xlsx", on_skip=skips.append)
    assert (first.text, second.text) == ("uno", "dos")
    assert "sheet 'Sheet2': it was not read" in unread.error and "'Aviso recibido'" in unread.error
    assert sorted(skip.split("'")[1] for skip in skips) == ["Sheet3", "Sheet4"]


def test_sheets_may_name_their_text_column_differently():
    book = workbook([["id", "Texto"], [1, "uno"]], [["Mensaje"], ["dos"]], [["Notas"], ["texto"]])
    assert texts(saved(book), "t.xlsx") == ["uno", "dos"]


def test_a_piped_table_needs_only_its_text_column():
    assert texts("text,label\nuno,1\ndos,0\n", "stdin") == ["uno", "dos"]
    assert texts("id, texto\n1, uno\n", "stdin") == ["uno"]
    assert texts("frase\nuno\ndos\n", "stdin", text_column="frase") == ["uno", "dos"]


def test_rows_without_an_id_are_numbered_from_one():
    assert [a.id for a in articles("texto,id\na,\n\nb,x\nc,\n")] == ["1", "x", "3"]


def test_a_table_of_one_column_keeps_its_commas():
    assert texts('texto\nHola, mundo; adiós\n"Dos\nlíneas"\n') == [
        "Hola, mundo; adiós",
        "Dos\nlíneas",
    ]


def test_a_data_row_is_not_taken_for_the_header():
    assert texts("texto,tipo,origen\nHola,mensaje,enlace\n") == ["Hola"]


@pytest.mark.parametrize("header", ["Texto;Cuerpo", "Texto;Texto"])
def test_an_ambiguous_text_column_names_the_candidates_and_the_option(header):
    table = f"{header};n\nuno;dos;3\n"
    [failure] = articles(table)
    assert "several columns" in failure.error
    assert "'Texto', '" in failure.error and "'n'" not in failure.error
    assert "--text-column" in failure.error
    assert texts(table, text_column="Texto") == ["uno"]


def test_a_plain_name_beats_a_loose_one():
    assert texts("Publicación,Texto\nEl Faro,Hola\n") == ["Hola"]


def test_a_headline_stands_in_for_the_text_only_when_no_column_could_hold_it():
    assert articles("id,titular\n1,Hola\n") == [Article("", "Hola", id="1")]
    [failure] = articles("titular,desarrollo\nHola,Adiós\n")
    assert "'titular', 'desarrollo'" in failure.error
    assert texts("titular,desarrollo\nHola,Adiós\n", text_column="DESARROLLO") == ["Adiós"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b"2,", "empty"),
        (b"2,Hola, mundo", "3 cells"),
        (b'2,"Sin cerrar', "never closed"),
        (b"2," + b"a " * 600_000, "limit"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_csv_row_is_reported_and_the_rest_go_on(row, cause):
    first, bad, *rest = articles(
        'id,text\n1,"Añó\ndos"\n'.encode() + row + b'\n3,Tres\n4,"Cua, tro"\n'
    )
    assert [first.text, *(article.text for article in rest)] == ["Añó\ndos", "Tres", "Cua, tro"]
    assert bad.id == "2"
    assert bad.error.startswith("t.csv, row 3 (line 4), id '2': ") and cause in bad.error


def test_a_typed_text_may_open_with_a_quotation():
    assert texts('id\ttext\n1\t"No iré", dijo\n2\tFin\n', "t.tsv") == ['"No iré", dijo', "Fin"]


@pytest.mark.parametrize(
    "line",
    ['{"text": "cortado', '{"text": "a",', "{", "no es JSON", "12 casos", "[1, 2]", "[roto",
     '"suelto"', "null",
     '{"text": {"a": 1}}', '{"text": "\\ud83d"}', '{"otro": 1}', '{"text": null, "id": 2}'],
)  # fmt: skip
def test_a_bad_json_line_is_reported_and_the_rest_go_on(line):
    found = articles(f'{{"text": "uno"}}\n{line}\n{line}\n{{"text": "dos", "n": NaN}}\n', "t.jsonl")
    assert [type(item) for item in found] == [Article, Failure, Failure, Article]
    assert found[2].error.startswith("t.jsonl, line 3")
    assert (found[3].id, found[3].text) == ("4", "dos")


def test_a_bad_object_in_an_indented_array_costs_only_itself():
    array = json.dumps([{"text": "uno"}, {"text": "MAL", "n": [{}]}, {"text": "tres"}], indent=2)
    assert texts(array.replace('"MAL"', "MAL"), "t.json") == ["uno", None, "tres"]


def test_a_json_array_that_is_cut_short_says_so():
    first, failure = articles('[{"text": "uno"}, ', "t.json")
    assert first.text == "uno"
    assert "cut short" in failure.error


def test_a_sheet_whose_text_column_gained_a_word_is_read_and_says_so():
    first, second = (
        [["Fecha", name], ["ayer", name.lower()]] for name in ("Mensaje", "Mensaje leído")
    )
    skips = []
    found = read_upload(saved(workbook(first, second)), "t.xlsx", on_skip=skips.append)
    assert [article.text for article in found] == ["mensaje", "mensaje leído"]
    assert "'Mensaje leído' was read as 'Mensaje'" in skips[0]


def test_json_may_hold_bare_texts_or_a_list_of_paragraphs():
    assert texts('["uno", "dos"]', "t.json") == ["uno", "dos"]
    assert texts('{"text": ["uno", "dos"]}', "t.json") == ["uno\ndos"]


def test_a_telegram_export_keeps_its_styled_words():
    chat = {"messages": [{"text": ["Mira ", {"type": "bold", "text": "esto"}, ", ya"]}]}
    assert texts(json.dumps(chat), "result.json") == ["Mira esto, ya"]


def test_json_is_read_across_buffer_boundaries():
    objects = [{"text": f"ñ{n} " * (n * 37 % 900) + "fin", "ok": True} for n in range(400)]
    objects.append({"text": "é" * 300_000})
    assert texts(json.dumps(objects), "t.json") == [row["text"] for row in objects]


@pytest.mark.parametrize(
    ("typed", "dates"),
    [
        (["01/02/2024", "31/01/2024"], ["2024-02-01", "2024-01-31"]),
        (["01/02/2024", "1/31/2024"], ["2024-01-02", "2024-01-31"]),
        (["ayer", "45323"], ["ayer", "2024-02-01"]),
    ],
)
def test_dates_are_day_first_unless_their_column_shows_otherwise(typed, dates):
    found = articles(delimited([("texto", "fecha"), *(("Hola", date) for date in typed)]))
    assert [article.date for article in found] == dates
    assert [article.extra["fecha"] for article in found] == typed


@pytest.mark.parametrize(
    ("cells", "date"),
    [
        ({"Fecha de entrada": "02/03/2026", "Fecha de respuesta": "04/03/2026"}, "2026-03-02"),
        ({"Fecha de respuesta": "04/03/2026", "Fecha": "02/03/2026"}, "2026-03-02"),
        ({"Marca temporal": "2/3/2026 10:15:00"}, "2026-03-02"),
        ({"received_date": "3/31/2026"}, "2026-03-31"),
        ({"Fecha de nacimiento": "02/03/1970", "Last update": "02/03/2026"}, ""),
        ({"Fecha límite": "cuanto antes"}, ""),
    ],
)
def test_a_date_is_found_under_a_name_of_the_newsrooms_own(cells, date):
    (found,) = articles(delimited([("texto", *cells), ("Hola", *cells.values())]))
    assert (found.date, found.extra) == (date, cells)


def test_an_empty_cell_is_named_by_the_column_that_was_picked(tmp_path):
    file = tmp_path / "avisos.csv"
    file.write_text("Canal;Consulta\nWeb;El mar es dulce\nWeb;\n")
    _, bad = read_records(file, [Field("text", required=True, column="Consulta")])
    assert bad.error == f"{file}, line 3: its Consulta is empty or missing"


def test_records_of_any_kind_can_be_read(tmp_path):
    file = tmp_path / "bulos.csv"
    file.write_text("Afirmación;Otro\nEl mar es dulce;1\n;2\n", encoding="cp1252")
    good, bad = read_records(file, [Field("claim", "afirmación", required=True)])
    assert (good["claim"], good.cells_except("claim")) == ("El mar es dulce", {"Otro": "1"})
    assert bad.error == f"{file}, line 3: its claim is empty or missing"
    with pytest.raises(InputError, match="no column is named 'url'"):
        list(read_records(file, [Field("url", required=True)]))


@given(
    st.lists(st.text('añ€😀 ,;\t|"\n', max_size=30).map(lambda text: f"x{text}x"), min_size=1),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_text_survives_a_csv(cells, separator, encoding):
    table = delimited([("id", "text"), *enumerate(cells)], delimiter=separator)
    assert texts(table.encode(encoding)) == cells


@settings(deadline=None)
@given(
    st.sampled_from(sorted(SPELLINGS)), st.integers(0, 5000), st.binary(max_size=4), st.booleans()
)
def test_a_damaged_table_never_raises(name, at, noise, cut):
    content = SPELLINGS[name]
    content = content.encode() if isinstance(content, str) else content
    at %= len(content)
    assert articles(content[:at] + noise + (b"" if cut else content[at + len(noise) :]), name)


def test_decomposed_accents_in_any_field_are_composed():
    [article] = articles("texto,autor\nHola,Ine\u0301s\n")
    assert article.author == "Inés"


SAVERS = {
    "t.csv": delimited,
    "t.txt": lambda rows: delimited(rows, delimiter="\t").encode("utf-16"),
    "t.xlsx": lambda rows: saved(workbook(rows)),
    "t.html": page,
}


@pytest.mark.parametrize("name", SAVERS)
@pytest.mark.parametrize("first", ["Fecha", "Canal"])
def test_a_text_column_of_unknown_name_is_a_question(name, first):
    cell = {"Fecha": "01/03/2025", "Canal": "Enlace"}[first]
    kinds = ("Audio", "Texto", "Imagen")
    rows = [(cell, kind, f"Dicen que mañana cortan el agua {n}") for n, kind in enumerate(kinds)]
    table = SAVERS[name]([(first, "Formato", "Consulta"), *rows])
    [failure] = articles(table, name)
    assert "'Formato', 'Consulta'; pick one with --text-column" in failure.error
    assert texts(table, name, text_column="Consulta") == [row[2] for row in rows]


@pytest.mark.parametrize("notes", ["Exportado:,ayer\n", "Grupo,Vecinos\n\n", "Avisos\n"])
def test_notes_may_be_as_wide_as_the_header(notes):
    assert texts(f"{notes}Mensaje,Canal\nHola,web\n") == ["Hola"]


@pytest.mark.parametrize(
    ("table", "found"),
    [
        ('id,texto\n1,"Abre\n2,Dos\n3,Tele de 55"\n4,Fin', [None, "Dos", 'Tele de 55"', "Fin"]),
        ('texto,grupo\n"Abre,Cole\nDos,Casa\nDe 55",Casa', [None, "Dos", 'De 55"']),
        ('id,texto\n1,"Uno\n2, dos\n3, tres"', ["Uno\n2, dos\n3, tres"]),
        ("texto,grupo\nEs falso que\n\nllueva,Cole\nDos,Casa", [None, "Dos"]),
        ("id,texto,grupo\n1,Es falso que\nllueva,Cole\n2,Dos,a\n3,Tres,b", [None, "Dos", "Tres"]),
        ("id,texto,nota\n1,Uno\n2,Dos\n3,Tres,a\n4,Fin,b", ["Uno", "Dos", "Tres", "Fin"]),
        ("texto,nota\nUno\nDos\nTres,a", ["Uno", "Dos", "Tres"]),
    ],
)
def test_rows_are_neither_merged_nor_split_in_silence(table, found):
    assert texts(table) == found


@pytest.mark.parametrize(
    ("value", "found"),
    [
        ({"text": "Nota", "comments": [{"text": "Bien"}]}, ["Nota"]),
        ({"message": "Hola", "status": "leído"}, ["Hola"]),
        ({"desarrollo": "Muy largo. " * 20, "comments": [{"text": "Bien"}]}, [None]),
        ({"a": [{"texto": "uno"}], "b": [{"aviso": "Cortan el agua hoy"}]}, ["uno", None]),
        ({"autores": [{"nombre": "Ana"}], "mensajes": ["uno", "dos"]}, ["uno", "dos"]),
    ],
)
def test_a_json_object_is_a_row_or_gives_all_of_its_rows(value, found):
    assert texts(json.dumps(value), "t.json") == found


def test_a_merged_cell_of_a_page_shifts_no_column():
    table = "<table><tr><th>grupo<th>texto<tr><td rowspan=2>Cole<td>uno<tr><td>dos</table>"
    assert texts(table, "t.xls") == ["uno", "dos"]


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.sampled_from(sorted(SAVERS)),
    st.lists(
        st.sampled_from(["", "Texto", "Hola, qué tal", 'Tele de 55"', "Año; día"]), min_size=2
    ),
)
def test_rows_in_are_articles_plus_errors(name, cells):
    rows = [(f"M-{number}", cell, "Texto") for number, cell in enumerate(cells)]
    found = articles(SAVERS[name]([("id", "mensaje", "tipo"), *rows]), name)
    assert [(item.id, getattr(item, "text", "")) for item in found] == [row[:2] for row in rows]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize(
    "beside", [(), ("7",), ("1/2/2026", "Ana"), ("1/2/2026", "Texto"), ("M-1", "Ana")]
)
def test_a_table_with_no_header_keeps_its_first_row(name, beside):
    texts = ["Dicen que cierran el metro, el bus, el tren", "Suben la luz, el gas, el pan"]
    rows = [(*beside, text) for text in texts]
    content = saved(workbook(rows)) if name == "a.xlsx" else delimited(rows, delimiter=";").encode()
    column = f"column {len(beside) + 1}"
    [failure] = read_upload(content, name)
    assert "no header" in failure.error and repr(column) in failure.error
    assert [row.text for row in read_upload(content, name, text_column=column)] == texts


def test_a_question_above_answers_is_a_header():
    question = "¿Qué quieres que verifiquemos hoy?"
    content = delimited([("Marca temporal", question), ("1/2/2026 9:30", "Cierran el metro")])
    [failure] = read_upload(content.encode(), "a.csv")
    assert repr(question) in failure.error


def test_a_message_with_a_comma_is_not_the_header_of_a_bare_list():
    texts = ["¿Es verdad que cierran el metro?", "Eso dicen, el lunes", "No me lo creo"]
    rows = read_upload("\n".join(texts).encode(), "a.csv", text_column="column 1")
    assert [row.text for row in rows] == texts


def test_a_title_is_not_the_header_of_a_table_with_none():
    content = b"Avisos\n1;Cierran el metro, dicen, hoy\n2;Suben las pensiones otra vez\n"
    title, *rows = read_upload(content, "a.csv", text_column="column 2")
    assert "line 1" in title.error and rows[0].text == "Cierran el metro, dicen, hoy"

import csv
import io

import openpyxl
import pyarrow.parquet as pq
import pytest

from contrasta import Failure
from contrasta.writers import write, xlsx


def written(results, format):
    stream = io.BytesIO()
    write(results, stream, format, "en")
    stream.seek(0)
    return stream


def rows_of(results, format):
    stream = written(results, format)
    if format == "csv":
        return list(csv.DictReader(io.TextIOWrapper(stream, "utf-8-sig", newline="")))
    if format == "parquet":
        return pq.read_table(stream).to_pylist()
    sheets = [list(sheet.values) for sheet in openpyxl.load_workbook(stream)]
    return [dict(zip(sheet[0], row, strict=True)) for sheet in sheets for row in sheet[1:]]


every_format = pytest.mark.parametrize("format", ["csv", "xlsx", "parquet"])


@every_format
def test_a_row_keeps_the_three_signals_apart(report, format):
    (row,) = rows_of([report], format)
    assert (row["id"], row["verdict"], float(row["p_fake"])) == ("007", "likely_fake", 0.91)
    counts = ("repeated_claims", "false_spans", "unreliable_wording_spans", "partial_wording_spans")
    assert [int(row[name]) for name in counts] == [1, 1, 1, 1]
    assert row["fact_checks"] == (
        "Repeats the claim: «El agua borra la memoria» "
        "(Bulo [false], La Lupa, 2024-03-13, https://lupa.example/agua)"
    )
    assert row["unanswered"] == "WHEN WHY"


@every_format
def test_every_extra_column_passes_through_even_if_it_comes_last(bare, format):
    results = [
        bare(extra={"canal": "a\nb", "verdict": "mío", "input_verdict": "otro"}),
        Failure("2", "no text", {"canal": "c"}),
        bare(date="2024-02-01", extra={"tuit": "1234567890123456789", "date": "1/2/2024"}),
    ]
    first, failed, last = rows_of(results, format)
    assert (first["canal"], first["verdict"]) == ("a\nb", "uncertain")
    assert (first["input_input_verdict"], first["input_verdict"]) == ("mío", "otro")
    assert (failed["error"], failed["canal"]) == ("no text", "c")
    assert (last["tuit"], last["date"]) == ("1234567890123456789", "1/2/2024")


@every_format
def test_a_text_that_was_not_analysed_has_no_counts(bare, format):
    assert rows_of([bare()], format)[0]["repeated_claims"] in ("", None)


@every_format
def test_no_results_make_a_table_without_rows(format):
    assert rows_of([], format) == []


@pytest.mark.parametrize("formula", ["=1+1", "+A1", "-1+cmd", "@SUM(A1)", "\t=1+1"])
def test_a_csv_cell_or_header_is_never_a_formula(bare, formula):
    (row,) = rows_of([bare(id=formula, extra={formula: "-5,5"})], "csv")
    assert row["id"] == f"'{formula}"
    assert row[f"'{formula}"] == "-5,5"


def test_csv_has_a_byte_order_mark_in_a_file_and_none_in_a_pipe(bare):
    class Pipe(io.BytesIO):
        def seekable(self):
            return False

    pipe = Pipe()
    write([bare()], pipe, "csv")
    assert pipe.getvalue().startswith(b"id,verdict,")
    assert written([bare()], "csv").getvalue() == b"\xef\xbb\xbf" + pipe.getvalue()


@pytest.mark.parametrize("text", ["=1+1", "https://faro.example", "007", "<r><t>x</t></r>"])
def test_an_xlsx_cell_is_text(bare, text):
    cell = openpyxl.load_workbook(written([bare(id=text)], "xlsx")).active["A2"]
    assert (cell.value.rstrip(), cell.data_type, cell.hyperlink) == (text, "s", None)


def test_xlsx_shows_where_a_text_is_too_long_for_a_cell(bare):
    (row,) = rows_of([bare("🚨" * 20_000)], "xlsx")
    assert row["text"] == "🚨" * 16_383 + "…"


def test_xlsx_goes_on_to_another_sheet_when_one_is_full(bare, monkeypatch):
    monkeypatch.setattr(xlsx, "ROWS_PER_SHEET", 2)
    assert [row["id"] for row in rows_of([bare(id=c) for c in "abcde"], "xlsx")] == [*"abcde"]


def test_parquet_offsets_count_its_text_column(report):
    (row,) = rows_of([report], "parquet")
    span = row["spans"][1]
    assert (row["text"][span["start"] : span["end"]], span["label"]) == ("Unos expertos", "WHO")
    assert row["matches"][0]["fact_check"]["rating"] == "Bulo"

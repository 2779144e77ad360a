import csv
import gzip
import json
import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from contrasta.cli.main import main
from contrasta.document import FactCheck, Framing, Ruling
from contrasta.evidence import Store
from contrasta.evidence.claim_review import to_claim_review
from contrasta.evidence.merging import Changes
from contrasta.evidence.ratings import ruling_in_words

HOAX = "El puente de Valdecierzo se ha hundido"
CORRECTION = FactCheck(
    "No, el puente de Valdecierzo no se ha hundido",
    "https://lupa.example/puente",
    "La Lupa",
    veracity=Ruling.FALSE,
    framing=Framing.CORRECTION,
    hoax=HOAX,
)
RATING = FactCheck(HOAX, "", "", "Falso", Ruling.FALSE, date="2024-03-05", framing=Framing.CLAIM)

PIECES = [*"'\"=+-@,;\t\n\r\xa0\x1b\u2028\ufeff😀ñ1 ", "n\u0303", "&amp;", "<b>", '"@type":']
# No reader, and no desk, lets a text open with a space.
TEXTS = st.lists(st.sampled_from([*PIECES, "el ajo"]), max_size=4).map(
    lambda p: "".join(p).lstrip(" ")
)
WORDS = TEXTS.filter(str.strip)
LINKS = st.sampled_from(["https://a.example/?a=1&copy=2", "http://b.example/ñ,x y", "https://c.ex"])
FACT_CHECKS = st.builds(
    FactCheck,
    claim=WORDS,
    url=LINKS,
    publisher=WORDS,
    rating=TEXTS | st.sampled_from(["Falso", "Cierto", "Tres tomates", "4/5", "5"]),
    veracity=st.sampled_from(Ruling),
    title=TEXTS,
    date=st.sampled_from(["", "2024-03-05", "1999-12-31"]),
    language=st.sampled_from(["", "es", "ca"]),
    licence=TEXTS | LINKS,
    appearances=st.lists(LINKS, unique=True).map(tuple),
    framing=st.sampled_from(Framing),
    hoax=TEXTS,
).map(lambda check: replace(check, veracity=ruling_in_words(check.rating) or check.veracity))


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.jsonld", "a.csv.gz", "a.json.gz"])
@settings(max_examples=20)
@given(fact_checks=st.lists(FACT_CHECKS, min_size=1, max_size=8))
@example(fact_checks=[CORRECTION, CORRECTION, replace(CORRECTION, claim="'=1+1", title="-Hola")])
def test_a_round_trip_changes_nothing(tmp_path_factory, put, name, fact_checks):
    folder = tmp_path_factory.mktemp("trip")
    first, second = Store(folder / "first.db"), Store(folder / "second.db")
    put(first, *fact_checks)
    before, revision = list(first), first.revision()
    assert main(["facts", "export", "-o", str(folder / name), "--db", str(first.path)]) == 0
    for store in (first, second):
        assert main(["facts", "import", str(folder / name), "--db", str(store.path)]) == 0
        assert list(store) == before
    assert first.revision() == revision


def test_the_format_follows_the_name_under_its_gz(facts, store):
    store.add([CORRECTION])
    facts("export", "-o", "a.csv.gz")
    assert gzip.decompress(Path("a.csv.gz").read_bytes()).decode("utf-8-sig").startswith("claim,")


def test_a_csv_runs_no_formula_and_takes_a_corrected_rating(facts, store, add):
    before = add("=1+1 es lo que cuesta el pan")
    facts("export", "-o", "a.csv")
    text = Path("a.csv").read_text("utf-8-sig")
    assert next(csv.DictReader(text.splitlines()))["claim"] == f"'{before.claim}"
    Path("a.csv").write_text(text.replace("Falso", "Cierto").replace("2024-03-05", "5/3/2024"))
    facts("import", "a.csv")
    assert list(store) == [replace(before, rating="Cierto", veracity=Ruling.TRUE)]


def test_a_csv_survives_a_spanish_spreadsheet(facts, store):
    store.add([CORRECTION])
    before = list(store)
    facts("export", "-o", "a.csv")
    header, row = Path("a.csv").read_text("utf-8-sig").splitlines()
    Path("a.csv").write_text(f"{header.title()}\n{row.replace(',false,', ',FALSO,')}\n")
    store.path.unlink()
    facts("import", "a.csv")
    assert list(store) == before


def test_claim_review_publishes_a_corrections_hoax_as_the_false_claim():
    review = to_claim_review(CORRECTION)
    assert review["claimReviewed"] == review["itemReviewed"]["text"] == HOAX
    assert (review["name"], review["reviewRating"]["ratingValue"]) == (CORRECTION.claim, 1)


@pytest.mark.parametrize("framing", [Framing.CORRECTION, Framing.AMBIGUOUS, Framing.COMMENTARY])
def test_claim_review_rates_no_words_that_may_be_a_correction(framing):
    unclear = replace(CORRECTION, rating="Falso", framing=framing, hoax="")
    assert "reviewRating" not in to_claim_review(unclear)


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv"])
def test_ratings_without_a_link_survive_a_table(facts, store, put, name):
    put(store, RATING, replace(RATING, rating="Engañoso", veracity=Ruling.MIXED))
    before = list(store)
    facts("export", "-o", name)
    store.path.unlink()
    assert facts("import", name)[0] == 0
    assert list(store) == before
    assert store.add(before) == Changes(unchanged=2)


def test_claim_review_asks_for_a_missing_link_and_publisher(facts, store, put):
    put(store, RATING, CORRECTION)
    status, output, messages = facts("export", "--format", "claimreview")
    assert (status, output) == (1, "")
    assert "--url" in messages and "--publisher" in messages
    given = ("--url", "https://diario.example/bulos", "--publisher", "Diario del Valle")
    assert facts("export", "-o", "a.json", *given)[0] == 0
    assert [(r["url"], r["author"]["name"]) for r in json.loads(Path("a.json").read_text())] == [
        (given[1], given[3]),
        (CORRECTION.url, "La Lupa"),
    ]
    assert "2 unchanged" in facts("import", "a.json")[2]


def test_a_workbook_is_not_replaced_by_text(facts, store):
    store.add([CORRECTION])
    Path("bulos.xlsx").write_text("bueno")
    status, _, messages = facts("export", "-o", "bulos.xlsx")
    assert (status, Path("bulos.xlsx").read_text()) == (1, "bueno")
    assert ".csv" in messages


@pytest.mark.parametrize("cause", ["does not exist", "is empty"])
def test_a_mistyped_store_does_not_replace_a_good_export(facts, store, cause):
    if cause == "is empty":
        store.add([])
    Path("good.csv").write_text("bueno")
    status, _, messages = facts("export", "-o", "good.csv")
    assert (status, Path("good.csv").read_text()) == (1, "bueno")
    assert cause in messages


@pytest.mark.parametrize("command", [("facts", "export"), ("check", "--quick", "nota.txt")])
@pytest.mark.parametrize("name", ["store.db", "store.db-wal", "other.db", "other.db-wal", "notas"])
def test_no_output_replaces_a_database(store, command, name, capsys):
    Path("nota.txt").write_text(HOAX)
    for each in (store, Store("other.db")):
        each.add([CORRECTION])
    with closing(sqlite3.connect("notas")) as connection:
        connection.execute("CREATE TABLE notas (texto)")
    before = {file: file.read_bytes() for file in Path().iterdir()}
    assert main([*command, "--format", "jsonl", "-o", name, "--db", "store.db"]) == 1
    assert "a un almacén o a una base de datos" in capsys.readouterr().err
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


def test_a_dash_is_standard_output(facts, store):
    store.add([CORRECTION])
    assert json.loads(facts("export", "-o", "-")[1])["hoax"] == HOAX
    assert not Path("-").exists()


def test_a_pipe_is_written_to_and_stays_a_pipe(facts, store):
    store.add([CORRECTION])
    os.mkfifo(pipe := Path("pipe"))
    with ThreadPoolExecutor() as pool:
        received = pool.submit(pipe.read_text)
        assert facts("export", "-o", pipe)[0] == 0
    assert (json.loads(received.result())["hoax"], pipe.is_fifo()) == (HOAX, True)

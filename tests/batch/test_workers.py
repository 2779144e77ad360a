import json
import os
import signal
import subprocess
import sys
from contextlib import closing
from dataclasses import dataclass
from multiprocessing import active_children
from pathlib import Path

import pyarrow
import pytest

from contrasta import Article, Checker, ContrastaError, Failure, read
from contrasta.batch import check_all
from contrasta.batch.job import Settings
from contrasta.batch.processes import in_processes
from contrasta.document import FactCheck
from contrasta.errors import ModelError
from contrasta.evidence import Store
from contrasta.narratives.finding import find_narratives
from contrasta.readers import page, read_upload
from contrasta.readers.pending import from_plain, to_plain
from contrasta.storage.file import connect
from tests.readers.samples import mail, pdf


@pytest.fixture(scope="module")
def expected(rows, checker):
    return [checker.check(article) for article in read_upload(rows, "posts.jsonl")]


def test_results_depend_on_neither_neighbours_nor_workers(table, expected):
    assert any(report.spans for report in expected)
    assert list(check_all(read(table), workers=1)) == expected
    assert list(check_all(reversed(list(read(table))), workers=2)) == expected[::-1]


def test_the_workers_extract_the_pages(pages, monkeypatch):
    texts = [article.content for article in read(pages)]
    here, read_page = [], page.read_page
    monkeypatch.setattr(page, "read_page", lambda source: here.append(1) or read_page(source))
    assert [report.text for report in check_all(read(pages), quick=True, workers=2)] == texts
    assert len(here) < len(texts) / 4


def test_whatever_is_found_can_travel_to_a_cluster():
    files = {"a.pdf": pdf(["Hola"]), "a.srt": b"00:01.0 --> 00:02.0\nHola", "a.txt": b""}
    found = list(read_upload(mail(attachments=files).as_bytes(), "a.eml").found)
    assert [type(item).__name__ for item in found] == ["Article", "Pending", "Article", "Failure"]
    assert [from_plain(json.loads(json.dumps(to_plain(item)))) for item in found] == found


def test_failures_keep_their_place_and_texts_need_no_wrapping(stories):
    failure = Failure("2", "unreadable")
    first, second, third = check_all([stories[0], failure, Article(stories[1])], quick=True)
    assert (first.text, second, third.text) == (stories[0], failure, stories[1])


def test_a_few_articles_start_no_process(stories):
    assert not any(active_children() for _ in check_all(stories[:5]))


def test_a_long_run_loads_no_model_beside_the_workers(table, expected, monkeypatch):
    monkeypatch.setattr(Checker, "__init__", None)
    assert list(check_all(read(table), workers=2)) == expected


def test_a_store_is_indexed_before_the_workers_start(tmp_path, table):
    store = Store(tmp_path / "store.db")
    store.add(
        FactCheck(f"El puente {n} se ha hundido", f"https://lupa.example/{n}") for n in range(60)
    )
    with connect(store.path, write=True) as connection:
        connection.execute("DELETE FROM search_keys")
    assert not store.is_indexed()
    with closing(check_all(read(table), db=store.path, workers=2)) as results:
        next(results)
        assert store.is_indexed() and not active_children()


def test_articles_are_read_only_as_they_are_needed(stories):
    endless = iter(lambda: stories[0], None)
    assert next(check_all(endless, quick=True)).text == stories[0]


def test_a_killed_worker_loses_and_doubles_nothing(table, expected):
    results, killed = [], []
    for result in check_all(read(table), workers=2):
        results.append(result)
        if len(results) == 25:
            killed.append(active_children()[0])
            os.kill(killed[0].pid, signal.SIGKILL)
    assert killed and results == expected
    assert not active_children()


@dataclass
class Deadly:
    """Ends the process that receives it."""

    def __reduce__(self):
        return os._exit, (1,)

    def __len__(self):
        return 0


def test_an_article_that_kills_every_worker_fails_alone(stories):
    deadly = Article("Hola", extra={"x": Deadly()})
    chunks = [[Article(stories[0]), deadly, Article(stories[1])], [Article(stories[2])]]
    results = list(in_processes(iter(chunks), Settings(quick=True), 1))
    assert "worker process died" in results.pop(1).error
    assert [report.text for report in results] == stories[:3]


def test_an_article_that_trips_a_phase_fails_alone(monkeypatch, stories):
    check_many = Checker.check_many

    def fragile(self, articles):
        if any(article.text == stories[1] for article in articles):
            raise IndexError("tripped")
        return check_many(self, articles)

    monkeypatch.setattr(Checker, "check_many", fragile)
    first, failure, third = check_all(stories[:3], quick=True)
    assert (first.text, third.text) == (stories[0], stories[2])
    assert "IndexError: tripped" in failure.error


def test_a_bad_model_ends_the_run(tmp_path, stories):
    with pytest.raises(ContrastaError, match="is not a model"):
        list(check_all(stories, model=tmp_path))


def test_workers_need_no_main_guard_and_end_with_their_parent(tmp_path, table):
    script = tmp_path / "script.py"
    script.write_text(
        "import multiprocessing, os, contrasta\n"
        "from contrasta.batch import check_all\n"
        f"for result in check_all(contrasta.read({str(table)!r}), workers=2):\n"
        "    if result.article.id == '40':\n"
        "        print(len(multiprocessing.active_children()), flush=True)\n"
        "        os._exit(0)\n"
    )
    # The pipes close, and this returns, only when every process that shares them has ended.
    done = subprocess.run([sys.executable, script], capture_output=True, timeout=60)
    assert done.stdout == b"2\n", done.stderr


class CutShort:
    """The process that receives it sends half an answer, and ends."""

    def __reduce__(self):
        code = (
            "import os; from multiprocessing.connection import Connection; Connection._send ="
            " lambda pipe, data: (os.write(pipe.fileno(), data[:9]), os._exit(1))"
        )
        return exec, (code, {})


def test_a_worker_that_dies_while_it_answers_does_not_hang_the_run():
    chunks = [[Failure("1", "unreadable", {"x": CutShort()})], [Failure("2", "unreadable")]]
    first, second = in_processes(iter(chunks), Settings(quick=True), 1)
    assert "worker process died" in first.error and second == chunks[1][0]


def test_an_error_in_a_worker_ends_the_run_as_itself(tmp_path):
    with pytest.raises(ModelError, match="is not a model"):
        list(in_processes(iter([[Article("Hola")]]), Settings(tmp_path), 2))
    assert not active_children()


def test_a_used_checker_and_check_all_work_in_a_forked_pool(tmp_path, table, stories):
    script = tmp_path / "script.py"
    script.write_text(
        "import multiprocessing, contrasta\n"
        "checker = contrasta.Checker(threads=2)\n"
        f"first = checker.check({stories[0]!r})\n"
        "def work(text):\n"
        f"    results = contrasta.check_all(contrasta.read({str(table)!r}), workers=2)\n"
        "    return checker.check(text).text == text, len(list(results))\n"
        "with multiprocessing.get_context('fork').Pool(1) as pool:\n"
        f"    print(pool.apply(work, [{stories[1]!r}]))\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, timeout=120)
    assert done.stdout == b"(True, 120)\n", done.stderr


@pytest.mark.parametrize(
    "given",
    ["mensajes.csv", Path("mensajes.csv"), b"Hola", Article("Hola"), {"texto": ["Hola"]}, None],
)
def test_one_text_or_name_is_not_taken_letter_by_letter(checker, given):
    for check in (check_all, checker.check_many, find_narratives):
        with pytest.raises(ContrastaError, match=r"read\(name\) for a file"):
            check(given)


def test_a_table_is_not_taken_for_the_names_of_its_columns():
    with pytest.raises(ContrastaError, match=r"table\[column\]"):
        check_all(pyarrow.table({"texto": ["Hola"]}))


def test_what_is_no_text_fails_in_its_place(checker, stories):
    bad_row = Failure("7", "unreadable")
    given = [None, stories[0], float("nan"), bad_row, 12, Path("nota.txt"), stories[1]]
    for results in (list(check_all(given)), list(checker.check_many(given))):
        assert [r.id if isinstance(r, Failure) else r.text for r in results] == [
            *("1", stories[0], "3", "7", "5", "6", stories[1])
        ]
        assert results[2].error == "nan is not a text or an article" and results[3] == bad_row
    assert "surrogate" in next(check_all(["Hola \ud83d"])).error
    for one, cause in ((bad_row, "unreadable"), (None, "not a text")):
        with pytest.raises(ContrastaError, match=cause):
            checker.check(one)

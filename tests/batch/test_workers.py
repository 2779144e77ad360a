import json
import os
import signal
import subprocess
import sys
from dataclasses import dataclass
from multiprocessing import active_children

import pytest

from contrasta import Article, Checker, ContrastaError, Failure, read
from contrasta.batch import check_all
from contrasta.readers import page, read_upload
from contrasta.readers.pending import from_plain, to_plain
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


def test_an_article_that_kills_every_worker_fails_alone(table, expected):
    articles = list(read(table))
    articles[50] = Article("Hola", id="51", extra={"x": Deadly()})
    results = list(check_all(articles, workers=2))
    assert "worker process died" in results.pop(50).error
    assert results == expected[:50] + expected[51:]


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


def test_a_worker_that_dies_while_it_answers_does_not_hang_the_run(stories):
    from contrasta.batch.job import Settings
    from contrasta.batch.processes import _Pool

    def die_mid_answer():
        frame = sys._getframe()
        while "result_queue" not in frame.f_locals:
            frame = frame.f_back
        os.write(frame.f_locals["result_queue"]._writer.fileno(), b"\x00\x00\x10\x00half")
        os._exit(1)

    pool = _Pool(Settings(quick=True), 2)
    try:
        pool.pending.append(([Article(stories[0])], pool._executor.submit(die_mid_answer)))
        assert [report.text for report in pool.oldest()] == [stories[0]]
    finally:
        pool.close()

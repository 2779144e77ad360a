import csv
import errno
import gzip
import io
import json
import os
import resource
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openpyxl
import pyarrow.parquet as pq
import pytest

from contrasta import Checker
from contrasta.batch.job import Worker
from contrasta.batch.journal import open_journal
from contrasta.batch.output import held, replacing
from contrasta.cli.main import main
from contrasta.readers import page
from tests.readers.samples import zipped

MESSAGE = "La alcaldesa inauguró ayer el puente de Villalmendro."


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("nota.txt").write_text(MESSAGE, encoding="utf-8")
    Path("filas.csv").write_text(
        f"id;Texto;Canal\n007;{MESSAGE};radio\n8;;red\n", encoding="cp1252"
    )


def check(*arguments):
    return main(["check", "--lang", "en", *map(str, arguments)])


def lines(content):
    return [json.loads(line) for line in content.splitlines()]


def test_bad_inputs_are_reported_in_place_and_the_rest_go_on(capsys):
    assert check("filas.csv", "no.txt", "nota.txt", "--format", "jsonl") == 1
    out, err = capsys.readouterr()
    assert [(row["id"], "error" in row) for row in lines(out)] == [
        *(("007", False), ("8", True), ("no.txt", True), ("nota.txt", False))
    ]
    assert "filas.csv, line 3, id '8': its text is empty" in err
    assert "no.txt: no such file" in err
    assert "4 articles" in err and "2 failed" in err


def test_standard_input_needs_no_dash_and_no_locale(start):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    process = start("--format", "json", env=ascii_only)
    out, err = process.communicate(MESSAGE.encode("cp1252"))
    assert (process.returncode, err) == (0, b"")
    assert json.loads(out)["text"] == MESSAGE


def test_reports_read_in_either_language(capsys):
    assert main(["check", "nota.txt"]) == check("nota.txt", "--lang", "en") == 0
    out = capsys.readouterr().out.lower()
    assert "estilo" in out and "style" in out


TABLES = {
    "o.csv": lambda file: list(csv.DictReader(io.StringIO(file.read_text("utf-8-sig")))),
    "o.CSV.gz": lambda file: list(
        csv.DictReader(io.StringIO(gzip.decompress(file.read_bytes()).decode("utf-8-sig")))
    ),
    "o.parquet": lambda file: pq.read_table(file).to_pylist(),
    "o.xlsx": lambda file: [
        dict(zip(rows[0], row, strict=True))
        for rows in [list(openpyxl.load_workbook(file).active.values)]
        for row in rows[1:]
    ],
}


@pytest.mark.parametrize("name", TABLES)
def test_the_extension_picks_the_format_and_columns_pass_through(name):
    assert check("filas.csv", "--quick", "-o", name) == 1
    rows = TABLES[name](Path(name))
    assert [(row["id"], row["Canal"], bool(row["error"])) for row in rows] == [
        *(("007", "radio", False), ("8", "red", True))
    ]
    assert sorted(file.name for file in Path().iterdir()) == ["filas.csv", "nota.txt", name]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nota.txt", "-o", "./nota.txt"], "also an input"),
        (["nota.txt", "-o", "enlace.txt"], "also an input"),
        ([".", "-o", "filas.csv"], "also an input"),
        (["nota.txt", "--db", "previo.txt", "-o", "previo.txt"], "store"),
        (["nota.txt", "no.txt", "-o", "previo.txt"], "no.txt: no such file"),
        (["vacío.txt", "-o", "previo.txt"], "left as it was"),
        (["filas.csv", "--text-column", "x", "-o", "previo.txt"], "no column is named 'x'"),
        (["nota.txt", "--model", "none", "-o", "previo.txt"], "not a model"),
        (["nota.txt", "--db", "filas.csv", "-o", "previo.txt"], "store"),
        (["nota.txt", "--quick", "--google", "-o", "previo.txt"], "cannot go with"),
        (["nota.txt", "-o", "informe.pdf"], "writes no .pdf"),
        (["nota.txt", "-o", "no/informe.csv"], "no folder"),
        (["nota.txt", "-o", "."], "is a folder"),
        (["nota.txt", "-o", "informes/"], "is a folder"),
    ],
)
def test_a_run_that_cannot_work_changes_no_file(arguments, cause, capsys):
    Path("previo.txt").write_text("Un informe anterior")
    Path("vacío.txt").touch()
    Path("enlace.txt").hardlink_to("nota.txt")
    before = {file: file.read_bytes() for file in Path().iterdir()}
    assert check(*arguments) == 1
    assert cause in capsys.readouterr().err
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


def test_output_never_replaces_standard_input(start):
    with Path("nota.txt").open("rb") as file:
        assert b"also an input" in start("-o", "nota.txt", stdin=file).communicate()[1]


def test_a_replaced_file_keeps_its_permissions():
    (output := Path("o.jsonl")).touch(0o600)
    assert check("nota.txt", "--quick", "-o", output) == 0
    assert output.stat().st_mode & 0o777 == 0o600
    assert lines(output.read_bytes())[0]["text"] == MESSAGE


def test_a_journal_is_private_whatever_the_output_is():
    (output := Path("o.jsonl")).touch()
    output.chmod(0o644)
    with open_journal(output, "a run", "es") as journal:
        assert journal.path.stat().st_mode & 0o777 == 0o600


class Runs:
    """Runs in this process, which note what they check and may be interrupted."""

    def __init__(self, monkeypatch):
        work = Worker.check

        def watched(worker, chunk):
            if len(self.checked) >= self.stop_after:
                raise KeyboardInterrupt
            self.checked += [item.id for item in chunk]
            return work(worker, chunk)

        monkeypatch.setattr(Worker, "check", watched)
        monkeypatch.setattr("contrasta.batch.job._QUICK_CHUNK_CHARACTERS", 30_000)

    def __call__(self, *arguments, stop_after=sys.maxsize):
        self.checked, self.stop_after = [], stop_after
        return check(*arguments, "--workers", 1)


@pytest.fixture
def run(monkeypatch):
    return Runs(monkeypatch)


@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_an_interrupted_run_resumes_where_it_stopped(run, table, format, capsys):
    assert run(table, "--quick", "-o", f"whole.{format}") == 0
    assert run(table, "--quick", "-o", f"o.{format}", stop_after=50) == 130
    assert "run the same command again" in capsys.readouterr().err
    finished = len(run.checked) - 1
    [journal] = Path().glob("*.partial")
    os.truncate(journal, journal.stat().st_size - 10)
    assert run(table, "--quick", "-o", f"o.{format}") == 0
    assert run.checked == [str(number) for number in range(finished + 1, 121)]
    assert Path(f"o.{format}").read_bytes() == Path(f"whole.{format}").read_bytes()
    assert not journal.exists()


def test_a_resumed_run_extracts_no_finished_page_again(run, pages, monkeypatch):
    extracted, read_page = [], page.read_page
    monkeypatch.setattr(page, "read_page", lambda s: extracted.append(s.name) or read_page(s))
    assert run(pages, "--quick", "-o", "o.jsonl", stop_after=10) == 130
    assert run(pages, "--quick", "-o", "o.jsonl") == 0
    assert extracted == sorted(map(str, pages.iterdir()))
    run(pages, "--quick", "-o", "p.jsonl", stop_after=10)
    (pages / "03.html").write_text((pages / "03.html").read_text().replace("marzo", "abril"))
    assert run(pages, "--quick", "-o", "p.jsonl") == 0
    assert "abril" in lines(Path("p.jsonl").read_bytes())[3]["text"]


def test_what_a_chat_leaves_out_is_counted_and_is_no_error(capsys):
    said = (MESSAGE, "<Multimedia omitido>", "Se eliminó este mensaje.")
    chat = "".join(f"13/2/26, 9:00 - +34 600 11 22 33: {text}\n" for text in said)
    Path("chat.zip").write_bytes(zipped({"_chat.txt": chat}))
    assert check("chat.zip", "--quick", "--keep-phones", "--format", "jsonl") == 0
    out, err = capsys.readouterr()
    assert [row["article"]["author"] for row in lines(out)] == ["+34 600 11 22 33"]
    assert "2 not read (1 omitted media, 1 deleted)" in err and "; 2 not read" in err


def test_resuming_checks_again_the_rows_that_changed(run, table):
    run(table, "--quick", "-o", "o.jsonl", stop_after=50)
    first_unchecked = str(len(run.checked) + 1)
    table.write_text(table.read_text().replace("Asistieron 9 ", "Faltaron 9 "))
    assert run(table, "--quick", "-o", "o.jsonl") == 0
    assert run.checked[:2] == ["10", first_unchecked]
    results = lines(Path("o.jsonl").read_bytes())
    assert len(results) == 120 and "Faltaron" in results[9]["text"]


def test_rows_that_left_the_input_leave_the_output(run, table):
    run(table, "--quick", "-o", "o.jsonl", stop_after=50)
    table.write_text("\n".join(table.read_text().splitlines()[:20]))
    assert run(table, "--quick", "-o", "o.jsonl") == 0
    assert not run.checked and len(lines(Path("o.jsonl").read_bytes())) == 20


def failing(monkeypatch, stage, error):
    """Make the work on `10.html` fail, until the list that this gives is emptied."""
    owner, name = (page, "read_page") if stage == "reading" else (Checker, "check_many")
    work, faults = getattr(owner, name), [error]

    def fragile(*arguments):
        names = [arguments[0].name] if stage == "reading" else [a.id for a in arguments[1]]
        if faults and any(name.endswith("10.html") for name in names):
            raise error
        return work(*arguments)

    monkeypatch.setattr(owner, name, fragile)
    return faults


@pytest.mark.parametrize("stage", ["reading", "checking"])
def test_resuming_tries_failures_again_and_nothing_else(run, pages, monkeypatch, capsys, stage):
    faults = failing(monkeypatch, stage, MemoryError())
    assert run(pages, "--quick", "-o", "o.jsonl", stop_after=18) == 130
    assert "10.html" in capsys.readouterr().err
    faults.clear()
    assert run(pages, "--quick", "-o", "o.jsonl", stop_after=6) == 130
    assert [Path(name).stem for name in run.checked] == ["10", "18", "19", "20", "21", "22"]
    assert run(pages, "--quick", "-o", "o.jsonl") == 0
    assert Path(run.checked[0]).stem == "23"
    ids = [row["id"] for row in lines(Path("o.jsonl").read_bytes()) if "error" not in row]
    assert ids == sorted(map(str, pages.iterdir()))


@pytest.mark.parametrize("stage", ["reading", "checking"])
def test_a_full_disk_stops_the_run_and_fails_no_article(run, pages, monkeypatch, capsys, stage):
    faults = failing(monkeypatch, stage, RuntimeError(OSError(errno.ENOSPC, "full")))
    assert run(pages, "--quick", "-o", "o.jsonl") == 1
    assert "make room, then" in capsys.readouterr().err and not Path("o.jsonl").exists()
    faults.clear()
    assert run(pages, "--quick", "-o", "o.jsonl") == 0
    assert Path(run.checked[0]).stem == "06"


def test_no_room_for_temporary_files_is_told_as_that(monkeypatch, capsys):
    monkeypatch.setattr(tempfile, "tempdir", None)
    monkeypatch.setattr(tempfile, "_candidate_tempdir_list", list)
    assert check("nota.txt", "--quick", "-o", "o.csv") == 1
    assert "(TMPDIR): make room" in capsys.readouterr().err


def test_results_under_other_options_are_not_reused(run, table):
    run(table, "-o", "o.jsonl", stop_after=5)
    assert run(table, "--quick", "-o", "o.jsonl") == 0
    assert not any(row["spans"] for row in lines(Path("o.jsonl").read_bytes()))


def test_a_missing_input_or_a_mistyped_column_costs_no_finished_work(run, table):
    run(table, "--quick", "-o", "o.jsonl", stop_after=50)
    first_unchecked = str(len(run.checked) + 1)
    away = table.rename("away")
    assert run(table, "--quick", "-o", "o.jsonl") == 1
    away.rename(table)
    assert run(table, "--quick", "-o", "o.jsonl", "--text-column", "txet") == 1
    assert run(table, "--quick", "-o", "o.jsonl") == 0
    assert run.checked[0] == first_unchecked


def test_a_killed_run_resumes_and_holds_off_a_second_one_meanwhile(start, table, capsys):
    arguments, rows = ("-o", "o.jsonl", "--quick", "--workers", 1), table.read_bytes() * 5
    process = start(*arguments)
    # Standard input stays open, so the run cannot finish.
    process.stdin.write(rows)
    process.stdin.flush()
    while not any(journal.stat().st_size > 100_000 for journal in Path().glob("*.partial")):
        assert process.poll() is None
        time.sleep(0.02)
    Path("enlace.jsonl").symlink_to("o.jsonl")
    assert check("nota.txt", "-o", "o.jsonl") == check("nota.txt", "-o", "enlace.jsonl") == 1
    assert capsys.readouterr().err.count("another run is already writing") == 2
    process.kill()
    process.wait()
    assert b"resuming after" in start(*arguments).communicate(rows)[1]
    ids = [row["id"] for row in lines(Path("o.jsonl").read_bytes())]
    assert ids == [str(number) for number in range(1, 601)]


def test_whatever_writes_a_file_holds_it_to_the_end():
    with ThreadPoolExecutor(1) as another, held(Path("o.csv")):
        with replacing(Path("o.csv")) as stream:
            stream.write(b"first")
        second = another.submit(replacing(Path("o.csv")).__enter__)
        assert "another run" in str(second.exception())
    assert Path("o.csv").read_bytes() == b"first" and not list(Path().glob(".*"))


@pytest.mark.parametrize(
    ("closed", "arguments", "status"),
    [
        ([0], [], 1),
        ([1], ["nota.txt"], 1),
        ([1], ["--help"], 1),
        ([0, 1, 2], ["nota.txt", "nota.txt", "-o", "o.jsonl"], 0),
    ],
)
def test_a_closed_stream_is_an_error_only_if_it_is_needed(start, closed, arguments, status):
    process = start("--quick", *arguments, preexec_fn=lambda: list(map(os.close, closed)))
    said = process.communicate()[1].decode()
    assert process.returncode == status
    if status:
        assert (
            said == "contrasta: standard input or output is closed: name a file, or redirect it\n"
        )
    else:
        assert len(lines(Path("o.jsonl").read_bytes())) == 2


def test_a_full_disk_ends_clearly_and_can_be_resumed(start, table):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    process = start(table, "--quick", "-o", "o.jsonl", preexec_fn=small_disk)
    assert b"make room, then run the same command again" in process.communicate()[1]
    assert process.returncode == 1 and not Path("o.jsonl").exists()
    assert check(table, "--quick", "-o", "o.jsonl") == 0
    assert len(lines(Path("o.jsonl").read_bytes())) == 120


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_device_is_written_and_never_replaced(capsys):
    assert check("nota.txt", "--quick", "-o", "/dev/full") == 1
    assert "No space left" in capsys.readouterr().err
    assert Path("/dev/full").is_char_device()


def test_a_closed_pipe_ends_quietly(start, table):
    process = start(table, "--format", "jsonl", "--workers", 2)
    for _ in range(30):
        process.stdout.readline()
    process.stdout.close()
    assert process.stderr.read() == b""
    assert process.wait() == 141

"""Long work that outlives a request, and the server: uploads, and filling the fact-check store."""

import hashlib
import json
import logging
import re
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from io import BufferedReader
from typing import IO, BinaryIO, Literal, cast

from pydantic import BaseModel, Field, Json

from contrasta.desk import items, pictures, publishers
from contrasta.desk.database import Transaction, now
from contrasta.desk.faults import tell
from contrasta.desk.refusal import Refusal
from contrasta.desk.service import Desk
from contrasta.document import Article, Failure
from contrasta.errors import ContrastaError, InputError, StoreError
from contrasta.messages import Language, at, pack, unpack
from contrasta.readers import read_upload
from contrasta.readers.account import Options, Skip
from contrasta.readers.pending import UNREAD, Found, Pending, from_plain, to_plain
from contrasta.readers.polite import Interrupted
from contrasta.readers.preview import first_rows

MAX_WAITING = 100
_ERRORS_KEPT = 100
_BATCH = 8
_SHOWN = 5

_log = logging.getLogger(__name__)

JobKind = Literal["upload", "sync"]


class Question(BaseModel):
    """What an upload needs to be told: one of `columns`, which head `rows`, or of `encodings`."""

    columns: list[str] = []
    rows: list[list[str]] = []
    encodings: list[str] = []


class Job(BaseModel):
    id: int
    kind: JobKind
    name: str
    text_column: str | None
    encoding: str | None
    keep_phones: bool
    state: Literal["running", "done", "failed", "cancelled", "undone"]
    done: int = Field(description="Rows of an upload, or bytes of the Data Commons feed.")
    total: int | None
    added: int = Field(description="Items, or fact-checks.")
    failed: int
    errors: Json[list[str]] | list[str] = Field(description=f"The first {_ERRORS_KEPT}.")
    skipped: int = Field(description="Messages, sheets and files with nothing to check.")
    skips: Json[list[str]] | list[str] = Field(description=f"The first {_ERRORS_KEPT}.")
    question: Json[Question] | Question | None = Field(description="Of a job that has failed.")
    can_undo: bool
    seen: bool = Field(description="Until then, a job with errors stays on the queue's page.")
    started: str
    ended: str

    def told(self, language: Language) -> "Job":
        """Its errors and skips are stored packed, for a reader of either language."""
        lines = {"errors": self.errors, "skips": self.skips}
        return self.model_copy(
            update={k: [tell(line, language) for line in lines[k]] for k in lines}
        )


class _Interrupted(Interrupted):
    """The job was cancelled, or the server is stopping."""


def load(db: Transaction, job: int) -> Job:
    row = db.execute("SELECT * FROM desk_jobs WHERE id = ?", (job,)).fetchone()
    if row is None:
        raise Refusal("refused_not_found")
    return Job(**row)


def recent(db: Transaction, size: int, page: int = 1) -> list[Job]:
    """Running jobs in the order that they are done, then those that ask, then the newest."""
    rows = db.execute(
        """SELECT * FROM desk_jobs
           ORDER BY state != 'running', question IS NULL, iif(state = 'running', id, -id)
           LIMIT ? OFFSET ?""",
        (size, (page - 1) * size),
    )
    return [Job(**row) for row in rows]


def current(db: Transaction) -> list[Job]:
    """What the queue shows: jobs that run, ask or have just ended, and errors until seen."""
    rows = db.execute(
        """SELECT * FROM desk_jobs
           WHERE state = 'running' OR question IS NOT NULL
               OR NOT seen AND (errors != '[]' OR ended > ?)
           ORDER BY state != 'running', question IS NULL, iif(state = 'running', id, -id)
           LIMIT ?""",
        (now(-300), 2 * MAX_WAITING),
    )
    jobs = (Job(**row) for row in rows)
    return [job for place, job in enumerate(jobs) if place < _SHOWN or job.question or job.errors]


def mark_seen(db: Transaction, job: int) -> None:
    db.execute("UPDATE desk_jobs SET seen = 1 WHERE id = ? AND state != 'running'", (job,))


def start_upload(
    db: Transaction, name: str, file: IO[bytes], size: int, options: Options, *, again: bool = False
) -> Job:
    """Keep the file in the database until its last row is checked."""
    if db.execute("SELECT count(*) FROM desk_files").fetchone()[0] >= MAX_WAITING:
        raise Refusal("refused_uploads_waiting")
    digest = hashlib.file_digest(cast(BufferedReader, file), "sha256").digest()
    if not again and (first := _brought_in(db, digest, options.text_column)):
        raise Refusal("refused_same_file", name=name, first=first.name, date=first.started[:10])
    job = _start(db, "upload", name, options)
    db.execute("UPDATE desk_jobs SET digest = ? WHERE id = ?", (digest, job.id))
    db.execute("INSERT INTO desk_files VALUES (?, zeroblob(?))", (job.id, size))
    file.seek(0)
    with db.blobopen("desk_files", "content", job.id) as blob:
        shutil.copyfileobj(file, blob)
    return job


def _brought_in(db: Transaction, digest: bytes, text_column: str | None) -> Job | None:
    """An upload of this file whose texts are on the desk, or on their way."""
    row = db.execute(
        """SELECT * FROM desk_jobs WHERE digest = :digest AND state != 'undone'
           AND (:column IS NULL OR text_column IS NULL OR text_column = :column)
           AND (state = 'running' OR EXISTS (SELECT 1 FROM desk_items WHERE job = desk_jobs.id))""",
        {"digest": digest, "column": text_column},
    ).fetchone()
    return Job(**row) if row else None


def start_sync(db: Transaction) -> Job:
    return running(db, "sync") or _start(db, "sync", "Fact-checks", Options())


def finish(db: Transaction, job: int, state: str) -> None:
    db.execute(
        "UPDATE desk_jobs SET state = ?, ended = ? WHERE id = ? AND state = 'running'",
        (state, now(), job),
    )
    db.execute("UPDATE desk_jobs SET question = NULL WHERE id = ?", (job,))
    db.execute("DELETE FROM desk_files WHERE job = ?", (job,))


def run_next(desk: Desk, kind: JobKind) -> bool:
    """Carry the oldest unfinished job of a kind on from where it stopped. False if none waits."""
    with desk.database.reading() as db:
        job = running(db, kind)
    if job is None:
        return False
    try:
        with suppress(_Interrupted):
            (_run_upload if kind == "upload" else _run_sync)(desk, job)
    except (StoreError, OSError):
        raise  # A full disk or a locked file passes, and the job is then taken up again.
    except Exception as error:
        if not isinstance(error, ContrastaError):
            _log.exception("job %d failed", job.id)
        with desk.database.writing() as db:
            errors = json.dumps([pack(error), *load(db, job.id).errors])
            db.execute("UPDATE desk_jobs SET errors = ? WHERE id = ?", (errors, job.id))
            finish(db, job.id, "failed")
    return True


def _run_upload(desk: Desk, job: Job) -> None:
    """The file is parsed once, into `found`, so that the total is known before the slow work."""
    with tempfile.TemporaryFile() as scratch, tempfile.TemporaryFile("w+") as found:
        file = cast(BinaryIO, scratch)
        with (
            desk.database.reading() as db,
            db.blobopen("desk_files", "content", job.id, readonly=True) as blob,
        ):
            shutil.copyfileobj(blob, file)
        file.seek(0)
        job.total = 0
        for row in _find(desk, job, file):
            job.total += 1
            if job.total > job.done:
                print(json.dumps(to_plain(row)), file=found)
        with desk.database.writing() as db:
            _advance(desk, db, job, job.done)
            account = (job.skipped, json.dumps(job.skips), job.id)
            db.execute("UPDATE desk_jobs SET (skipped, skips) = (?, ?) WHERE id = ?", account)
        found.seek(0)
        for batch in _batches(from_plain(json.loads(line)) for line in found):
            _add_rows(desk, job, batch)
        question = _question(job, file)
    with desk.database.writing() as db:
        if question:
            db.execute(
                """UPDATE desk_jobs SET (state, ended, question) = ('failed', ?, ?)
                   WHERE id = ? AND state = 'running'""",
                (now(), question.model_dump_json(), job.id),
            )
        else:
            finish(db, job.id, "failed" if job.failed and not job.added else "done")
    desk.database.forget()


def _find(desk: Desk, job: Job, file: BinaryIO) -> Iterator[Found]:
    job.skipped, job.skips = 0, []

    def skip(line: Skip) -> None:
        job.skipped += line.number
        job.skips = [*job.skips, pack(line)][:_ERRORS_KEPT]

    options = job.model_dump(include={"text_column", "encoding", "keep_phones"})
    return read_upload(
        file, job.name, **options, speech_model=desk.speech_model, on_skip=skip
    ).found


def _batches(rows: Iterator[Found]) -> Iterator[list[Found]]:
    """A picture or a recording is saved once it is read, so a restart does not repeat it."""
    batch = []
    for row in rows:
        batch.append(row)
        if len(batch) == _BATCH or (isinstance(row, Pending) and row.is_slow):
            yield batch
            batch = []
    if batch:
        yield batch


def _add_rows(desk: Desk, job: Job, batch: Sequence[Found]) -> None:
    """The items and the count of rows done are saved together, so none is lost or doubled."""
    rows = list(map(pictures.extracted, batch))
    articles = [(row, picture) for row, picture in rows if isinstance(row, Article)]
    revision = desk.store.revision()
    reports = list(desk.checker.check_many(article for article, _ in articles))
    errors = [row.error for row, _ in rows if isinstance(row, Failure)]
    errors += [article.extra[UNREAD] for article, _ in articles if article.extra.get(UNREAD)]
    job.added += len(reports)
    job.failed += len(errors)
    job.errors = [*job.errors, *map(pack, errors)][:_ERRORS_KEPT]
    with desk.database.writing() as db:
        _advance(desk, db, job, job.done + len(rows))
        for report, (_, picture) in zip(reports, articles, strict=True):
            item = items.add(db, report, job.name, revision, job.id)
            if picture:
                pictures.put(db, item, picture)


def _question(job: Job, file: BinaryIO) -> Question | None:
    """If nothing could be read for want of a choice, the file is kept and a person is asked."""
    if job.added or not job.errors:
        return None
    error = unpack(job.errors[0])
    if encodings := re.findall(r"--encoding ([\w-]+)", error):
        return Question(encodings=encodings)
    if "--text-column" in error:
        file.seek(0)
        with suppress(InputError):
            columns, rows = first_rows(file, job.name, job.encoding)
            return Question(columns=columns, rows=rows) if columns else None
    return None


def _run_sync(desk: Desk, job: Job) -> None:
    shown, lock = 0.0, threading.Lock()

    def show(pages: int, size: int) -> None:
        nonlocal shown
        with lock:
            if time.monotonic() - shown > 0.5:
                with desk.database.writing() as db:
                    _advance(desk, db, job, size)
                shown = time.monotonic()

    outcomes = list(publishers.visit(desk, progress=show))
    job.added = sum(outcome.changes.added for outcome in outcomes)
    job.errors = [pack(at(o.name, unpack(o.error))) for o in outcomes if o.error]
    job.failed = len(job.errors)
    with desk.database.writing() as db:
        _advance(desk, db, job, job.done)
        finish(db, job.id, "failed" if outcomes and job.failed == len(outcomes) else "done")


def _advance(desk: Desk, db: Transaction, job: Job, done: int) -> None:
    saved = db.execute(
        """UPDATE desk_jobs SET (done, total, added, failed, errors) = (?, ?, ?, ?, ?)
           WHERE id = ? AND state = 'running' AND done = ?""",
        (done, job.total, job.added, job.failed, json.dumps(job.errors), job.id, job.done),
    )
    if desk.stopping.is_set() or not saved.rowcount:
        raise _Interrupted
    job.done = done


def _start(db: Transaction, kind: JobKind, name: str, options: Options) -> Job:
    chosen = (options.text_column, options.encoding, options.keep_phones)
    row = db.execute(
        """INSERT INTO desk_jobs (kind, name, started, can_undo, text_column, encoding, keep_phones)
           VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING *""",
        (kind, name, now(), kind == "upload", *chosen),
    ).fetchone()
    return Job(**row)


def running(db: Transaction, kind: JobKind) -> Job | None:
    row = db.execute(
        "SELECT * FROM desk_jobs WHERE kind = ? AND state = 'running' ORDER BY id", (kind,)
    ).fetchone()
    return Job(**row) if row else None

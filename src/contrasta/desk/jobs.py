"""Long work that outlives a request, and the server: uploads, and filling the fact-check store."""

import json
import logging
import shutil
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import IO, BinaryIO, Literal, cast

from pydantic import BaseModel, Field, Json

from contrasta.desk import items, publishers
from contrasta.desk.database import Transaction, now
from contrasta.desk.refusal import Refusal
from contrasta.desk.service import Desk
from contrasta.document import Article, Failure
from contrasta.errors import ContrastaError, StoreError
from contrasta.readers import read_upload
from contrasta.readers.polite import Interrupted

MAX_WAITING = 100
_ERRORS_KEPT = 100
_BATCH = 8

_log = logging.getLogger(__name__)

JobKind = Literal["upload", "sync"]


class Job(BaseModel):
    id: int
    kind: JobKind
    name: str
    text_column: str | None
    state: Literal["running", "done", "failed", "cancelled"]
    done: int = Field(description="Rows of an upload, or bytes of the Data Commons feed.")
    total: int | None
    added: int = Field(description="Items, or fact-checks.")
    failed: int
    errors: Json[list[str]] | list[str] = Field(description=f"The first {_ERRORS_KEPT}.")
    started: str
    ended: str


class _Interrupted(Interrupted):
    """The job was cancelled, or the server is stopping."""


def load(db: Transaction, job: int) -> Job:
    row = db.execute("SELECT * FROM desk_jobs WHERE id = ?", (job,)).fetchone()
    if row is None:
        raise Refusal("refused_not_found")
    return Job(**row)


def recent(db: Transaction, size: int, page: int = 1) -> list[Job]:
    """Running jobs in the order that they are done, and then the others, newest first."""
    rows = db.execute(
        """SELECT * FROM desk_jobs ORDER BY state != 'running', iif(state = 'running', id, -id)
           LIMIT ? OFFSET ?""",
        (size, (page - 1) * size),
    )
    return [Job(**row) for row in rows]


def current(db: Transaction) -> list[Job]:
    """The few jobs that the queue shows: those that are running, or have just ended."""
    return [job for job in recent(db, 3) if job.state == "running" or job.ended > now(-300)]


def start_upload(
    db: Transaction, name: str, file: IO[bytes], size: int, text_column: str | None
) -> Job:
    """Keep the file in the database until its last row is checked."""
    if db.execute("SELECT count(*) FROM desk_files").fetchone()[0] >= MAX_WAITING:
        raise Refusal("refused_uploads_waiting")
    job = _start(db, "upload", name, text_column)
    db.execute("INSERT INTO desk_files VALUES (?, zeroblob(?))", (job.id, size))
    with db.blobopen("desk_files", "content", job.id) as blob:
        shutil.copyfileobj(file, blob)
    return job


def start_sync(db: Transaction) -> Job:
    return running(db, "sync") or _start(db, "sync", "Fact-checks", None)


def finish(db: Transaction, job: int, state: str) -> None:
    db.execute(
        "UPDATE desk_jobs SET state = ?, ended = ? WHERE id = ? AND state = 'running'",
        (state, now(), job),
    )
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
            errors = json.dumps([str(error), *load(db, job.id).errors])
            db.execute("UPDATE desk_jobs SET errors = ? WHERE id = ?", (errors, job.id))
            finish(db, job.id, "failed")
    return True


def _run_upload(desk: Desk, job: Job) -> None:
    with tempfile.TemporaryFile() as scratch:
        file = cast(BinaryIO, scratch)
        with (
            desk.database.reading() as db,
            db.blobopen("desk_files", "content", job.id, readonly=True) as blob,
        ):
            shutil.copyfileobj(blob, file)
        if job.total is None:
            file.seek(0)
            job.total = sum(1 for _ in read_upload(file, job.name, text_column=job.text_column))
        file.seek(0)
        rows = islice(read_upload(file, job.name, text_column=job.text_column), job.done, None)
        while batch := list(islice(rows, _BATCH)):
            _add_rows(desk, job, batch)
    with desk.database.writing() as db:
        finish(db, job.id, "done" if job.added else "failed")


def _add_rows(desk: Desk, job: Job, rows: Sequence[Article | Failure]) -> None:
    """The items and the count of rows done are saved together, so none is lost or doubled."""
    revision = desk.store.revision()
    reports = list(desk.checker.check_many(row for row in rows if isinstance(row, Article)))
    errors = [row.error for row in rows if isinstance(row, Failure)]
    job.added += len(reports)
    job.failed += len(errors)
    job.errors = [*job.errors, *errors][:_ERRORS_KEPT]
    with desk.database.writing() as db:
        _advance(desk, db, job, job.done + len(rows))
        for report in reports:
            items.add(db, report, job.name, revision)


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
    job.errors = [f"{outcome.name}: {outcome.error}" for outcome in outcomes if outcome.error]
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


def _start(db: Transaction, kind: JobKind, name: str, text_column: str | None) -> Job:
    row = db.execute(
        "INSERT INTO desk_jobs (kind, name, text_column, started) VALUES (?, ?, ?, ?) RETURNING *",
        (kind, name, text_column, now()),
    ).fetchone()
    return Job(**row)


def running(db: Transaction, kind: JobKind) -> Job | None:
    row = db.execute(
        "SELECT * FROM desk_jobs WHERE kind = ? AND state = 'running' ORDER BY id", (kind,)
    ).fetchone()
    return Job(**row) if row else None

"""Long work that outlives a request, and the server: uploads, and filling the fact-check store."""

import hashlib
import shutil
from io import BufferedReader
from typing import IO, Literal, cast

from pydantic import BaseModel, Field, Json

from contrasta.desk.database import Transaction, now
from contrasta.desk.faults import tell
from contrasta.desk.refusal import Refusal
from contrasta.messages import Language
from contrasta.readers.account import Options

MAX_WAITING = 100
ERRORS_KEPT = 100
_SHOWN = 5
_ORDER = "state != 'running', question IS NULL, iif(state = 'running', id, -id)"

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
    errors: Json[list[str]] | list[str] = Field(description=f"The first {ERRORS_KEPT}.")
    skipped: int = Field(description="Messages, sheets and files with nothing to check.")
    skips: Json[list[str]] | list[str] = Field(description=f"The first {ERRORS_KEPT}.")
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


def load(db: Transaction, job: int) -> Job:
    row = db.execute("SELECT * FROM desk_jobs WHERE id = ?", (job,)).fetchone()
    if row is None:
        raise Refusal("refused_not_found")
    return Job(**row)


def recent(db: Transaction, size: int, page: int = 1) -> list[Job]:
    """Running jobs in the order that they are done, then those that ask, then the newest."""
    rows = db.execute(
        f"SELECT * FROM desk_jobs ORDER BY {_ORDER} LIMIT ? OFFSET ?", (size, (page - 1) * size)
    )
    return [Job(**row) for row in rows]


def current(db: Transaction) -> list[Job]:
    """What the queue shows: jobs that run, ask or have just ended, and errors until seen."""
    rows = db.execute(
        f"""SELECT * FROM desk_jobs
           WHERE state = 'running' OR question IS NOT NULL
               OR NOT seen AND (errors != '[]' OR ended > ?)
           ORDER BY {_ORDER} LIMIT ?""",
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

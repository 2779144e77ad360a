"""Does the jobs that wait. Each step is saved with its count, so a job goes on after a restart."""

import json
import logging
import re
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import BinaryIO, cast

from contrasta.desk import items, jobs, pictures, publishers
from contrasta.desk.database import Transaction, now
from contrasta.desk.jobs import ERRORS_KEPT, Job, JobKind, Question
from contrasta.desk.service import Desk
from contrasta.document import Article, Failure
from contrasta.errors import ContrastaError, InputError, StoreError
from contrasta.messages import at, pack, unpack
from contrasta.readers import read_upload
from contrasta.readers.account import Skip
from contrasta.readers.pending import UNREAD, Found, Pending, from_plain, to_plain
from contrasta.readers.polite import Interrupted
from contrasta.readers.preview import first_rows

_BATCH = 8

_log = logging.getLogger(__name__)


class _Interrupted(Interrupted):
    """The job was cancelled, or the server is stopping."""


def run_next(desk: Desk, kind: JobKind) -> bool:
    """Carry the oldest unfinished job of a kind on from where it stopped. False if none waits."""
    with desk.database.reading() as db:
        job = jobs.running(db, kind)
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
            errors = json.dumps([pack(error), *jobs.load(db, job.id).errors])
            db.execute("UPDATE desk_jobs SET errors = ? WHERE id = ?", (errors, job.id))
            jobs.finish(db, job.id, "failed")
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
            jobs.finish(db, job.id, "failed" if job.failed and not job.added else "done")
    desk.database.forget()


def _find(desk: Desk, job: Job, file: BinaryIO) -> Iterator[Found]:
    job.skipped, job.skips = 0, []

    def skip(line: Skip) -> None:
        job.skipped += line.number
        job.skips = [*job.skips, pack(line)][:ERRORS_KEPT]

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
    job.errors = [*job.errors, *map(pack, errors)][:ERRORS_KEPT]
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
        jobs.finish(db, job.id, "failed" if outcomes and job.failed == len(outcomes) else "done")


def _advance(desk: Desk, db: Transaction, job: Job, done: int) -> None:
    saved = db.execute(
        """UPDATE desk_jobs SET (done, total, added, failed, errors) = (?, ?, ?, ?, ?)
           WHERE id = ? AND state = 'running' AND done = ?""",
        (done, job.total, job.added, job.failed, json.dumps(job.errors), job.id, job.done),
    )
    if desk.stopping.is_set() or not saved.rowcount:
        raise _Interrupted
    job.done = done

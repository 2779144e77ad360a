"""What a person can do about an upload once it has run: answer its question, or take it back."""

from contrasta.desk import dismissals, items, jobs, pictures, reviews
from contrasta.desk.corrections import Corrections
from contrasta.desk.database import Transaction, now
from contrasta.desk.refusal import Refusal
from contrasta.desk.service import Desk

_SECONDS_TO_ANSWER = 86_400
_BATCH = 200


def answer(db: Transaction, job_id: int, text_column: str | None, encoding: str | None) -> jobs.Job:
    """Read a file again that could not be read without a choice."""
    job = jobs.load(db, job_id)
    if job.question is None:
        raise Refusal("refused_no_question")
    db.execute(
        """UPDATE desk_jobs
           SET (state, ended, done, total, failed, errors, question, text_column, encoding)
           = ('running', '', 0, NULL, 0, '[]', NULL, ?, ?) WHERE id = ?""",
        (text_column or job.text_column, encoding or job.encoding, job_id),
    )
    return jobs.load(db, job_id)


def drop_unanswered(desk: Desk) -> bool:
    """A chore: a file that nobody came back for is not kept."""
    late = "SELECT id FROM desk_files JOIN desk_jobs ON id = job WHERE ended BETWEEN '0' AND ?"
    with desk.database.reading() as db:
        job = db.execute(late, (now(-_SECONDS_TO_ANSWER),)).fetchone()
    if job:
        with desk.database.writing() as db:
            if jobs.load(db, job["id"]).question:
                jobs.finish(db, job["id"], "failed")
        desk.database.forget()
    return bool(job)


def undo(desk: Desk, job_id: int) -> jobs.Job:
    """Stop an upload and erase its items, but for those that a person has rated or corrected."""
    with desk.database.writing() as db:
        if not jobs.load(db, job_id).can_undo:
            raise Refusal("refused_cannot_undo")
        jobs.finish(db, job_id, "cancelled")
    last = 0
    while True:  # A few at a time, so that other writers never wait long.
        with desk.database.writing() as db:
            batch = "SELECT id FROM desk_items WHERE job = ? AND id > ? ORDER BY id LIMIT ?"
            if not (rows := db.execute(batch, (job_id, last, _BATCH)).fetchall()):
                break
            for (last,) in rows:
                item = items.load(db, last)
                is_corrected = item.corrections != Corrections() or pictures.is_corrected(db, last)
                if not (is_corrected or reviews.id_of(db, last)):
                    dismissals.bring_back(db, item)
                    items.erase(db, item)
    with desk.database.writing() as db:
        items.erase_words(db)
        db.execute(
            """UPDATE desk_jobs SET (state, ended, can_undo, digest, added)
               = ('undone', :now, 0, NULL, (SELECT count(*) FROM desk_items WHERE job = :job))
               WHERE id = :job""",
            {"now": now(), "job": job_id},
        )
        job = jobs.load(db, job_id)
    desk.database.forget()
    return job

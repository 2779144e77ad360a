"""Importing a file of fact-checks on the desk, after a look at what it would give."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import BinaryIO

from pydantic import BaseModel, Field

from contrasta.desk.faults import tell
from contrasta.desk.service import Desk
from contrasta.document import FactCheck, Ruling
from contrasta.evidence.intake import Intake
from contrasta.messages import Language
from contrasta.readers.source import open_source

_SAMPLED, _SHOWN, _MOST_NOTES = 1000, 5, 20


class Reading(BaseModel):
    skipped: int
    notes: list[str] = Field(description=f"What was not read, and why: the first {_MOST_NOTES}.")


class Preview(Reading):
    fact_checks: list[FactCheck] = Field(
        description=f"The first {_SHOWN}, as they would be stored."
    )
    read: int = Field(description=f"No more than {_SAMPLED:,} are looked at.")
    has_more: bool
    unrated: int


class Imported(Reading):
    added: int
    updated: int
    unchanged: int


def preview(file: BinaryIO, name: str, rating: str, language: Language) -> Preview:
    with _intake(file, name, rating, language) as (intake, notes):
        found = list(islice(intake.preview(), _SAMPLED + 1))
    return Preview(
        fact_checks=found[:_SHOWN],
        read=min(len(found), _SAMPLED),
        has_more=len(found) > _SAMPLED,
        unrated=sum(check.veracity is Ruling.UNRATED for check in found[:_SAMPLED]),
        skipped=intake.skipped,
        notes=notes,
    )


def add(desk: Desk, file: BinaryIO, name: str, rating: str, language: Language) -> Imported:
    with _intake(file, name, rating, language) as (intake, notes):
        changes = intake.into(desk.store, name)
    return Imported(
        added=changes.added,
        updated=changes.updated,
        unchanged=changes.unchanged,
        skipped=intake.skipped,
        notes=notes,
    )


@contextmanager
def _intake(
    file: BinaryIO, name: str, rating: str, language: Language
) -> Iterator[tuple[Intake, list[str]]]:
    notes: list[str] = []

    def note(text: str) -> None:
        if len(notes) < _MOST_NOTES:
            notes.append(tell(text, language))

    with open_source(file, name, on_skip=note) as source:
        yield Intake(source, rating.strip(), on_fault=note), notes

"""What matched fact-checks do to the spans and to the verdict."""

from contrasta.document import Document, Verdict


def apply_matches(document: Document) -> Document:
    return document


def weigh_matches(verdict: Verdict, document: Document) -> Verdict:
    return verdict

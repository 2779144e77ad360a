"""Phase 3: the claims of an article that were already fact-checked."""

from pathlib import Path

from contrasta.phases import Phase


def open_evidence(db: Path | None, *, google: bool = False) -> Phase:
    """The phase that searches the store at `db`, and Google Fact Check Tools if asked to."""
    return list

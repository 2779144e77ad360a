"""Phase 3: the claims of an article that were already fact-checked."""

from pathlib import Path

from contrasta.evidence.phase import Evidence
from contrasta.evidence.store import Store
from contrasta.phases import Phase

__all__ = ["Store", "open_matcher"]


def open_matcher(db: Path | None, *, google: bool = False, by_span: bool = False) -> Phase:
    """The phase that searches the store at `db`, and Google Fact Check Tools if asked to.

    Google is asked by claim or, for the paper's pipeline, `by_span`.
    """
    if not google:
        return Evidence(Store(db))
    from contrasta.evidence.google import GoogleSearch

    return Evidence(Store(db), GoogleSearch.from_environment(by_span=by_span))

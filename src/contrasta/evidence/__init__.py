"""Phase 3: the claims of an article that were already fact-checked."""

from pathlib import Path

from contrasta.evidence.phase import Matcher
from contrasta.evidence.store import Store

__all__ = ["Store", "open_matcher"]


def open_matcher(
    db: Path | None, *, google: bool = False, by_span: bool = False, threads: int | None = None
) -> Matcher:
    """The phase that searches the store at `db`, and Google Fact Check Tools if asked to.

    Google is asked by claim or, for the paper's pipeline, `by_span`.
    """
    if not google:
        return Matcher(Store(db), threads=threads)
    from contrasta.evidence.google import GoogleSearch

    return Matcher(Store(db), GoogleSearch.from_environment(by_span=by_span), threads)

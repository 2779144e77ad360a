"""Check a Spanish article: its doubtful parts, the claims already fact-checked, and a verdict."""

from importlib import import_module
from typing import TYPE_CHECKING

from contrasta.document import Article, Failure, Report
from contrasta.errors import ContrastaError

if TYPE_CHECKING:
    from contrasta.batch import check_all
    from contrasta.checker import Checker
    from contrasta.narratives.finding import find_narratives
    from contrasta.readers import read
    from contrasta.writers import render

__all__ = [
    "Article",
    "Checker",
    "ContrastaError",
    "Failure",
    "Report",
    "check_all",
    "find_narratives",
    "read",
    "render",
]

# These load on first use, so that `contrasta --help` does not wait for NumPy.
_HOMES = {
    "Checker": "checker",
    "check_all": "batch",
    "find_narratives": "narratives.finding",
    "read": "readers",
    "render": "writers",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'contrasta' has no attribute {name!r}")
    return getattr(import_module(f"contrasta.{_HOMES[name]}"), name)

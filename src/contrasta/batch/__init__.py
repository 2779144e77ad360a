"""Many articles: on every core, on a Ray cluster, and into a file that survives an interruption."""

from contrasta.batch.run import check_all

__all__ = ["check_all"]

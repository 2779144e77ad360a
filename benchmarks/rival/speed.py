"""Messages matched a second, by Contrasta and by the rival, with both loaded and indexed.

python -m benchmarks.rival.speed DATA

The rival's index is the one that `benchmarks.rival.accuracy` keeps. Without it, this makes it.
"""

from collections.abc import Sequence
from pathlib import Path

from benchmarks.figures import parser_for, publish
from benchmarks.rival.kept import kept
from benchmarks.rival.models import Models, nearest
from benchmarks.speed import contenders, inputs
from benchmarks.speed.contenders import Run, in_batches, rate
from contrasta.evidence import Store


def rival(store: Store) -> Run:
    models, claims = Models(), [check.under_review for check in store]
    index = kept(models.vectors, claims)

    def match(texts: Sequence[str]) -> None:
        for text, vector in zip(texts, models.vectors(texts), strict=True):
            models.entailment([(text, claims[row]) for row, _ in nearest(vector, index)])

    # A message's five pairs are of much the same length, so little is padded.
    return in_batches(match, 4)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--messages", type=int, default=400)
    parser.add_argument("--sample", type=int, default=16, help="how many the rival matches")
    options = parser.parse_args()
    store = inputs.public_store(options.data)
    warm_up, *texts = inputs.messages(options.data)[: options.messages + 1]
    figures = {"fact_checks": len(store)}
    with contenders.matching(store.path) as ours:
        for name, run, given in (
            ("contrasta", ours, texts),
            ("rival", rival(store), inputs.typical(texts, options.sample)),
        ):
            rate(run, [warm_up])
            figures[name] = {"messages": len(given), "rate": rate(run, given)}
    publish("rival_speed", figures, options.record)


if __name__ == "__main__":
    main()

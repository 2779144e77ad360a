"""The rival on the frozen sets of messages, with thresholds that are tuned on those very sets.

python -m benchmarks.rival.accuracy DATA
"""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import StatisticsError

from benchmarks.figures import Figures, parser_for, publish
from benchmarks.rival.kept import kept, processor_minutes
from benchmarks.rival.models import Models, nearest
from benchmarks.speed.inputs import public_store
from contrasta.document import FactCheck, Passage, Relation
from contrasta.evidence import Store
from contrasta.lab.matcher.material import Material
from contrasta.lab.matcher.measures import Measures

SETS = ("posts", "rebuttals", "pairs", "retellings")
RIGHT = (
    ("posts", "repeats"),
    ("rebuttals", "hoax_alone_repeats"),
    ("pairs", "same_claim_f1"),
    ("pairs", "repeats_precision"),
    ("pairs", "repeats_recall"),
    ("retellings", "caught"),
)
WRONG = (("rebuttals", "repeats"), ("retellings", "others_flagged"))
COSINES = (0.0, 0.5, 0.6, 0.65, 0.7, 0.75, 0.8)
ENTAILMENTS = (0.01, 0.03, 0.1, 0.3, 0.5, 0.7, 0.9, 0.97)


@dataclass(frozen=True, slots=True)
class Rule:
    cosine: float
    entailment: float
    entailments: Mapping[tuple[str, str], float]


@dataclass(frozen=True, slots=True)
class Candidate(Passage):
    """A `Match` that is judged only if a measure asks, which spares most of the inference."""

    score: float
    fact_check: FactCheck
    text: str
    rule: Rule

    @property
    def relation(self) -> Relation:
        if self.score < self.rule.cosine:
            return Relation.RELATED
        entailment = self.rule.entailments[self.text, self.fact_check.under_review]
        return Relation.REPEATS if entailment >= self.rule.entailment else Relation.ABOUT


class Rival:
    """It is given each headline's hoax as Contrasta read it, since it cannot read one itself."""

    def __init__(self, store: Store, models: Models) -> None:
        self._models, self._fact_checks = models, list(store)
        self._index = kept(models.vectors, [check.under_review for check in self._fact_checks])
        self.rule = Rule(-1, 1, defaultdict(float))
        """At first nothing is entailed, so the measures ask for every pair that they ever could."""
        self._hits: dict[str, list[tuple[int, float]]] = {}

    def matches(self, texts: list[str]) -> list[list[Candidate]]:
        if new := [text for text in texts if text not in self._hits]:
            for text, vector in zip(new, kept(self._models.vectors, new), strict=True):
                self._hits[text] = nearest(vector, self._index)
        return [
            [
                Candidate(0, len(text), cosine, self._fact_checks[row], text, self.rule)
                for row, cosine in self._hits[text]
            ]
            for text in texts
        ]


def merit(figures: Figures) -> float:
    """Every measure counts once, and a false alarm counts against it."""
    right, wrong = (sum(figures[s][name] for s, name in names) for names in (RIGHT, WRONG))
    return right - wrong


def measure(material: Material, store: Store, models: Models) -> Figures:
    rival = Rival(store, models)
    measures = Measures(material, store, matcher=rival.matches)
    for name in SETS:
        with suppress(StatisticsError):  # The precision of no repeats.
            getattr(measures, name)()
    asked = list(rival.rule.entailments)
    entailments = dict(zip(asked, kept(models.entailment, asked)[:, 0], strict=True))

    @cache
    def scored(cosine: float, entailment: float) -> tuple[float, Figures]:
        rival.rule = Rule(cosine, entailment, entailments)
        try:
            figures = {name: getattr(measures, name)() for name in SETS}
        except StatisticsError:
            return float("-inf"), {}
        return merit(figures), figures

    # Each threshold in turn, until neither moves.
    cosine, last = 0.6, None
    while cosine != last:
        last = cosine
        _, entailment = max((scored(cosine, value)[0], value) for value in ENTAILMENTS)
        _, cosine = max((scored(value, entailment)[0], value) for value in COSINES)
    return {"cosine": cosine, "entailment": entailment, **scored(cosine, entailment)[1]}


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--bfloat16", action="store_true", help="faster, if the processor has it")
    options = parser.parse_args()
    figures = measure(Material(options.data), public_store(options.data), Models(options.bfloat16))
    publish("rival_accuracy", {**figures, "processor_minutes": processor_minutes()}, options.record)


if __name__ == "__main__":
    main()

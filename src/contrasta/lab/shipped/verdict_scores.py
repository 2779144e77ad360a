"""FakeDeS figures, from a judge of style fitted on the articles again without those it scores."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from contrasta.document import Verdict
from contrasta.lab import metrics, scoring
from contrasta.lab.corpora import Example
from contrasta.lab.folds import Fold, source_folds
from contrasta.lab.scoring import Scores
from contrasta.lab.shipped.data import Data
from contrasta.lab.shipped.verdict import OPTIONAL_TERMS, train_judge
from contrasta.lab.tables import table, with_interval
from contrasta.model.encoder import Encoder
from contrasta.model.folder import SHIPPED
from contrasta.phases import Judge
from contrasta.structure.parts import Segmenter
from contrasta.structure.spans import SpanExtractor
from contrasta.veracity.signals import WEIGHED

GROUPED = "FakeDeS, source-grouped folds (refitted)"
DEVELOPMENT = "FakeDeS, train to development (refitted)"

_FOLDS = 5


def refitted_scores(data: Data) -> dict[str, dict[str, Scores]]:
    """The full and the quick verdict on FakeDeS. `data` has been through phases 1 and 2."""
    runs = {
        GROUPED: _refitted(data, _grouped(data)),
        DEVELOPMENT: _refitted(data, [Fold(data.train, data.development)]),
    }
    return {
        name: {
            "full": scoring.score_verdicts(*_judged(run)),
            "quick": scoring.score_verdicts(*_judged(run, quick=True)),
        }
        for name, run in runs.items()
    }


def ablation_table(data_folder: Path) -> str:
    """What each ingredient adds, by source-grouped folds, with a paired test against the whole."""
    segmenter, extractor = Segmenter.load(SHIPPED), SpanExtractor(Encoder(SHIPPED))
    data = replace(Data.load(data_folder), validation={}).analysed(segmenter, extractor)
    everything = OPTIONAL_TERMS
    variants = {
        "everything": (data, everything),
        "phrasing alone": (data, ()),
        "everything but tone": (data, WEIGHED),
        "everything but the signals": (data, ("tone",)),
        "everything but the model-written cases": (replace(data, written=[]), everything),
        "everything but the short texts": (replace(data, short=[]), everything),
    }
    rows, tallies = [], []
    for name, (given, signals) in tqdm(variants.items(), "ablation"):
        judged = _judged(_refitted(given, _grouped(data), signals))
        tallies.append(scoring.verdict_tallies(*judged))
        p_value = metrics.paired_test(tallies[0], tallies[-1])
        scores = scoring.score_verdicts(*judged)
        rows.append((name, with_interval(scores), scores["auc"], p_value))
    return table(("Verdict from", "Macro-F1", "AUC", "p against everything"), rows)


def _grouped(data: Data) -> list[Fold]:
    return source_folds([*data.train, *data.development], _FOLDS)


def _refitted(
    data: Data, folds: Sequence[Fold], signals: Sequence[str] = OPTIONAL_TERMS
) -> list[tuple[Judge, list[Example]]]:
    return [
        (train_judge(fold.with_extra(data.short).train, data.written, signals=signals), fold.test)
        for fold in folds
    ]


def _judged(
    run: Sequence[tuple[Judge, list[Example]]], quick: bool = False
) -> tuple[list[Example], list[Verdict]]:
    gold, verdicts = [], []
    for judge, examples in run:
        gold += examples
        verdicts += judge([e.bare if quick else e.document for e in examples])
    return gold, verdicts

"""What each ingredient adds to the judge of style, fitted again on FakeDeS without it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from contrasta.document import Verdict
from contrasta.lab import metrics, scoring
from contrasta.lab.corpora import Example
from contrasta.lab.folds import Fold, source_folds
from contrasta.lab.shipped.data import Data
from contrasta.lab.shipped.verdict import OPTIONAL_TERMS, train_judge
from contrasta.lab.tables import table, with_interval
from contrasta.model.encoder import Encoder
from contrasta.model.folder import SHIPPED
from contrasta.structure.parts import Segmenter
from contrasta.structure.spans import SpanExtractor
from contrasta.veracity.signals import WEIGHED

_FOLDS = 5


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
    folds = source_folds([*data.train, *data.development], _FOLDS)
    rows, tallies = [], []
    for name, (given, signals) in tqdm(variants.items(), "ablation"):
        judged = _judged(given, folds, signals)
        tallies.append(scoring.verdict_tallies(*judged))
        p_value = metrics.paired_test(tallies[0], tallies[-1])
        scores = scoring.score_verdicts(*judged)
        rows.append((name, with_interval(scores), scores["auc"], p_value))
    return table(("Verdict from", "Macro-F1", "AUC", "p against everything"), rows)


def _judged(
    data: Data, folds: Sequence[Fold], signals: Sequence[str]
) -> tuple[list[Example], list[Verdict]]:
    gold, verdicts = [], []
    for fold in folds:
        judge = train_judge(fold.with_extra(data.short).train, data.written, signals=signals)
        gold += fold.test
        verdicts += judge([example.document for example in fold.test])
    return gold, verdicts

"""The experiments of tables 6 to 15 of Bonet-Jover et al.: each phase alone, and then all five.

Each table uses the examples that carry its labels, and is left out if there are none.
"""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress, product
from pathlib import Path
from typing import TypeVar, get_args

from contrasta.document import Document, Question
from contrasta.lab import overlap, scoring, tables
from contrasta.lab.comparison import Entrant
from contrasta.lab.corpora import Example
from contrasta.lab.evaluation import predict, warn_if_shared
from contrasta.lab.folds import Fold, article_folds, given_fold, random_splits
from contrasta.lab.scoring import Scores
from contrasta.lab.systems import settings_of
from contrasta.lab.systems.pipeline.extractor import (
    FIRST_LEVEL,
    SECOND_LEVEL,
    Extractor,
    Line,
    lines_of,
)
from contrasta.lab.systems.pipeline.labeller import as_asserted
from contrasta.lab.systems.pipeline.segmenter import Segmenter
from contrasta.lab.systems.pipeline.settings import ArticleClassifier, LabellerKind, Settings
from contrasta.lab.systems.pipeline.training import Training
from contrasta.lab.token_labels import NONE
from contrasta.lab.tuning import Budget, tune, tuning_report

_log = logging.getLogger(__name__)

T = TypeVar("T")
Section = tuple[str, Scores, str]
"""A title, its scores, and those scores as Markdown."""

_BASELINES = ("random", "tfidf")
_TUNING_SPLITS = 5


class Experiments:
    """Tests on `test` if there is any, and otherwise on `runs` random 80/20 splits."""

    def __init__(
        self, examples: list[Example], test: list[Example], values: Mapping[str, object], runs: int
    ) -> None:
        self.values = values
        self.settings: Settings = settings_of("pipeline", values)
        seed = self.settings.seed
        self.folds = [Fold(examples, test)] if test else random_splits(examples, runs, seed)
        self.trainings = [Training(fold.train, self.settings) for fold in self.folds]
        first = self.folds[0]
        warn_if_shared(first.test, overlap.fingerprints(example.text for example in first.train))

    def run(
        self, folder: Path, budget: Budget, domains: Sequence[Sequence[Example]] = ()
    ) -> tuple[Scores, str]:
        """Every table's scores by its title, and all of them as Markdown."""
        folder.mkdir(parents=True, exist_ok=True)
        sections: list[Section] = []
        for name, wanted, run in (
            ("Tables 6 and 7", _has_parts, self._parts),
            ("Table 8", _has_spans, self._spans),
            ("Tables 9 and 10", _has_spans, self._span_labels),
            ("Tables 11 and 12", _has_spans_and_verdict, self._veracity_layer),
            ("Tables 13 to 15", _has_verdict, partial(self._whole, folder, budget, domains)),
        ):
            _log.info(name)
            if all(any(map(wanted, fold.test)) for fold in self.folds):
                sections += run()
            else:
                sections.append((name, {}, "Left out: no test article has the labels needed."))
        report = "\n\n".join(f"## {title}\n\n{text}" for title, _, text in sections)
        return {title: scores for title, scores, _ in sections}, report

    def _cases(
        self, wanted: Callable[[Example], bool], fitted: Iterable[T]
    ) -> list[tuple[T, Example]]:
        """The wanted test examples of every fold, each with what was `fitted` for its fold."""
        pairs = zip(fitted, self.folds, strict=True)
        return [(own, example) for own, fold in pairs for example in fold.test if wanted(example)]

    def _parts(self) -> Iterator[Section]:
        marked = ([e.document for e in fold.train if _has_parts(e)] for fold in self.folds)
        segmenters = {
            "position only": (Segmenter.fit(d, self.settings, position_only=True) for d in marked),
            "CRF": (training.segmenter for training in self.trainings),
        }
        scores = {}
        for name, fitted in segmenters.items():
            cases = self._cases(_has_parts, fitted)
            found = [segmenter([example.bare])[0] for segmenter, example in cases]
            scores[name] = scoring.score_parts([example for _, example in cases], found)
        yield "Table 6. Parts, by token", scores, tables.systems_table(scores)
        yield "Table 7. Confusion of parts", scores["CRF"], tables.confusion_table(scores["CRF"])

    def _spans(self) -> Iterator[Section]:
        cases = self._cases(_has_spans, (training.extractor for training in self.trainings))
        lines = [(x, e, line) for x, e in cases for line in lines_of(e.document, self.settings)]
        for title, level, order in (
            ("first level", _first_level, FIRST_LEVEL),
            ("second level, on the gold REST tokens", _second_level, SECOND_LEVEL),
            ("both levels, end to end", _both_levels, (NONE, *Question)),
        ):
            labels = (level(extractor, line) for extractor, _, line in lines)
            scores = scoring.score_labels([example for _, example, _ in lines], labels, order)
            yield f"Table 8. Questions by token: {title}", scores, tables.class_table(scores)
        found = [extractor([example.document])[0] for extractor, example in cases]
        scores = scoring.score_spans([example for _, example in cases], found)
        yield "Table 8. Spans, by the FLARES metric", scores, tables.span_summary(scores)

    def _span_labels(self) -> Iterator[Section]:
        found = {}
        for kind in get_args(LabellerKind):
            settings = replace(self.settings, labeller=kind)
            fitted = (
                own if settings == own.settings else Training(own.examples, settings)
                for own in self.trainings
            )
            cases = self._cases(_has_spans, fitted)
            found[kind] = [t.labeller([t.enriched(e.unlabelled)])[0] for t, e in cases]
        gold, target = [example for _, example in cases], self.trainings[0].target
        scores = {kind: scoring.score_span_labels(gold, found[kind], target) for kind in found}
        yield f"Table 9. The {target} of the gold spans", scores, tables.systems_table(scores)
        asked = {span.label for example in gold for span in example.document.spans}
        scores = {
            question.value: scoring.score_span_labels(gold, found["combined"], target, question)
            for question in Question
            if question in asked
        }
        rows = ((name, s["accuracy"], tables.with_interval(s)) for name, s in scores.items())
        text = tables.table(("Question", "Accuracy", "Macro-F1 (95%)"), rows)
        yield "Table 10. The combined network, by question", scores, text

    def _veracity_layer(self) -> Iterator[Section]:
        wanted = _has_spans_and_verdict
        yield self._classifiers(
            "Table 11. Verdicts from gold span labels",
            replace(self.settings, counts_from="gold"),
            wanted,
            lambda training, example: as_asserted(example.document),
        )
        yield self._classifiers(
            "Table 12. Verdicts from gold spans with predicted labels",
            replace(self.settings, counts_from="predicted"),
            wanted,
            lambda training, example: training.labelled(training.enriched(example.unlabelled)),
        )

    def _classifiers(
        self,
        title: str,
        settings: Settings,
        wanted: Callable[[Example], bool],
        prepare: Callable[[Training, Example], Document],
    ) -> Section:
        """The baselines, and each classifier on 90 counts and on 18."""
        folds = [Fold(fold.train, list(filter(wanted, fold.test))) for fold in self.folds]
        gold = [example for fold in folds for example in fold.test]
        prepared = {
            training: [prepare(training, example) for example in fold.test]
            for training, fold in zip(self.trainings, folds, strict=True)
        }
        scores = self._baselines(folds)
        for by_part, classifier in product((True, False), get_args(ArticleClassifier)):
            chosen = replace(settings, classifier=classifier, by_part=by_part)
            verdicts = [v for t, documents in prepared.items() for v in t.judge(chosen)(documents)]
            name = f"{classifier}, {90 if by_part else 18} counts"
            scores[name] = scoring.score_verdicts(gold, verdicts)
        return title, scores, tables.systems_table(scores)

    def _baselines(self, folds: Sequence[Fold]) -> Scores:
        common = {"seed": self.settings.seed, "language": self.settings.language}
        gold = [example for fold in folds for example in fold.test]
        scores = {}
        for name in _BASELINES:
            verdicts = [v for fold in folds for v in Entrant(name, name, common).predict(fold)[0]]
            scores[name] = scoring.score_verdicts(gold, verdicts)
        return scores

    def _whole(
        self, folder: Path, budget: Budget, domains: Sequence[Sequence[Example]]
    ) -> Iterator[Section]:
        yield self._classifiers(
            "The whole pipeline, before the search",
            self.settings,
            _has_verdict,
            lambda training, example: training.labelled(training.structured(example)),
        )
        # The search sees only the first split's training side, so only its test side is unseen.
        fold, training = given_fold(self.folds[0].train, self.folds[0].test), self.trainings[0]
        if budget.seconds > 0:
            count = min(len(self.folds), _TUNING_SPLITS)
            splits = article_folds(fold.train, "splits", count, self.settings.seed)
            results = tune(splits, self.values, folder / "search", budget)
            yield "Table 13. The best settings", results, tuning_report(results)
            training = Training(fold.train, settings_of("pipeline", results["best"]))

        check = partial(predict, training.model(), evidence=training.evidence)
        own = scoring.score_verdicts(fold.test, check(fold.test))
        scores = self._baselines([fold]) | {"pipeline": own}
        yield "Table 14. The whole pipeline", scores, tables.systems_table(scores)
        scores = {"the same corpus": own}
        seen = overlap.fingerprints(example.text for example in fold.train)
        for domain in domains:
            test = given_fold([], domain).test
            warn_if_shared(test, seen)
            scores[test[0].corpus] = scoring.score_verdicts(test, check(test))
        yield "Table 15. Other domains", scores, tables.systems_table(scores)


def _first_level(extractor: Extractor, line: Line) -> tuple[list[str], list[str]]:
    return line.first_level, extractor.first.tag(line.items(extractor.settings.spans_window))


def _second_level(extractor: Extractor, line: Line) -> tuple[list[str], list[str]]:
    items = line.with_roles(line.items(extractor.settings.spans_window), line.rest)
    return list(compress(line.questions, line.rest)), extractor.second.tag(items)


def _both_levels(extractor: Extractor, line: Line) -> tuple[list[str], list[str]]:
    return line.questions, extractor.tag(line)


def _has_parts(example: Example) -> bool:
    return bool(example.document.parts)


def _has_spans(example: Example) -> bool:
    return bool(example.document.spans)


def _has_verdict(example: Example) -> bool:
    return example.fake is not None


def _has_spans_and_verdict(example: Example) -> bool:
    return _has_spans(example) and _has_verdict(example)

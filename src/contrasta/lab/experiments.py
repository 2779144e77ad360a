"""The experiments of tables 6 to 15 of Bonet-Jover et al.: each phase alone, and then all five.

Each table uses the examples that carry its labels, and is left out if there are none.
"""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress, product
from pathlib import Path
from typing import Any, TypeVar, get_args

from contrasta.document import Document, Question
from contrasta.lab import overlap, scoring, tables
from contrasta.lab.comparison import Entrant
from contrasta.lab.corpora import Example
from contrasta.lab.evaluation import predict, warn_if_shared
from contrasta.lab.folds import Fold, article_folds, given_fold, random_splits
from contrasta.lab.scoring import Scores
from contrasta.lab.systems import settings_of
from contrasta.lab.systems.pipeline.extractor import FIRST_LEVEL, SECOND_LEVEL, Line, lines_of
from contrasta.lab.systems.pipeline.labeller import as_asserted
from contrasta.lab.systems.pipeline.segmenter import Segmenter
from contrasta.lab.systems.pipeline.settings import ArticleClassifier, Labeller, Settings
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

    def _pooled(
        self,
        wanted: Callable[[Example], bool],
        answer: Callable[[Training, list[Example]], list[T]],
    ) -> tuple[list[Example], list[T]]:
        """The wanted test examples of every fold, and each fold's answers on them."""
        tests = [list(filter(wanted, fold.test)) for fold in self.folds]
        answers = map(answer, self.trainings, tests)
        return [e for test in tests for e in test], [a for found in answers for a in found]

    def _parts(self) -> Iterator[Section]:
        def by_position(training: Training, test: list[Example]) -> list[Document]:
            gold = [example.document for example in training.examples if _has_parts(example)]
            return Segmenter.fit(gold, self.settings, position_only=True)([e.bare for e in test])

        crf = self._pooled(_has_parts, lambda t, test: t.segmenter([e.bare for e in test]))
        scores = {
            "position only": scoring.score_parts(*self._pooled(_has_parts, by_position)),
            "CRF": scoring.score_parts(*crf),
        }
        yield "Table 6. Parts, by token", scores, tables.systems_table(scores)
        yield "Table 7. Confusion of parts", scores["CRF"], tables.confusion_table(scores["CRF"])

    def _spans(self) -> Iterator[Section]:
        window = self.settings.spans_window

        def first(training: Training, line: Line) -> tuple[list[str], list[str]]:
            return line.first_level, training.extractor.first.tag(line.items(window))

        def second(training: Training, line: Line) -> tuple[list[str], list[str]]:
            found = training.extractor.second.tag(line.with_roles(line.items(window), line.rest))
            return list(compress(line.questions, line.rest)), found

        def both(training: Training, line: Line) -> tuple[list[str], list[str]]:
            return line.questions, training.extractor.tag(line)

        def by_token(level: Any, training: Training, test: list[Example]) -> list[Any]:
            pairs = (
                [level(training, s) for s in lines_of(e.document, self.settings)] for e in test
            )
            return [[[x for pair in own for x in pair[side]] for side in (0, 1)] for own in pairs]

        for title, level, order in (
            ("first level", first, FIRST_LEVEL),
            ("second level, on the gold REST tokens", second, SECOND_LEVEL),
            ("both levels, end to end", both, (NONE, *Question)),
        ):
            gold, labels = self._pooled(_has_spans, partial(by_token, level))
            scores = scoring.score_labels(gold, labels, order)
            yield f"Table 8. Questions by token: {title}", scores, tables.class_table(scores)
        found = self._pooled(_has_spans, lambda t, test: t.extractor([e.document for e in test]))
        scores = scoring.score_spans(*found)
        yield "Table 8. Spans, by the FLARES metric", scores, tables.span_summary(scores)

    def _span_labels(self) -> Iterator[Section]:
        def label(kind: Labeller, training: Training, test: list[Example]) -> list[Document]:
            if kind != self.settings.labeller:
                training = Training(training.examples, replace(self.settings, labeller=kind))
            return training.labeller([training.enriched(example.document) for example in test])

        target = self.trainings[0].target
        found = {
            kind: self._pooled(_has_spans, partial(label, kind)) for kind in get_args(Labeller)
        }
        scores = {kind: scoring.score_span_labels(*found[kind], target) for kind in found}
        yield f"Table 9. The {target} of the gold spans", scores, tables.systems_table(scores)
        gold, combined = found["combined"]
        asked = {span.label for example in gold for span in example.document.spans}
        scores = {
            question.value: scoring.score_span_labels(gold, combined, target, question)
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
        tests = [list(filter(wanted, fold.test)) for fold in self.folds]
        gold = [example for test in tests for example in test]
        scores = self._baselines(list(map(Fold, (fold.train for fold in self.folds), tests)))
        runs = [
            (t, [prepare(t, e) for e in test])
            for t, test in zip(self.trainings, tests, strict=True)
        ]
        for by_part, classifier in product((True, False), get_args(ArticleClassifier)):
            chosen = replace(settings, classifier=classifier, by_part=by_part)
            verdicts = [
                v for training, documents in runs for v in training.judge(chosen)(documents)
            ]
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


def _has_parts(example: Example) -> bool:
    return bool(example.document.parts)


def _has_spans(example: Example) -> bool:
    return bool(example.document.spans)


def _has_verdict(example: Example) -> bool:
    return example.fake is not None


def _has_spans_and_verdict(example: Example) -> bool:
    return _has_spans(example) and _has_verdict(example)

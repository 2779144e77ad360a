"""Fits each phase, when it is first asked for, on the examples that carry its labels."""

import logging
import random
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from tqdm import tqdm

from contrasta.document import Document
from contrasta.errors import InputError
from contrasta.evidence import open_matcher
from contrasta.lab.corpora import Example
from contrasta.lab.systems import check_trainable
from contrasta.lab.systems.pipeline.counts import CountJudge
from contrasta.lab.systems.pipeline.extractor import Extractor
from contrasta.lab.systems.pipeline.labeller import Labeller, as_asserted, target_of
from contrasta.lab.systems.pipeline.segmenter import Segmenter
from contrasta.lab.systems.pipeline.settings import Settings
from contrasta.lab.systems.whole_text import texts_and_labels
from contrasta.loading import load_model
from contrasta.phases import Model, Phase
from contrasta.veracity.weighing import rule_on_spans

_log = logging.getLogger(__name__)

_INNER_FOLDS = 5
_MODEL_LABELLED = 100
"""Articles that the shipped model annotates, for a corpus that marks no parts or no spans."""


class Training:
    def __init__(self, examples: Sequence[Example], settings: Settings) -> None:
        self.examples = examples
        self.settings = settings

    @cached_property
    def segmenter(self) -> Segmenter:
        gold = [example.document for example in self.examples if example.document.parts]
        return Segmenter.fit(gold or self._model_labelled("parts"), self.settings)

    @cached_property
    def extractor(self) -> Extractor:
        return Extractor.fit([example.document for example in self._with_spans], self.settings)

    @cached_property
    def target(self) -> str:
        return target_of([example.document for example in self._with_spans], self.settings)

    @cached_property
    def labeller(self) -> Labeller:
        return self._labeller_without([])

    def judge(self, settings: Settings) -> CountJudge:
        """Phase 5, whose own settings may differ from those of the phases before it."""
        check_trainable(self.examples)
        documents = self._gold if settings.counts_from == "gold" else self._predicted
        _, fake = texts_and_labels(self.examples)
        return CountJudge.fit(documents, fake, self.target, settings)

    def model(self) -> Model:
        return Model(
            self.settings.language,
            self.judge(self.settings),
            self.segmenter,
            self.extractor,
            self.labeller,
            self.settings.reads_matches,
        )

    @cached_property
    def evidence(self) -> Phase:
        """Phase 3, which does nothing unless phase 4 reads it."""
        if not self.settings.reads_matches:
            return list
        db = self.settings.db
        return open_matcher(Path(db) if db else None, google=self.settings.google, by_span=True)

    def enriched(self, document: Document) -> Document:
        return self.evidence([document])[0]

    def structured(self, example: Example) -> Document:
        """Phases 1 to 3, from the bare text."""
        return self.enriched(self.extractor(self.segmenter([example.bare]))[0])

    def labelled(self, document: Document) -> Document:
        """Phase 4, and then what `Checker` does with a repeated claim."""
        return rule_on_spans(self.labeller([document])[0])

    @cached_property
    def _with_spans(self) -> list[Example]:
        gold = [example for example in self.examples if example.document.spans]
        examples = gold or [Example(document) for document in self._model_labelled("spans")]
        examples = [replace(e, document=self.enriched(e.document)) for e in examples]
        if self.settings.reads_matches and not any(e.document.matches for e in examples):
            _log.warning("no fact-check matches a training span, so phase 3 teaches nothing")
        return examples

    def _labeller_without(self, held_out: Sequence[Example]) -> Labeller:
        unseen = {example.text for example in held_out}
        examples = [example for example in self._with_spans if example.text not in unseen]
        if self.target == "veracity":
            # FLARES sentences have no veracity, which is not the same as an unknown one.
            examples = [e for e in examples if e.document.parts or e.fake is not None] or examples
        settings = replace(self.settings, target=self.target)  # type: ignore[arg-type]
        return Labeller.fit([example.document for example in examples], settings)

    @property
    def _gold(self) -> list[Document]:
        articles = [example.document for example in self.examples if example.fake is not None]
        if not any(document.spans for document in articles):
            raise InputError("counts_from=gold needs labelled articles with marked spans")
        return [as_asserted(document) for document in articles]

    @cached_property
    def _predicted(self) -> list[Document]:
        """The labelled articles, each with span labels from a phase 4 that did not learn them."""
        marked = [example for example in self._with_spans if example.fake is not None]
        random.Random(self.settings.seed).shuffle(marked)
        done: dict[str, Document] = {}
        for fold in filter(None, (marked[start::_INNER_FOLDS] for start in range(_INNER_FOLDS))):
            labeller = self._labeller_without(fold)
            done |= {e.text: rule_on_spans(labeller([e.unlabelled])[0]) for e in fold}
        articles = [example for example in self.examples if example.fake is not None]
        return [
            done.get(example.text) or self.labelled(self.structured(example))
            for example in tqdm(articles, "phases 1 to 4", leave=False)
        ]

    def _model_labelled(self, missing: str) -> list[Document]:
        shipped = load_model()
        if shipped.language != self.settings.language or not (
            shipped.segmenter and shipped.extractor
        ):
            raise InputError(f"the corpus marks no {missing}: add articles marked up in FNDeepML")
        articles = [example.bare for example in self.examples if example.fake is not None]
        count = min(len(articles), _MODEL_LABELLED)
        _log.warning(
            "the corpus marks no %s, so they are learned from %d of its articles as the shipped "
            "model labels them",
            *(missing, count),
        )
        sample = shipped.segmenter(random.Random(self.settings.seed).sample(articles, count))
        return shipped.extractor(sample) if missing == "spans" else sample

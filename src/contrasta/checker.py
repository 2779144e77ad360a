"""The five phases, composed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import overload

from contrasta.batches import batched
from contrasta.document import (
    Advice,
    Article,
    Document,
    Failure,
    Message,
    Reason,
    Report,
    Verdict,
    VerdictLabel,
)
from contrasta.errors import InputError
from contrasta.evidence import open_matcher
from contrasta.loading import load_model
from contrasta.phases import Model, Phase
from contrasta.readers.given import each_of
from contrasta.readers.pending import extract
from contrasta.text.language import obstacle
from contrasta.text.sentences import split_sentences
from contrasta.veracity.advice import claims_in, unanswered
from contrasta.veracity.scams import imitations_in
from contrasta.veracity.sourcing import advice_for
from contrasta.veracity.weighing import rule_on_spans, with_matches

_BATCH_SIZE = 32


class Checker:
    """Checks articles. Load one and reuse it; it is safe to share between threads.

    `model` is a model folder, by default the shipped one. `db` is the fact-check store, by default
    the one in the user's data folder. `google` also asks Google Fact Check Tools, which sends
    passages of the article to Google. `quick` gives the verdict alone, from the text's style.
    `threads` caps the cores used. `matcher` replaces the search of `db` and Google.
    """

    def __init__(
        self,
        model: str | PathLike[str] | Model | None = None,
        *,
        db: str | PathLike[str] | None = None,
        google: bool = False,
        quick: bool = False,
        threads: int | None = None,
        matcher: Phase | None = None,
    ) -> None:
        if not isinstance(model, Model):
            model = load_model(Path(model) if model else None, quick=quick, threads=threads)
        if matcher is None and not quick:
            matcher = open_matcher(
                Path(db) if db else None,
                google=google,
                by_span=model.reads_matches,
                threads=threads,
            )
        self.model = model
        self._quick = quick
        self._match: Phase = list if quick or matcher is None else matcher
        phases = (model.segmenter, model.extractor, model.claim_finder, matcher, model.labeller)
        self._phases = [] if quick else [phase for phase in phases if phase is not None]

    def check(self, article: Article | Failure | str) -> Report:
        """The report on one article, or on a plain text. A `Failure` is raised as an error."""
        [result] = self.check_many([article])
        if isinstance(result, Failure):
            raise InputError(result.error)
        return result

    @overload
    def check_many(self, articles: Iterable[Article | str]) -> Iterator[Report]: ...

    @overload
    def check_many(
        self, articles: Iterable[Article | Failure | str | None]
    ) -> Iterator[Report | Failure]: ...

    def check_many(self, articles: Iterable[object]) -> Iterator[Report | Failure]:
        """A result per article, in order. Articles are read as they are needed.

        A `Failure` from `read` passes through, and what is no text, such as None or NaN, gives one.
        """
        return self._results(
            Article(item) if isinstance(item, str) else extract(item) for item in each_of(articles)
        )

    def _results(self, stream: Iterator[Article | Failure]) -> Iterator[Report | Failure]:
        for batch in batched(stream, _BATCH_SIZE):
            articles = (item for item in batch if isinstance(item, Article))
            reports = self._check_batch([Document(item, item.content) for item in articles])
            yield from (item if isinstance(item, Failure) else next(reports) for item in batch)

    def _check_batch(self, documents: Sequence[Document]) -> Iterator[Report]:
        obstacles = [obstacle(document.text, self.model.language) for document in documents]
        pairs = list(zip(documents, obstacles, strict=True))
        assessed = self._assess([document for document, reason in pairs if not reason])
        # Style speaks one language, but a claim is the same in any.
        others = iter(self._match([document for document, reason in pairs if reason]))
        for reason in obstacles:
            yield _not_assessed(next(others), reason) if reason else next(assessed)

    def _assess(self, documents: list[Document]) -> Iterator[Report]:
        if not self._quick:
            documents = [split_sentences(document) for document in documents]
        for phase in self._phases:
            documents = phase(documents)
        documents = [rule_on_spans(document) for document in documents]
        for document, verdict in zip(documents, self.model.judge(documents), strict=True):
            has_spans = self.model.extractor is not None and not self._quick
            p_style = None if self.model.reads_matches else verdict.p_fake
            report = Report(
                document.article,
                document.text,
                document.sentences,
                document.parts,
                document.quotes,
                document.spans,
                document.claims if self.model.claim_finder else claims_in(document),
                notices=(Message("notice_quick"),) if self._quick else document.notices,
                verdict=replace(verdict, p_style=p_style),
                unanswered=unanswered(document) if has_spans else (),
                advice=advice_for(document) if has_spans and self.model.language == "es" else (),
            )
            yield with_matches(report, document.matches)


def _not_assessed(document: Document, why: Message) -> Report:
    verdict = Verdict(VerdictLabel.NOT_ASSESSED, None, (Reason(why),))
    advice = tuple(Advice(message, (link,)) for message, link in imitations_in(document.text))
    report = Report(
        document.article, document.text, notices=document.notices, verdict=verdict, advice=advice
    )
    return with_matches(report, document.matches)

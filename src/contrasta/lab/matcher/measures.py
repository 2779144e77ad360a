"""Measures matching through `Checker` and `search`, with the public lists in the store."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from contrasta.checker import Checker
from contrasta.document import FactCheck, Framing, Match, Relation, Ruling
from contrasta.evidence import Store
from contrasta.evidence.importing import read_fact_checks
from contrasta.evidence.search import search
from contrasta.lab.corpora import read_corpora
from contrasta.lab.matcher import labelled
from contrasta.lab.matcher.material import MALDITA, NEWTRAL, RATED, Material, digest, is_frozen
from contrasta.matching.network import Act
from contrasta.text.terms import words_of
from contrasta.veracity.findings import by_claim

Figures = dict[str, float]

_MOST_FINDINGS = 5
_SAME_CLAIM = (Relation.REPEATS, Relation.ABOUT)
_SAME_HOAX = 0.8


def measure(data: Path) -> dict[str, Figures]:
    material = Material(data)
    with TemporaryDirectory() as folder:
        store = Store(Path(folder, "store.db"))
        fill(store, material)
        return Measures(material, store).all()


def fill(store: Store, material: Material) -> None:
    """The three lists, and every claim of the posts and the pairs."""
    for name in (MALDITA, NEWTRAL, RATED):
        store.add(e for e in read_fact_checks(material.folder / name) if isinstance(e, FactCheck))
    for name in ("posts", "pairs"):
        titles = {
            row["claim"].strip(): row.get("title", "")
            for row in material.rows(f"matching/{name}.jsonl")
        }
        store.add(
            FactCheck(claim, f"https://{name}.example/{number}", "", "Falso", Ruling.FALSE, title)
            for number, (claim, title) in enumerate(titles.items())
        )


@dataclass(frozen=True)
class Measures:
    """`frozen` gives the figures to report. Without it they are for making choices, and flatter."""

    material: Material
    store: Store
    frozen: bool = True
    matcher: Callable[[list[str]], list[Sequence[Match]]] | None = None
    """Another system, to take the place of `Checker` in all but `headlines`."""

    def all(self) -> dict[str, Figures]:
        kinds = (
            self.posts,
            self.rebuttals,
            self.reviews,
            self.articles,
            self.pairs,
            self.retellings,
            self.headlines,
        )
        return {kind.__name__: kind() for kind in kinds}

    def posts(self) -> Figures:
        rows = self.material.by_claim("posts", frozen=self.frozen)
        texts, claims = ([row[name] for row in rows] for name in ("text", "claim"))
        found = self._matches(texts)
        shown = list(map(_shown, found))
        return {
            "count": len(rows),
            "repeats": _repeating(found, claims),
            "shown": fmean(relation is not None for relation in map(_relation, shown, claims)),
        } | ({} if self.matcher else self._searched(texts, claims))

    def _searched(self, texts: list[str], claims: list[str]) -> Figures:
        results = [[digest(check.claim) for check, _ in own] for own in search(self.store, texts)]
        ranked = list(zip(map(digest, claims), results, strict=True))
        return {
            "first": fmean(own[:1] == [claim] for claim, own in ranked),
            "top_ten": fmean(claim in own for claim, own in ranked),
        }

    def rebuttals(self) -> Figures:
        """A quoted hoax and then its real correction, and as a control the hoax alone."""
        headlines = [headline for headline in self._headlines if headline.correction]
        claims = [headline.words for headline in headlines]
        return {
            "count": len(headlines),
            "repeats": _repeating(self._matches(h.rebutted for h in headlines), claims),
            "hoax_alone_repeats": _repeating(self._matches(h.hoax for h in headlines), claims),
        }

    def reviews(self) -> Figures:
        rows = self.material.by_claim("reviews", frozen=self.frozen)
        found = self._matches(row["text"] for row in rows)
        return {"count": len(rows), "repeats": _repeating(found, [row["claim"] for row in rows])}

    def articles(self) -> Figures:
        articles = [a for a in self.material.articles if is_frozen(a.text) == self.frozen]
        if self.frozen:
            articles += read_corpora(
                self.material.folder / f"articles/{n}.jsonl" for n in ("zules", "run-as")
            )
        found = self._matches(article.text for article in articles if not article.fake)
        return {"count": len(found), "repeats": fmean(map(_repeats_any, found))}

    def pairs(self) -> Figures:
        rows = self.material.by_claim("pairs", frozen=self.frozen)
        found = self._matches(row["text"] for row in rows)
        sides = [
            (row["relation"], _relation(own, row["claim"]))
            for row, own in zip(rows, found, strict=True)
        ]
        same = [(gold in _SAME_CLAIM, called in _SAME_CLAIM) for gold, called in sides]
        return {
            "count": len(rows),
            "same_claim_f1": 2 * sum(map(all, same)) / sum(map(sum, same)),
            "repeats_precision": fmean(
                gold == "repeats" for gold, called in sides if called == "repeats"
            ),
            "repeats_recall": fmean(
                called == "repeats" for gold, called in sides if gold == "repeats"
            ),
        }

    def retellings(self) -> Figures:
        rows = (
            [pair for case in labelled.retellings(self.material, frozen=True) for pair in case]
            if self.frozen
            else labelled.held_out_retellings(self.material)
        )
        found = list(zip(rows, self._matches(pair.text for pair in rows), strict=True))
        hoaxes = [(own, pair.words) for pair, own in found if pair.act is Act.ASSERTS]
        return {
            "count": len(rows),
            "caught": _repeating(*zip(*hoaxes, strict=True)),
            "others_flagged": fmean(
                _repeats_any(own) for pair, own in found if pair.act is not Act.ASSERTS
            ),
        }

    def headlines(self) -> Figures:
        """How often the store holds the hoax that a headline was labelled with, or none if none."""
        stored = {digest(check.claim): check for check in self.store}
        read = [(h, stored[digest(h.words)]) for h in self._headlines if digest(h.words) in stored]
        return {
            "count": len(read),
            "hoax_read": fmean(_alike(h.hoax, check.hoax) for h, check in read if h.hoax),
            "taken_for_a_claim": fmean(check.framing is Framing.CLAIM for _, check in read),
        }

    @cached_property
    def _checker(self) -> Checker:
        return Checker(db=self.store.path)

    @cached_property
    def _headlines(self) -> list[labelled.Headline]:
        headlines = labelled.real_headlines(self.material, frozen=self.frozen)
        return [h for h in headlines if self.frozen or labelled.is_for_calibration(h.words)]

    def _matches(self, texts: Iterable[str]) -> list[Sequence[Match]]:
        if self.matcher:
            return self.matcher(list(texts))
        return [report.matches for report in self._checker.check_many(texts)]


def _shown(matches: Sequence[Match]) -> Sequence[Match]:
    if len(matches) <= _MOST_FINDINGS:
        return matches
    return [match for finding in by_claim(matches)[:_MOST_FINDINGS] for match in finding.matches]


def _relation(matches: Sequence[Match], claim: str) -> Relation | None:
    return next((m.relation for m in matches if digest(m.fact_check.claim) == digest(claim)), None)


def _repeating(found: Iterable[Sequence[Match]], claims: Iterable[str]) -> float:
    return fmean(relation is Relation.REPEATS for relation in map(_relation, found, claims))


def _repeats_any(matches: Sequence[Match]) -> bool:
    return any(match.relation is Relation.REPEATS for match in matches)


def _alike(one: str, other: str) -> bool:
    """They share most of their content words, and are negated alike."""
    first, second = ({word.key for word in words_of(text)} for text in (one, other))
    negated = {f" {text.lower()} ".count(" no ") for text in (one, other)}
    return len(negated) == 1 and 2 * len(first & second) >= _SAME_HOAX * (len(first) + len(second))

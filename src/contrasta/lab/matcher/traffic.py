"""What retrieval really proposes for texts, among the fact-checks that may be learned from."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

from contrasta.document import FactCheck, Framing
from contrasta.lab.matcher import labelled
from contrasta.lab.matcher.material import Material, digest, is_frozen
from contrasta.matching.comparison import Candidate, Comparison, Models
from contrasta.matching.index import Index, Reach, nearest
from contrasta.matching.keys import keys_of
from contrasta.matching.network import Act
from contrasta.matching.passages import Subject
from contrasta.model.runtime import mapper
from contrasta.text.disguises import unmask

_INNOCENT_POSTS, _BURIED = 150, 150
_FOR_A_HOAX, _FOR_THE_REST = 30, 8


@dataclass(frozen=True, slots=True)
class Proposal:
    fact_check: FactCheck
    candidate: Candidate
    is_own: bool


@dataclass(frozen=True, slots=True)
class Query:
    """A text on a known claim, or an innocent one, which is taken to be on none."""

    text: str
    corpus: str
    proposals: list[Proposal]


def queries(material: Material, models: Models) -> list[Query]:
    hoaxes = {headline.words: headline.hoax for headline in labelled.real_headlines(material)}
    checks = []
    for words in (words for name, found in material.claims.items() for words in found):
        hoax = hoaxes.get(unmask(words))
        framing = (
            Framing.CLAIM if hoax is None else Framing.CORRECTION if hoax else Framing.COMMENTARY
        )
        checks.append(FactCheck(words, "", framing=framing, hoax=hoax or ""))
    index = Index.of(dict(enumerate(keys_of(checks, models.network))))

    def query(corpus: str, text: str, own: str) -> Query:
        comparison, proposals = Comparison(Subject(text), models), []
        top = _FOR_A_HOAX if own and comparison.subject.is_message else _FOR_THE_REST
        for hit in nearest([index], comparison, Reach(top)):
            check = checks[hit.numbers[0]]
            candidate = comparison.candidate(check.under_review, hit.vector)
            proposals.append(Proposal(check, candidate, digest(check.claim) == digest(own)))
        return Query(text, corpus, proposals)

    texts = (row for row in _texts(material) if Subject(row[1]).lines)
    return list(mapper(None)(query, *zip(*texts, strict=True)))


def _texts(material: Material) -> Iterator[tuple[str, str, str]]:
    for row in material.by_claim("posts", frozen=False):
        yield "posts", row["text"], row["claim"]
    rng = random.Random(0)
    retold = [p for p in labelled.held_out_retellings(material) if p.act is not Act.SAME_TOPIC]
    yield from (("retold", pair.text, pair.words) for pair in retold)
    for pair in rng.sample(retold, _BURIED):
        yield "buried", material.buried(pair.text, rng), pair.words
    for article in material.articles:
        if not (article.fake or is_frozen(article.text)):
            yield "true articles", article.text, ""
    for name in ("politicians", "diplomats"):
        for text in rng.sample(material.texts[name], _INNOCENT_POSTS):
            yield "innocent posts", text, ""

"""Links as evidence: a text that shares a link where a claim appeared repeats that claim."""

import json
import re
import sqlite3
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from contrasta.document import HIDDEN_LINKS, Document, Match, Passage, Relation
from contrasta.evidence import store
from contrasta.matching.relations import asserts
from contrasta.readers.link_keys import link_key
from contrasta.readers.links import is_url
from contrasta.text.folding import EMOJI, blanked
from contrasta.text.sentences import sentences_of

_SCORE = 0.99
_NEIGHBOURS = 2
"""Sentences on either side of a link that say why it is shared."""
_LINK = re.compile(
    r"(?:https?://|(?<![\w@./-])(?=(?:[\w-]{1,63}\.){1,6}[a-z]{2,12}/))(?:(?!,https?://)[^\s<>\"«»“”\]])+",
    re.IGNORECASE,
)
_AFTER_A_LINK = ".,;:!?…'’*_~"


def with_links(connection: sqlite3.Connection, document: Document) -> Document:
    """Join the links' matches to those of the words. A rebuttal in either outranks a repeat."""
    found = {match.fact_check.id: match for match in link_matches(connection, document)}
    if not found:
        return document
    kept = []
    for match in document.matches:
        link = found.get(match.fact_check.id)
        if link and (match.relation, link.relation) == (Relation.ABOUT, Relation.REPEATS):
            found[match.fact_check.id] = replace(link, relation=Relation.ABOUT)
        if not link or match.relation in (link.relation, Relation.ABOUT):
            kept.append(match)
    matches = sorted([*found.values(), *kept], key=lambda m: list(Relation).index(m.relation))
    return replace(document, matches=tuple(matches))


def link_matches(connection: sqlite3.Connection, document: Document) -> list[Match]:
    """A match for each fact-check that lists a link in the text, or the text's own address."""
    text, links = document.text, list(_links(document.text))
    places = {link_key(link.of(text)): link for link in reversed(links)}
    # A fetched page's id is the address that was asked for, before any redirect.
    article = document.article
    addresses = (article.url, article.id, *article.extra.get(HIDDEN_LINKS, "").split())
    for address in filter(is_url, addresses if text else ()):
        places.setdefault(link_key(address), Passage(0, len(text.split("\n", 1)[0])))
    places.pop("", None)
    if not places:
        return []
    rows = connection.execute(
        "SELECT number, link FROM fact_check_links WHERE link IN (SELECT value FROM json_each(?))",
        (json.dumps(list(places)),),
    )
    shared = {number: places[link] for number, link in rows}
    sentences = _sentences(text, links) if shared else []
    matches = []
    for number, fact_check in store.by_numbers(connection, sorted(shared)).items():
        place = shared[number]
        cites_it = link_key(fact_check.url) in places
        is_about = cites_it or not _stands_behind(
            fact_check.under_review, *_around(place, sentences)
        )
        relation = Relation.ABOUT if is_about else Relation.REPEATS
        matches.append(Match(place.start, place.end, relation, _SCORE, fact_check))
    return matches


def is_appearance(connection: sqlite3.Connection, url: str) -> bool:
    query = "SELECT 1 FROM fact_check_links WHERE link = ?"
    return connection.execute(query, (link_key(url),)).fetchone() is not None


def _links(text: str) -> Iterator[Passage]:
    for found in _LINK.finditer(text) if "/" in text else ():
        link = EMOJI.split(found[0], maxsplit=1)[0].rstrip(_AFTER_A_LINK)
        if link.count(")") > link.count("("):
            link = link[: link.rindex(")")].rstrip(_AFTER_A_LINK)
        yield Passage(found.start(), found.start() + len(link))


def _sentences(text: str, links: Sequence[Passage]) -> list[tuple[int, str]]:
    """Where each sentence starts, and its words. Those inside a link are not the sender's."""
    prose = blanked(text, links)
    return [(sentence.start, sentence.of(prose)) for sentence in sentences_of(prose)]


def _around(link: Passage, sentences: Sequence[tuple[int, str]]) -> tuple[str, str]:
    after = bisect_right(sentences, link.start, key=lambda sentence: sentence[0])
    sides = (sentences[max(0, after - _NEIGHBOURS) : after], sentences[after : after + _NEIGHBOURS])
    before, following = (" ".join(words for _, words in side) for side in sides)
    return before, following


def _stands_behind(claim: str, before: str, after: str) -> bool:
    """The link stands for its claim, so the words around it are read as words around the claim."""
    if not any(map(str.isalnum, before + after)):
        return "?" not in before + after
    return asserts(f"{before} {claim.rstrip('.')}. {after}", claim)

"""From messages to their narratives, each with its fact-checks."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TypeVar

from contrasta.batches import batched
from contrasta.document import Article, Document, Failure, Relation
from contrasta.evidence import open_matcher
from contrasta.model.runtime import mapper
from contrasta.narratives.claims import by_claim
from contrasta.narratives.grouping import Grouping
from contrasta.narratives.models import Models, shipped
from contrasta.narratives.narrative import Digest, Member, Narrative
from contrasta.narratives.sides import Case, sides_of
from contrasta.narratives.wording import Wording
from contrasta.phases import Phase
from contrasta.readers.dates import parse_date
from contrasta.readers.given import each_of
from contrasta.readers.pending import extract

_In = TypeVar("_In")
_Out = TypeVar("_Out")
_BATCH = 512
_MOST_SEARCHED = 3


def find_narratives(
    articles: Iterable[Article | Failure | str],
    *,
    db: str | PathLike[str] | None = None,
    threads: int | None = None,
) -> Digest:
    """Group messages by claim, and look each claim up in the fact-check store at `db`.

    A plain text is given its position, from 1, as its id. What cannot be read, None and NaN
    among it, is in the digest's `failures`.
    """
    matcher = open_matcher(Path(db) if db else None, threads=threads)
    given = [
        Article(item, id=str(number)) if isinstance(item, str) else extract(item)
        for number, item in enumerate(each_of(articles), 1)
    ]
    messages = [message for message in given if isinstance(message, Article)]
    digest = group(messages, shipped(), threads)
    by_text = {message.content: message for message in messages}
    batches = batched(digest.narratives, _BATCH)
    checked = (_with_fact_checks(batch, by_text, matcher) for batch in batches)
    return replace(
        digest,
        narratives=[found for batch in checked for found in batch],
        failures=[failure for failure in given if isinstance(failure, Failure)],
    )


def group(messages: Sequence[Article], models: Models, threads: int | None = None) -> Digest:
    def each(work: Callable[[_In], _Out], inputs: Iterable[_In]) -> Iterator[_Out]:
        """A batch at a time, since a task for every message would take much memory."""
        for batch in batched(inputs, _BATCH):
            yield from mapper(threads)(work, batch)

    numbers: dict[str, list[int]] = defaultdict(list)
    for number, message in enumerate(messages):
        numbers[message.content].append(number)
    wordings: dict[int, Wording] = {}
    texts: dict[int, list[str]] = defaultdict(list)
    for text, wording in zip(numbers, each(models.asides.removed_from, numbers), strict=True):
        if wording.terms:
            wordings[wording.key] = wording
            texts[wording.key].append(text)
    grouping = Grouping(models.affinities)
    terms = {key: wording.terms for key, wording in wordings.items()}
    grouping.update(terms, (), lambda keys: models.vectors([wordings[k] for k in keys], threads))

    def claims_in(keys: list[int]) -> list[tuple[str, list[Wording]]]:
        parts = ([wordings[key] for key in part] for part in grouping.parts(keys))
        return [found for part in parts for found in by_claim(part, models.matcher)]

    claims = [found for own in each(claims_in, grouping.groups().values()) for found in own]
    cases = [
        Case(text, claim, wordings[grouping.leader_of(wording.key)].text)
        for claim, own in claims
        for wording in own
        for text in texts[wording.key]
    ]
    sides = dict(zip((case.text for case in cases), sides_of(cases, models, threads), strict=True))

    def members(own: list[Wording]) -> Iterator[Member]:
        every = {n: text for wording in own for text in texts[wording.key] for n in numbers[text]}
        for number, text in sorted(every.items()):
            yield Member(messages[number].id, text, parse_date(messages[number].date), sides[text])

    narratives = [Narrative(claim, tuple(members(own))) for claim, own in claims]
    return Digest(
        sorted(narratives, key=lambda found: (-len(found.members), found.claim)),
        [message.id for message in messages if message.content not in sides],
    )


def _with_fact_checks(
    narratives: Sequence[Narrative], by_text: dict[str, Article], matcher: Phase
) -> Iterator[Narrative]:
    """Those on the claim, and on the commonest messages with their links and pictures."""
    searched = []
    for narrative in narratives:
        commonest = [by_text[text] for text, _ in narrative.commonest(_MOST_SEARCHED)]
        searched.append([Article(narrative.claim)] * (len(commonest) > 1) + commonest)
    found = iter(matcher([Document(a, a.content) for own in searched for a in own]))
    for narrative, own in zip(narratives, searched, strict=True):
        matches = [match for document in islice(found, len(own)) for match in document.matches]
        checks = (match.fact_check for match in matches if match.relation is not Relation.RELATED)
        yield replace(narrative, fact_checks=tuple(dict.fromkeys(checks)))

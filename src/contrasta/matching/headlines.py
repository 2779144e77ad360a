"""The claim that a fact-check reviews. Its words may state that claim, deny it, or do neither."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import Enum, auto

from contrasta.batches import batched
from contrasta.document import FactCheck, Framing, Ruling
from contrasta.matching.comparison import shipped
from contrasta.matching.hoaxes import edited, likeliest
from contrasta.matching.network import Form, Gist
from contrasta.readers.links import domain_of
from contrasta.text.disguises import unmask
from contrasta.text.terms import words_of

BATCH = 1000

_CLAIM, _CORRECTION, _EITHER = Framing.CLAIM, Framing.CORRECTION, Framing.AMBIGUOUS


class _List(Enum):
    """What the rows of a list are."""

    HEADLINES = auto()
    CLAIMS = auto()
    MIXED = auto()


# "El puente no se ha hundido" is a correction among headlines, and a hoax among hoaxes.
# By the kind of list (None if it does not show), and whether the row is rated:
# how an assertion, a negation and a refutation are taken.
_READINGS = {
    (_List.HEADLINES, False): (_EITHER, _CORRECTION, _CORRECTION),
    (_List.HEADLINES, True): (_CLAIM, _EITHER, _CORRECTION),
    (_List.CLAIMS, False): (_CLAIM, _CLAIM, _EITHER),
    (_List.CLAIMS, True): (_CLAIM, _CLAIM, _EITHER),
    (_List.MIXED, False): (_CLAIM, _EITHER, _CORRECTION),
    (_List.MIXED, True): (_CLAIM, _EITHER, _EITHER),
    (None, False): (_CLAIM, _EITHER, _CORRECTION),
    (None, True): (_CLAIM, _CLAIM, _EITHER),
}
_FEWEST_VOTES = 4
_MAJORITY = 2 / 3
_MIXED = 0.1
"""The share of headlines from which a list is not one of claims, where 2 in 100 read as such."""
_FEWEST_WORDS = 2


def interpret(
    fact_checks: Iterable[FactCheck], *, headlines: bool | None = None
) -> Iterator[FactCheck]:
    """Work out the claim that each fact-check reviews, unless its framing is already known.

    `headlines` says whether their words are a publisher's headlines. Where that is not known, give
    the rows of one list together: how the others are worded tells how to take a doubtful one.
    """
    votes: dict[str | None, Counter[bool]] = defaultdict(Counter)
    given = None if headlines is None else _List.HEADLINES if headlines else _List.CLAIMS
    for batch in batched(fact_checks, BATCH):
        unknown = [
            check for check in batch if not check.framing and check.veracity is not Ruling.TRUE
        ]
        claims = [unmask(check.claim) for check in unknown]
        read = shipped().network.read_all(claims, None) if claims else []
        gists = dict(zip(claims, read, strict=True))
        for check, claim in zip(unknown, claims, strict=True):
            if (form := _form(gists[claim])) is not Form.NEGATION:
                for voters in (domain_of(check.url), None):
                    votes[voters][form is not Form.ASSERTION] += 1
        for check in batch:
            if check.framing or check.veracity is Ruling.TRUE:
                yield check if check.framing else replace(check, framing=_CLAIM)
            else:
                among = given or _kind(votes[domain_of(check.url)]) or _kind(votes[None])
                yield _interpreted(check, gists[unmask(check.claim)], among)


def _form(gist: Gist) -> Form:
    return Form(int(gist.forms.argmax()))


def _kind(is_headline: Counter[bool]) -> _List | None:
    if is_headline.total() < _FEWEST_VOTES:
        return None
    share = is_headline[True] / is_headline.total()
    return (
        _List.HEADLINES if share >= _MAJORITY else _List.MIXED if share > _MIXED else _List.CLAIMS
    )


def _interpreted(check: FactCheck, gist: Gist, among: _List | None) -> FactCheck:
    form, is_rated = _form(gist), bool(check.rating)
    if form is Form.COMMENTARY:
        # A publisher who gives a rating gives it to a claim, however that is worded.
        framing = _CLAIM if is_rated and among is not _List.HEADLINES else Framing.COMMENTARY
    else:
        framing = _CORRECTION if form is Form.RULING else _READINGS[among, is_rated][form]
    if framing is not _CORRECTION:
        return replace(check, framing=framing)
    words = unmask(check.claim)
    hoax = edited(words, likeliest(gist.edits))
    if len(words_of(hoax)) < _FEWEST_WORDS or hoax.rstrip(".") == words.rstrip("."):
        return replace(check, framing=Framing.COMMENTARY)
    veracity = check.veracity if is_rated or check.veracity is not Ruling.UNRATED else Ruling.FALSE
    return replace(check, framing=framing, hoax=hoax, veracity=veracity)

"""The claim of a group of wordings, and the rival claims that hide among them."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from scipy import special

from contrasta.document import FactCheck
from contrasta.matching.comparison import Models
from contrasta.matching.headlines import interpret
from contrasta.matching.likeness import differences
from contrasta.matching.network import Act, Form
from contrasta.matching.passages import Terms, terms_of
from contrasta.narratives.sides import negations_in
from contrasta.narratives.wording import Wording

_LENGTH, _LONGEST = 200, 400
SAMPLE = 200
"""The wordings, by key, that a claim is chosen from."""
_FINALISTS, _READ = 12, 4
"""The wordings whose passages are weighed, and the best passages, which the network reads."""
_OWN_WORD = 0.9
"""A word that only one wording has says little of the rest."""
_DOUBTING, _NEGATED, _LATER = 0.35, 0.9, 0.9
"""What is left of a passage's merit where it doubts, and for each negation and earlier sentence."""
_BY_FORM = [{Form.ASSERTION: 1, Form.NEGATION: 0.7}.get(form, _DOUBTING) for form in Form]
_PLAIN = 0.9
"""The plainness from which the best passage stands, and the others are not read."""
_MOST_RIVALS, _MOST_SUSPECTS = 4, 12
_ALIGNED = 0.5
_MOST_LOST, _MOST_GAINED = 2, 3
_TURNED = math.log(0.2)
"""How likely the network must find a denial, for a changed word to make another claim."""


def by_claim(group: Sequence[Wording], models: Models) -> Iterator[tuple[str, list[Wording]]]:
    """Each claim with its wordings. "Subió" and "bajó" are too alike to be parted any earlier."""
    rest = sorted(group, key=lambda wording: wording.key)
    claim = claim_of(rest, models)
    for _ in range(_MOST_RIVALS):
        if len(rest) == 1 or not (rival := _rival(claim, rest, models)):
            break
        theirs = {wording.key for wording in rest if _prefers(wording, rival, claim, models)}
        own = [wording for wording in rest if wording.key not in theirs]
        if not (theirs and own and own[0].sentences):
            break
        parted = [wording for wording in rest if wording.key in theirs]
        yield claim_of(parted, models), parted
        rest, claim = own, claim_of(own, models)
    yield claim, rest


def claim_of(wordings: Sequence[Wording], models: Models) -> str:
    """The passage that is most typical of them. Among debunks alone, the hoax that they deny."""
    sample = [wording for wording in wordings[:SAMPLE] if wording.sentences]
    if not sample:  # A link that many people send is spreading, whatever it shows.
        return f"https://{wordings[0].links[0]}"
    every = [terms_of(wording.text) for wording in sample]
    counts = Counter(key for terms in every for key in terms.weights)

    own = _OWN_WORD * (len(sample) > 1)

    def merit(terms: Terms) -> float:
        held = math.fsum(weight * (counts[key] - own) for key, weight in terms.weights.items())
        doubts = _doubts(terms.text, models)
        shouting = sum(map(str.isupper, terms.text)) / len(terms.text)
        style = _DOUBTING**doubts * _NEGATED ** negations_in(terms) * (1 - shouting / 3)
        return held / math.sqrt(terms.weight + 1) * style

    ranked = sorted(zip(every, sample, strict=True), key=lambda pair: -merit(pair[0]))
    passages = [found for _, wording in ranked[:_FINALISTS] for found in _passages(wording)]
    scored = [(merit(terms_of(words)) * _LATER**place, words) for words, place in passages]
    leading = heapq.nlargest(_READ, scored, key=lambda found: found[0])
    _, best = leading[0]
    if len(sample) > 1 and _plainness(best, models) < _PLAIN:
        _, best = max(leading, key=lambda found: found[0] * _plainness(found[1], models))
    best = _without_preamble(best, sample)
    if models.rebuttal.log_odds(best) > 0:
        best = next(interpret([FactCheck(best, "")], headlines=False)).under_review
    best = best if len(best) <= _LONGEST else best[:_LONGEST].rsplit(" ", 1)[0] + "…"
    return best[0].upper() + best[1:]


def is_about(claim: str, detected: str, models: Models) -> bool:
    """Whether a person's wording of a claim bears on the one that was detected."""
    if claim == detected or not terms_of(detected).weight:
        return True
    return (
        bool(terms_of(claim).weight)
        and models.network.compare(claim, detected).argmax() != Act.UNRELATED
    )


def _plainness(words: str, models: Models) -> float:
    """Near 1 for a plain assertion, and less the more it reads like a denial."""
    return float(special.softmax(models.network.read(words).forms) @ _BY_FORM)


def _without_preamble(passage: str, wordings: Sequence[Wording]) -> str:
    """What follows a colon, where that is most of it and somebody has sent it with no preamble."""
    rest = passage.partition(": ")[2]
    is_most = terms_of(rest).weight > terms_of(passage).weight / 2
    is_sent = any(wording.text.lower().startswith(rest.lower().rstrip(".")) for wording in wordings)
    return rest if is_most and is_sent else passage


def _doubts(words: str, models: Models) -> bool:
    return "?" in words or models.rebuttal.log_odds(words) > 0


def _passages(wording: Wording) -> Iterator[tuple[str, int]]:
    """Each sentence with its place, alone and with as many as fit after it."""
    sentences = wording.sentences
    for start, passage in enumerate(sentences):
        yield passage, start
        for sentence in sentences[start + 1 : start + 3]:
            if len(passage := f"{passage} {sentence}") <= _LENGTH:
                yield passage, start


def _rival(claim: str, wordings: Sequence[Wording], models: Models) -> str | None:
    """A passage that follows the claim word for word, but for one that turns it into another."""
    own = terms_of(claim)
    suspects = (
        (passage.text, changes)
        for wording in wordings
        if _is_slight(own, passage := _closest(own, wording))
        and (changes := differences(own, passage))["swapped_word"]
        and changes["in_order"] >= _ALIGNED
        and not changes["swapped_number"]
        and _states(wording, claim, models)
    )
    for words, changes in islice(suspects, _MOST_SUSPECTS):
        acts = models.network.compare(claim, words)
        is_elsewhere = changes["swapped_name"] and acts.argmax() >= Act.SAME_TOPIC
        if is_elsewhere or acts[Act.DENIES] > _TURNED:
            return words[0].upper() + words[1:]
    return None


def _is_slight(claim: Terms, passage: Terms) -> bool:
    own, theirs = claim.weights.keys(), passage.weights.keys()
    return 0 < len(own - theirs) <= _MOST_LOST and len(theirs - own) <= _MOST_GAINED


def _closest(claim: Terms, wording: Wording) -> Terms:
    passages = [terms_of(passage) for passage, _ in _passages(wording)] or [terms_of("")]
    return max(passages, key=lambda p: claim.weight_of(claim.weights.keys() & p.weights.keys()))


def _states(wording: Wording, claim: str, models: Models) -> bool:
    """Whether it has nothing of a debunk or a question, which stay with their hoax."""
    rebuts = any(_doubts(sentence, models) for sentence in wording.sentences)
    return not rebuts and negations_in(_closest(terms_of(claim), wording)) == negations_in(
        terms_of(claim)
    )


def _prefers(wording: Wording, rival: str, claim: str, models: Models) -> bool:
    """The words that tell two claims apart decide where they can, and the network where not."""
    theirs, own, held = (terms_of(text).weights.keys() for text in (rival, claim, wording.text))
    has_theirs, has_own = bool((theirs - own) & held), bool((own - theirs) & held)
    if theirs <= held and not own <= held:
        return True
    if not wording.sentences or (has_own and not has_theirs) or not _states(wording, claim, models):
        return has_theirs and not has_own
    one, other = (models.network.compare(text, wording.opening) for text in (rival, claim))
    return bool(one[Act.ASSERTS] > other[Act.ASSERTS])

"""What is asked of Google for an article: its likeliest claims."""

from bisect import bisect_right
from collections import defaultdict

from contrasta.document import Document, Passage, Question
from contrasta.text.folding import LINK
from contrasta.text.sentences import sentences_of

_FEWEST_WORDS = 4


def claim_queries(document: Document) -> list[str]:
    """The best first. A text with no sentence long enough is asked whole."""
    passages = sorted(document.claims, key=lambda claim: -claim.score) or _sentences(document)
    queries = (_words(passage.of(document.text)) for passage in passages)
    long_enough = [" ".join(words) for words in queries if len(words) >= _FEWEST_WORDS]
    return list(dict.fromkeys(filter(None, long_enough or [" ".join(_words(document.text))])))


def _sentences(document: Document) -> list[Passage]:
    """The opening one, and then those that say what happened and answer the most questions."""
    sentences = document.sentences or sentences_of(document.text)
    starts = [sentence.start for sentence in sentences]
    answered: dict[int, set[Question]] = defaultdict(set)
    for span in document.spans:
        answered[bisect_right(starts, span.start) - 1].add(span.label)

    def rank(place: int) -> tuple[bool, bool, int]:
        return place > 0, Question.WHAT not in answered[place], -len(answered[place])

    return [sentences[place] for place in sorted(range(len(sentences)), key=rank)]


def _words(text: str) -> list[str]:
    return LINK.sub(" ", text).split()

"""From text to the weighted terms that claims are compared by.

Weights come from a fixed table and not from the store, so a score means the same in any store.
"""

import json
import re
import unicodedata
import zlib
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import Stemmer

from contrasta.text import numbers
from contrasta.text.folding import LINK, fold

RARITY_FILE = Path(__file__).with_name("rarity.json")
"""Inverse sentence frequency of common keys, written by `contrasta build-rarity`."""
RAREST = 9.5
_NUMBER_RARITY = 6.5
TERM_IDS = 1 << 20
_KEY_LENGTH = 5

_FUNCTION_WORDS = """
    a al algo algun alguna ante aqui asi aun aunque cada como con contra cual cuando de del desde
    donde durante e el ella ellas ellos en entre era eran es esa esas ese eso esos esta estaba estan
    estar estara estas este esto estos fue fuera fueron ha haber habia habian habra habria han hasta
    hay haya hayan he hemos jamas la las le les lo los me mi mis muy nada nadie ni ningun ninguna
    ninguno no nos nunca o os para pero por porque pues q que quien quienes se sea sean ser sera
    seran si sic sido siendo sin sino sobre son su sus tambien tampoco te ti toda todas todo todos
    tras tu tus u un una unas uno unos va van vamos y ya yo
"""
_IGNORED = frozenset(_FUNCTION_WORDS.split())
_TOKEN = re.compile(
    r"ee\.? ?uu\b|covid[- ]?19|sars-cov-2|por\sciento|[€%]"
    rf"|{numbers.FIGURE}|[^\W\d_]+"
)
_SIGNS = {"€": "euros", "%": "por ciento"}
_TAG = re.compile(r"[#@]\w+")
_HUMP = re.compile(r"(?<=[a-záéíóúñ])(?=[A-ZÁÉÍÓÚÑ])")


class Word(NamedTuple):
    start: int
    end: int
    key: str
    """The opening of its stem: coarse enough to join derived words and variant spellings."""
    weight: float

    @property
    def is_number(self) -> bool:
        return self.key[0].isdigit()


def words_of(text: str) -> list[Word]:
    """The words that carry content, in order. Links are left out and hashtags split."""
    folded = without_links(fold(text))
    humps = (
        hump.start() for tag in _TAG.finditer(text) for hump in _HUMP.finditer(text, *tag.span())
    )
    cuts = [0, *humps, len(text)]
    words: list[Word] = []
    number: list[str] = []
    for piece in pairwise(cuts):
        for token in _TOKEN.finditer(folded, *piece):
            word, (start, end) = token[0], token.span()
            if word in _IGNORED:
                continue
            if not (word[0].isdecimal() or word in numbers.NUMBER_WORDS):
                number = []
                words.append(Word(start, end, *_term(word)))
                continue
            if number and numbers.continues(number[-1], folded[words[-1].end : start], word):
                number, start = [*number[-8:], word], words.pop().start
            else:
                number = [word]
            figure = numbers.spell(number)
            words.append(Word(start, end, figure, weight_of(_NUMBER_RARITY)))
    return words


def without_links(text: str) -> str:
    """Offsets stay the same."""
    return LINK.sub(lambda link: " " * len(link[0]), text)


def term_id(key: str) -> int:
    """A key's place in the index. Two keys may share one, which only costs a spare candidate."""
    return zlib.crc32(key.encode()) % TERM_IDS


def weight_of(rarity: float) -> float:
    """From 0 to 1. A rare word counts for more than its rarity alone would give it."""
    return float((rarity / RAREST) ** 1.5)


@cache
def rarities() -> dict[str, float]:
    table: dict[str, float] = json.loads(RARITY_FILE.read_text(encoding="utf-8"))
    return table


@lru_cache(maxsize=100_000)
def _term(word: str) -> tuple[str, float]:
    word = _SIGNS.get(word, word)
    plain = "".join(filter(str.isalnum, fold(unicodedata.normalize("NFKC", word)).lower()))
    key = _stem(plain or word)[:_KEY_LENGTH]
    return key, weight_of(rarities().get(key, RAREST))


def _stem(word: str) -> str:
    if word.endswith("id"):  # Far likelier Madrid or David than an imperative.
        return word
    # A stemmer must not be shared between threads, and costs next to nothing to make.
    stem: str = Stemmer.Stemmer("spanish", 0).stemWord(word)
    # Without their accents, the stemmer leaves "subira" and "subir" apart.
    return re.sub(r"(?<=\w{3})[aei]r$", "", stem)

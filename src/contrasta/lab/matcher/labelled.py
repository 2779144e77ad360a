"""The model-labelled and model-written data. A public text appears in them only as its digest."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from contrasta.lab.matcher.alignment import edits_between
from contrasta.lab.matcher.material import MALDITA, NEWTRAL, Material, digest, is_frozen
from contrasta.matching.hoaxes import edited
from contrasta.matching.network import Act, Edit, Form
from contrasta.model.tagging import word_bounds
from contrasta.text.disguises import unmask

_HERE = Path(__file__).parent
_ACTS = dict(zip("ADQTU", Act, strict=True))
_EDITS = dict(zip("kdfn", Edit, strict=True))
_FORMS = {"N": Form.NEGATION, "R": Form.REFUTATION, "V": Form.RULING, "X": Form.COMMENTARY}
_RETOLD_ACTS = {"debunk": Act.DENIES, "question": Act.QUESTIONS, "innocent": Act.SAME_TOPIC}
_SHORTEST_CORRECTION = 3


@dataclass(frozen=True, slots=True)
class Pair:
    claim: str
    text: str
    act: Act
    corpus: str = ""
    words: str = ""
    """The fact-check's own words, where they are a headline that denies the claim."""


@dataclass(frozen=True, slots=True)
class Headline:
    words: str
    form: Form
    edits: tuple[Edit, ...] = ()

    @property
    def hoax(self) -> str:
        return edited(self.words, self.edits)

    @property
    def correction(self) -> str:
        """What follows the hoax and a colon or a stop: "es un montaje de 2019"."""
        bounds = word_bounds(self.words).tolist()
        rest = max((at + 1 for at, edit in enumerate(self.edits) if edit != Edit.DROP), default=0)
        for start, end in bounds[rest:-_SHORTEST_CORRECTION] if rest else ():
            if self.words[start : end + 1] in (": ", ". ", "; "):
                return self.words[end + 1 :]
        return ""

    @property
    def rebutted(self) -> str:
        """The hoax in quotation marks, and then its correction."""
        return f"«{capitalised(self.hoax)}». {capitalised(self.correction)}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def is_for_calibration(claim: str) -> bool:
    """A fifth of the claims is kept from the network, to fit what is laid over its outputs."""
    return int(digest(claim), 16) // 3 % 5 == 0


def real_headlines(material: Material, *, frozen: bool = False) -> list[Headline]:
    labels = {row["headline"]: row["edits"] for row in _table("headlines")}
    return [
        Headline(
            unmask(words),
            Form.RULING if edits else Form.COMMENTARY,
            tuple(map(_EDITS.__getitem__, edits)),
        )
        for words in material.column(MALDITA, "titulo")
        if is_frozen(words) == frozen and (edits := labels.get(digest(words))) is not None
    ]


def written_headlines() -> Iterator[Headline]:
    for letter, line in _lines("headlines.txt"):
        words, _, hoax = unmask(line).partition(" => ")
        if (edits := edits_between(words, hoax) if hoax else []) is not None:
            yield Headline(words, _FORMS[letter], tuple(edits))


def real_pairs(material: Material, *, whole: bool = False) -> list[Pair]:
    """Pairs that retrieval proposed, each with its labelled passage or with its `whole` text."""
    texts = {digest(t): (name, t) for name, found in material.texts.items() for t in found}
    claims = {digest(claim): unmask(claim) for found in material.claims.values() for claim in found}
    hoaxes = {headline.words: headline.hoax for headline in real_headlines(material)}
    pairs = []
    for row in _table("pairs"):
        if row["text"] in texts and row["claim"] in claims:
            (corpus, text), words = texts[row["text"]], claims[row["claim"]]
            # A review or a speech turns from claim to claim, so only its passage has the label.
            is_whole = whole and corpus not in ("reviews", "speeches")
            passage = text if is_whole else text[int(row["start"]) : int(row["end"])]
            pairs.append(
                Pair(hoaxes.get(words) or words, passage, _ACTS[row["act"]], corpus, words)
            )
    return pairs


def written_cases() -> list[list[Pair]]:
    """For each invented claim, texts that assert it, deny it, question it or only resemble it."""
    cases: list[list[Pair]] = []
    claim = ""
    for letter, line in _lines("cases-*.txt"):
        if letter == "C":
            claim = line
            cases.append([])
        else:
            cases[-1].append(Pair(claim, line, _ACTS[letter], "written", claim))
    return list(filter(None, cases))


def replies() -> dict[Act, list[str]]:
    """What people add after stating any claim."""
    lines = list(_lines("replies.txt"))
    return {_ACTS[wanted]: [line for letter, line in lines if letter == wanted] for wanted in "ADQ"}


def frames() -> tuple[list[str], list[str]]:
    """Short openings and endings, such as a plea to share, which leave a text's side as it was."""
    lines = list(_lines("frames.txt"))
    openings, endings = ([line for letter, line in lines if letter == own] for own in "OE")
    return openings, endings


def retellings(material: Material, *, frozen: bool) -> list[list[Pair]]:
    """For each of some real hoaxes, model-written messages like those of `written_cases`."""
    lists = (material.column(name, "titulo") for name in (MALDITA, NEWTRAL))
    claims = {digest(words): unmask(words) for found in lists for words in found}
    hoaxes = {h.words: h.hoax for h in real_headlines(material, frozen=frozen)}
    cases = defaultdict(list)
    for key, line in _lines("retellings.txt"):
        if is_frozen(words := claims[key]) == frozen:
            kind, _, text = line.partition(" ")
            act = _RETOLD_ACTS.get(kind, Act.ASSERTS)
            cases[key].append(Pair(hoaxes.get(words) or words, text, act, "retold", words))
    return list(cases.values())


def held_out_retellings(material: Material) -> list[Pair]:
    """Those that the network does not learn from, and that choices may be made on."""
    cases = retellings(material, frozen=False)
    return [pair for case in cases for pair in case if is_for_calibration(pair.words)]


def _table(name: str) -> list[dict[str, str]]:
    with (_HERE / f"labels/{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def _lines(pattern: str) -> Iterator[tuple[str, str]]:
    for file in sorted((_HERE / "written").glob(pattern)):
        for line in filter(None, file.read_text(encoding="utf-8").splitlines()):
            label, _, words = line.partition(" ")
            yield label, words

"""What the network learns from in one epoch. Each epoch composes its texts anew."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from sklearn.feature_extraction.text import TfidfVectorizer

from contrasta.lab.matcher import labelled
from contrasta.lab.matcher.labelled import Headline, Pair, capitalised, is_for_calibration
from contrasta.lab.matcher.material import Material, digest
from contrasta.matching.network import Act, Edit, Form
from contrasta.matching.passages import Subject, terms_of
from contrasta.model.tagging import word_bounds
from contrasta.structure.lexicon import ATTRIBUTION
from contrasta.text.disguises import unmask
from contrasta.text.folding import any_of, fold
from contrasta.text.sentences import sentences_of

SAME_CLAIM = (Act.ASSERTS, Act.DENIES, Act.QUESTIONS)

_ANSWERABLE = (Act.ASSERTS, Act.SAME_TOPIC)
_INFERENCES = {"ent": Act.ASSERTS, "cnt": Act.DENIES, "neutral": Act.SAME_TOPIC}
_FOREIGN = {"posts/train-por.csv": 0.8, "posts/dev-eng.csv": 0.5, "posts/train-fra.csv": 0.2}
"""Posts in other languages, and the share of each that an epoch takes."""
_STATES_ITS_CLAIM = 0.25
_ANOTHER_CLAIM = 0.3
_POST_LENGTH, _CURT = 300, 35
_QUOTINGS = (
    "{}. {}",
    "{}. {}",
    "«{}». {}",
    '"{}" {}',
    "“{}”. {}",
    '"{}". {}',
    "{} {}",
    "{}... {}",
    "{}: {}",
)
_EXCLAIMED = ("¡{}!", "¡{}!", "{}!", "{}!!!", "{}")
_FIGURE = re.compile(r"(?<![\w-])\d+(?:[.,]\d+)*\b")
_NAME = re.compile(r"(?<=[a-z] )[A-Z][a-zà-ü]{3,}(?: [A-Z][a-zà-ü]+)*")
_DENIALS = ("No es cierto que", "Es falso que", "No es verdad que", "Es mentira que")
# These only sort training texts by their grammar. The network learns the forms from them.
_NEGATES = any_of("no|nunca|jamas|ningun[oa]?|nadie|tampoco")
_REFUTES = any_of("""
    (?:es|son|fue|era) (?:una? )?(?:fals[oa]s?|mentira|montaje|bulo|farsa|engano|fraude|estafa|timo)
    no es (?:cierto|verdad)
""")
_BLAMES = any_of(r"fals\w+|bulos?|montaje|timo|phishing|pruebas|satir\w+|manipul\w+|supuest\w+")


class Lessons:
    def __init__(self, material: Material, *, for_calibration: bool = False) -> None:
        def learnable(claim: str) -> bool:
            return is_for_calibration(claim) == for_calibration

        self.real = [
            replace(pair, text=unmask(pair.text))
            for pair in labelled.real_pairs(material)
            if learnable(pair.words) and pair.corpus != "posts"
        ]
        cases = (*labelled.written_cases(), *labelled.retellings(material, frozen=False))
        self.cases = [case for case in cases if learnable(case[0].words)]
        self.inferences = [
            Pair(row["Hypothesis"], row["Premise"], _INFERENCES[row["Label"]])
            for row in material.rows("inference/inferes_train.csv")
            if len(row["Premise"]) < _POST_LENGTH
        ]
        self.headlines = [h for h in labelled.real_headlines(material) if learnable(h.words)]
        self.written = [h for h in labelled.written_headlines() if learnable(h.words)]
        self.corrections = [h for h in (*self.headlines, *self.written) if h.hoax]
        self.replies = {
            act: list(filter(learnable, lines)) for act, lines in labelled.replies().items()
        }
        self.openings, self.endings = labelled.frames()
        claims = (*material.claims["newtral"], *material.claims["claims"])
        self.claims = [unmask(claim) for claim in claims if learnable(claim)]
        self.prose = plain_sentences(material.texts["short" if for_calibration else "articles"])
        self.chatter = plain_sentences([*material.texts["hoaxes"], *material.texts["social"]])
        reviews = material.by_claim("reviews", frozen=False)
        self.reviews = [p for r in reviews if is_learnable_review(r["claim"]) for p in _reviewed(r)]
        self.foreign = {name: list(_foreign(material, name)) for name in _FOREIGN}
        public = [*material.texts["politicians"], *material.texts["diplomats"]]
        english = [pair.text for pair in self.foreign["posts/dev-eng.csv"]]
        self.naming = [
            [text for text in texts if _NAME.search(text)]
            for texts in (self.prose, self.chatter, map(unmask, public), english)
        ]

    def pairs(self, rng: random.Random) -> list[Pair]:
        """For the head that compares."""
        written = [pair for case in self.cases for pair in case]
        real = [p for p in self.real if p.act is not Act.UNRELATED or rng.random() < 0.4]
        foreign = [p for name in _FOREIGN if "fra" not in name for p in self.foreign[name]]
        plain = [*rng.sample(written, len(written) // 3), *real, *rng.sample(foreign, 800)]
        short = [p for p in plain if p.act in _ANSWERABLE and len(p.text) < _POST_LENGTH]
        stated = [
            Pair(c, c, Act.ASSERTS) for c in (*self.claims, *(h.hoax for h in self.corrections))
        ]
        pairs = [
            *plain,
            *rng.sample(self.reviews, min(len(self.reviews), 200)),
            *rng.sample(self.inferences, 800),
            *rng.sample(stated, 300),
            *filter(None, (self._swapped(pair, rng) for pair in rng.sample(stated, 500))),
            *filter(None, (self._namesake(pair, rng) for pair in rng.sample(plain, 2000))),
            *(self._answered(p, rng) for p in rng.sample(stated, 1000) + rng.sample(short, 1900)),
            *(self._framed(p, rng) for p in rng.sample(stated, 1200) + rng.sample(short, 1800)),
            *(self._buried(pair, rng) for pair in rng.sample(short, 1500)),
            *(pair for h in rng.sample(self.corrections, 1100) for pair in self._corrected(h, rng)),
            *(pair for case in rng.sample(self.cases, 800) for pair in _recast(case, rng)),
        ]
        # Any kind of text, against any kind of claim that is not its own.
        strangers = zip(rng.sample(pairs, 1000), rng.sample(pairs, 1000), strict=True)
        pairs += [Pair(a.claim, b.text, Act.UNRELATED) for a, b in strangers if a.claim != b.claim]
        return [replace(pair, text=typed(pair.text, rng)) for pair in pairs]

    def copies(self, rng: random.Random) -> Iterator[Pair]:
        """Claims word for word: alone, with a reply, within an article, or with a fact changed."""
        claims = [*rng.sample(self.claims, 200), *(case[0].claim for case in self.cases)]
        for claim in claims:
            pair = Pair(claim, claim, Act.ASSERTS, "copies", claim)
            sizes = (rng.choice((1, 2, 3, 10)), rng.choice((0, 1, 2, 10)))
            around = (" ".join(rng.sample(self.prose, size)) for size in sizes)
            yield rng.choice((pair, replace(pair, text=f"\n{claim}\n".join(around))))
            yield self._answered(pair, rng)
            if rng.random() < 0.5:
                yield self._framed(pair, rng)
            if rng.random() < 0.4:
                cited = (
                    line for line in rng.sample(self.prose, 60) if ATTRIBUTION.search(fold(line))
                )
                yield replace(pair, text=" ".join([*islice(cited, 2), claim]))
            if rng.random() < 0.3:
                yield replace(pair, text=fold(claim))
            if swapped := self._swapped(pair, rng):
                yield swapped

    def likes(self, rng: random.Random) -> list[tuple[str, str, str]]:
        """For the vectors: a fact-check's words, a text on its claim, and a near miss or none."""
        groups = defaultdict(list)
        for pair in self.real:
            groups[pair.words].append(pair)
        likes = []
        for group in (*groups.values(), *self.cases):
            near = [pair.text for pair in group if pair.act is Act.SAME_TOPIC] or [""]
            same = [pair for pair in group if pair.act in SAME_CLAIM]
            for pair in rng.sample(same, min(len(same), 2)):
                words = rng.choice((pair.words, pair.claim))
                miss = rng.choice(near) if rng.random() < 0.4 else ""
                likes.append((words, typed(pair.text[:_POST_LENGTH], rng), miss[:_POST_LENGTH]))
        for name, share in _FOREIGN.items():
            own = (pair for pair in self.foreign[name] if pair.act is Act.ASSERTS)
            likes += [(pair.claim, pair.text, "") for pair in own if rng.random() < share]
        return likes + [(h.words, h.hoax, "") for h in rng.sample(self.corrections, 300)]

    def wordings(self, rng: random.Random) -> list[Headline]:
        """For the heads that read a fact-check's words."""
        bare = (_without_its_no(headline) for headline in rng.sample(self.headlines, 900))
        claims = [*self.claims, *(case[0].claim for case in self.cases)]
        claims += [headline.hoax for headline in rng.sample(self.corrections, 300)]
        return [
            *rng.sample(self.headlines, 1200),
            *self.written,
            *rng.sample(self.written, len(self.written) // 2),
            *filter(None, bare),
            *(Headline(claim, _form_of(claim)) for claim in rng.sample(claims, 2000)),
        ]

    def _answered(self, pair: Pair, rng: random.Random) -> Pair:
        """A text and words after it, which decide where it stands if it states the claim."""
        act = rng.choices(SAME_CLAIM, (9, 10, 1))[0]
        reply = rng.choice(self.replies[act])
        if act is Act.DENIES and rng.random() < 0.45:
            reply = capitalised(rng.choice(self.corrections).correction) or reply
        elif act is Act.ASSERTS and rng.random() < 0.45:
            reply = rng.choice(rng.choice((self.prose, self.chatter)))
        act = act if pair.act is Act.ASSERTS else pair.act
        if rng.random() < 0.1:
            return replace(pair, text=f"{reply} {pair.text}", act=act)
        return replace(
            pair, text=rng.choice(_QUOTINGS).format(pair.text.rstrip("."), reply), act=act
        )

    def _framed(self, pair: Pair, rng: random.Random) -> Pair:
        """A few words round a text. Some are a curt denial, so that brevity tells nothing."""
        text, act = pair.text, pair.act
        if is_opened := rng.random() < 0.35:
            text = f"{rng.choice(self.openings)} {text}"
        if not is_opened or rng.random() < 0.4:
            endings = self.endings
            if rng.random() < 0.25:
                endings = [reply for reply in self.replies[Act.DENIES] if len(reply) < _CURT]
                act = Act.DENIES if act is Act.ASSERTS else act
            ending = rng.choice(endings)
            if rng.random() < 0.4:  # Nor does an exclamation.
                ending = rng.choice(_EXCLAIMED).format(ending.strip("¡!."))
            text = f"{text.rstrip('.')}. {ending}"
        return replace(pair, text=text, act=act)

    def _swapped(self, pair: Pair, rng: random.Random) -> Pair | None:
        """A claim with another figure or name in it is another claim."""
        pattern = _FIGURE if _FIGURE.search(pair.text) and rng.random() < 0.7 else _NAME
        own = list(pattern.finditer(pair.text))
        others = pattern.findall(" ".join(rng.sample(self.claims, 20)))
        if not own or not others or (other := rng.choice(others)) in pair.text:
            return None
        start, end = rng.choice(own).span()
        return replace(pair, text=pair.text[:start] + other + pair.text[end:], act=Act.SAME_TOPIC)

    def _namesake(self, pair: Pair, rng: random.Random) -> Pair | None:
        """Any other text is still on another matter when it is given the names of a claim."""
        if not (names := list(dict.fromkeys(_NAME.findall(f"y {pair.claim}")))):
            return None
        texts = rng.sample(rng.choice(self.naming), min(len(names), 3))
        text = max(texts, key=lambda text: len(_NAME.findall(text)))
        given = iter(rng.sample(names, len(names)))
        text = _NAME.sub(lambda name: next(given, name[0]), text)
        return replace(pair, text=text, act=Act.SAME_TOPIC)

    def _buried(self, pair: Pair, rng: random.Random) -> Pair:
        sizes = (rng.choice((0, 0, 1)), rng.choice((1, 1, 2, 3)))
        before, after = (" ".join(rng.sample(self.prose, size)) for size in sizes)
        return replace(pair, text=f"{before} {pair.text.rstrip('.')}. {after}".strip())

    def _corrected(self, headline: Headline, rng: random.Random) -> Iterator[Pair]:
        """A hoax against its real correction, and either of them as the claim."""
        hoax = headline.hoax
        if headline.correction:
            text = rng.choice(_QUOTINGS).format(hoax, capitalised(headline.correction))
            yield Pair(hoax, text, Act.DENIES)
        bare = _without_its_no(headline) or headline
        denial = f"{rng.choice(_DENIALS)} {hoax}"
        if bare.form is Form.NEGATION and rng.random() < 0.7:
            denial = bare.words.partition(": ")[0]
        yield rng.choice(
            (
                Pair(hoax, headline.words, Act.DENIES),
                Pair(hoax, denial, Act.DENIES),
                Pair(denial, hoax, Act.DENIES),
                Pair(denial, rng.choice((denial, f"{rng.choice(_DENIALS)} {hoax}")), Act.ASSERTS),
            )
        )


def is_learnable_review(claim: str) -> bool:
    """Whole articles are few, so calibration keeps more of them than of anything else."""
    return not is_for_calibration(claim) and int(digest(claim), 16) // 15 % 3 > 0


def _recast(case: Sequence[Pair], rng: random.Random) -> Iterator[Pair]:
    """A case with one of its messages as the claim, so that no text has one label by its tone."""
    asserting = [pair for pair in case if pair.act is Act.ASSERTS]
    near = [pair for pair in case if pair.act is Act.SAME_TOPIC]
    if asserting and near:
        one, miss = rng.choice(asserting), rng.choice(near)
        yield from (replace(pair, claim=one.text) for pair in rng.sample(case, 2))
        yield Pair(miss.text, rng.choice((one.claim, one.text)), Act.SAME_TOPIC)


def _without_its_no(headline: Headline) -> Headline | None:
    """Today's headlines seldom open with "No,"."""
    if not (headline.hoax and headline.words.startswith("No, ")):
        return None
    bounds = word_bounds(headline.words).tolist()
    dropped = (
        headline.words[a:b]
        for (a, b), e in zip(bounds, headline.edits, strict=True)
        if e is Edit.DROP
    )
    blames = _BLAMES.search(fold(" ".join(dropped))) or _REFUTES.search(fold(headline.words))
    form = Form.REFUTATION if blames else Form.NEGATION
    return Headline(capitalised(headline.words[4:]), form, headline.edits[2:])


def _form_of(claim: str) -> Form:
    folded = fold(claim)
    if _REFUTES.search(folded):
        return Form.REFUTATION
    return Form.NEGATION if _NEGATES.search(re.split(r"[.:]| que ", folded)[0]) else Form.ASSERTION


def _foreign(material: Material, name: str) -> Iterator[Pair]:
    """Posts that state their claim, which in many was a picture, and the nearest other claim."""
    rows = material.rows(name)
    posts = [_once(unmask(row["post"]))[:_POST_LENGTH] for row in rows]
    claims = [unmask(row["normalized claim"]) for row in rows]
    weigher = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 4)).fit(claims)
    known = weigher.transform(claims)
    likeness, kinship = ((rows @ known.T).toarray() for rows in (weigher.transform(posts), known))
    for number, post in enumerate(posts):
        if likeness[number, number] >= _STATES_ITS_CLAIM:
            yield Pair(claims[number], post, Act.ASSERTS)
            other = int((likeness[number] * (kinship[number] < _ANOTHER_CLAIM)).argmax())
            if number % 2:
                yield Pair(claims[other], post, Act.SAME_TOPIC)


def _reviewed(row: dict[str, str]) -> Iterator[Pair]:
    """Where a fact-check article states its claim, with what follows: it never asserts it."""
    subject, claim = Subject(row["text"]), terms_of(row["claim"])
    run, share = subject.closest(claim)
    if share >= 0.5:
        for start in {run.start, max(0, run.start - 1)}:
            lines = range(start, max(run.stop, subject.run_from(start, 480).stop))
            yield Pair(claim.text, subject.words(lines), Act.QUESTIONS)


def _once(post: str) -> str:
    """CheckThat! posts often hold their text three times."""
    again = post.find(post[:30], 30)
    return post[:again].strip() if again > 0 else post


def plain_sentences(texts: Sequence[str], longest: int = 140, shortest: int = 25) -> list[str]:
    found = (unmask(sentence.of(text)) for text in texts for sentence in sentences_of(text))
    return [
        sentence for sentence in found if shortest < len(sentence) < longest and "*" not in sentence
    ]


def typed(text: str, rng: random.Random) -> str:
    """As the network is given it, and now and then without accents."""
    text = unmask(text)
    return fold(text) if rng.random() < 0.12 else text

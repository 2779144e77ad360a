"""The shipped model's data, divided into what it learns from and what it is scored on."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Self

from contrasta.document import Article, Document
from contrasta.lab import flares
from contrasta.lab.corpora import Example, read_corpora
from contrasta.lab.shipped import sources
from contrasta.lab.shipped.plain import plain_sentences
from contrasta.lab.shipped.post_data import Posts
from contrasta.phases import Phase
from contrasta.readers.tables import Field, read_records
from contrasta.text.sentences import split_sentences

SHORT = "Short texts, held out"

_WRITTEN = Path(__file__).with_name("written")
_SHORT_HELD_OUT_PERCENT = 20


def written_cases() -> list[Example]:
    """Model-written hoaxes and sound texts, in genres that the public corpora lack."""
    return read_corpora(sorted(_WRITTEN.glob("*.jsonl")))


def bucket(example: Example) -> int:
    """A number below 100 that depends on the text alone, to split a corpus by."""
    return int(hashlib.sha256(example.text.encode()).hexdigest(), 16) % 100


def examples_of(texts: Iterable[str], fake: bool | None = None, corpus: str = "") -> list[Example]:
    articles = (Article(text) for text in texts if text.strip())
    return [Example(split_sentences(Document(a, a.content)), fake, corpus=corpus) for a in articles]


def analysed(examples: Sequence[Example], *phases: Phase) -> list[Example]:
    """The examples with what these phases find in them, in place of any gold annotation."""
    documents = [example.bare for example in examples]
    for phase in phases:
        documents = phase(documents)
    return [replace(e, document=d) for e, d in zip(examples, documents, strict=True)]


@dataclass(frozen=True, slots=True)
class Data:
    """A corpus that has no pinned download, and is not in the folder, is left empty."""

    folder: Path
    corpora: list[sources.Corpus]
    flares: flares.Split
    train: list[Example]
    development: list[Example]
    short: list[Example]
    written: list[Example]
    validation: dict[str, list[Example]]

    @classmethod
    def load(cls, folder: Path) -> Self:
        present = sources.gather(folder)

        def read(corpus: sources.Corpus) -> list[Example]:
            return read_corpora([folder / corpus.path]) if corpus in present else []

        short = read(sources.SHORT_TEXTS)
        validation = {
            "RUN-AS": read(sources.RUN_AS),
            "Zules": read(sources.ZULES),
            SHORT: [e for e in short if bucket(e) < _SHORT_HELD_OUT_PERCENT],
        }
        return cls(
            folder,
            present,
            flares.split(flares.read_flares(folder / sources.FLARES.path)),
            read(sources.FAKEDES_TRAIN),
            read(sources.FAKEDES_DEVELOPMENT),
            [example for example in short if bucket(example) >= _SHORT_HELD_OUT_PERCENT],
            written_cases(),
            {name: examples for name, examples in validation.items() if examples},
        )

    @property
    def has_posts(self) -> bool:
        return set(sources.POST_CORPORA) <= set(self.corpora)

    def posts(self, frozen: bool) -> Posts:
        short = [*self.short, *self.validation.get(SHORT, ())]
        return Posts.load(self.folder, frozen, [example.text for example in short])

    def analysed(self, *phases: Phase) -> Self:
        return replace(
            self,
            train=analysed(self.train, *phases),
            development=analysed(self.development, *phases),
            short=analysed(self.short, *phases),
            written=analysed(self.written, *phases),
            validation={name: analysed(found, *phases) for name, found in self.validation.items()},
        )

    def sentences(self) -> list[str]:
        """Those of every genre that the model learns from."""
        texts = [sentence.text for sentence in self.flares.train]
        if self.has_posts:
            posts = self.posts(frozen=False)
            texts += [*posts.hoaxes, *posts.checked_posts, *posts.reviews, *posts.diplomats]
            texts += [marked.text for marked in (*posts.transcripts, *posts.politicians)]
            texts += chain(*posts.scams.values(), *posts.honest.values())
        return [*chain(*self.plain()), *plain_sentences(texts)]

    def plain(self) -> list[list[str]]:
        """The sentences of each corpus that the teacher labels."""
        held_out = [sentence.text for sentence in (*self.flares.dev, *self.flares.test)]
        corpora = [[e.text for e in found] for found in (self.train, self.development, self.short)]
        for corpus, column in ((sources.FACTORES, "summarized_text"), (sources.NEWTRAL, "titulo")):
            records = read_records(self.folder / corpus.path, [Field("text", column=column)])
            corpora.append([record["text"] for record in records])
        corpora.append([example.text for example in self.written])
        return [plain_sentences(texts, held_out) for texts in corpora]

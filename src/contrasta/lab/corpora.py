"""Labelled articles from tables, FNDeepML and FLARES, all as one kind of example."""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from contrasta.annotation import Annotation
from contrasta.document import Article, Document, Failure, Sentence, Span, Veracity
from contrasta.errors import InputError
from contrasta.lab import flares
from contrasta.readers.articles import article_of, fields_with
from contrasta.readers.files import texts_in
from contrasta.readers.fndeepml import parse_fndeepml
from contrasta.readers.formats import FNDEEPML
from contrasta.readers.links import domain_of, is_url
from contrasta.readers.source import Source, open_source
from contrasta.readers.tables import Field, Record, read_records
from contrasta.text.folding import fold
from contrasta.text.sentences import split_sentences

_log = logging.getLogger(__name__)

_LABEL = Field(
    "label",
    "category, categoría, etiqueta, class, clase, veracity, veracidad, verdict, veredicto, target, "
    "fake, is fake, es falsa, es falso, falsa, bulo, es bulo",
    required=True,
    option="--label-column",
)
_SOURCE = Field("source", "fuente, medio, outlet, site, sitio, publisher")
_ASKS_IF_FAKE = re.compile(r"fake|fals[ao]|bulo")

_FAKE = re.compile(r"fake|fake news|fals[eao]|f|bulo|hoax|unreliable|no (con)?fiable|mentira")
_TRUE = re.compile(r"true|verdader[ao]|verdad|[tv]|real|veraz|ciert[ao]|reliable|(con)?fiable")
_YES = re.compile(r"1|yes|si|true|verdadero|fake|bulo")
_NO = re.compile(r"0|no|false|falso")
_SHOWN_FAULTS = 5


@dataclass(frozen=True, slots=True)
class Example:
    """An article, or a FLARES sentence. Its document has sentences, and any gold annotation."""

    document: Document
    fake: bool | None = None
    source: str = ""
    """The outlet, in one spelling. It groups folds and is never a feature."""
    corpus: str = ""

    @property
    def text(self) -> str:
        return self.document.text

    @property
    def bare(self) -> Document:
        """The document without its annotation, as the first phase gets it."""
        return Document(self.document.article, self.text, self.document.sentences)

    @property
    def unlabelled(self) -> Document:
        """The document without the wording and veracity of its spans, as phase 4 gets it."""
        spans = (Span(span.start, span.end, span.label, span.part) for span in self.document.spans)
        return replace(self.document, spans=tuple(spans))


@dataclass(frozen=True, slots=True)
class Columns:
    """What the user says about a table that does not speak for itself."""

    text: str | None = None
    label: str | None = None
    fake_label: str | None = None
    """The label of the fakes. Every other label is then true."""


def read_corpora(paths: Iterable[str | Path], columns: Columns | None = None) -> list[Example]:
    """The examples in files and folders. `flares.json#test` names one split of FLARES."""
    examples = []
    for given in map(Path, paths):
        name, _, split = given.name.rpartition("#")
        if given.exists() or not name or split not in ("train", "dev", "test"):
            name, split = given.name, ""
        path = given.parent / name
        files = texts_in(path)
        found = [e for file in files for e in _read_file(file, split, columns or Columns())]
        if not found:
            raise InputError(f"{given}: there is no article to read")
        examples += [replace(example, corpus=given.resolve().name) for example in found]
    return examples


def read_annotations(paths: Iterable[str | Path]) -> list[Annotation]:
    """The articles in FNDeepML files and folders."""
    annotations = []
    for path in map(Path, paths):
        files = texts_in(path)
        found = [item for file in files for item in parse_fndeepml(read_text(file), str(file))]
        if not found:
            raise InputError(f"{path}: there is no FNDeepML article to read")
        annotations += found
    return annotations


def read_text(path: Path) -> str:
    with open_source(path) as source:
        return source.text()


def _read_file(path: Path, split: str, columns: Columns) -> list[Example]:
    with open_source(path) as source:
        if b'"5W1H_Label"' in source.head:
            sentences = flares.read_flares(path)
            chosen = getattr(flares.split(sentences), split) if split else sentences
            return [_of_sentence(sentence) for sentence in chosen]
        if split:
            raise source.fault(f"only a FLARES file has a #{split} split")
        if source.suffix in FNDEEPML.suffixes or source.opening.startswith("<"):
            return [_of_annotation(a, source) for a in parse_fndeepml(source.text(), source.name)]
        examples = list(_read_table(source, columns))
        if columns.fake_label is not None and not any(example.fake for example in examples):
            raise source.fault(f"no row has the label {columns.fake_label!r}")
        return examples


def _of_sentence(sentence: flares.TaggedSentence) -> Example:
    whole = (Sentence(0, len(sentence.text), 0),)
    return Example(Document(Article(sentence.text), sentence.text, whole, spans=sentence.spans))


def _of_annotation(annotation: Annotation, source: Source) -> Example:
    outlet = annotation.value_of("SOURCE") or annotation.value_of("DOMAIN")
    fake = {Veracity.FALSE: True, Veracity.TRUE: False}.get(annotation.veracity)
    try:
        return Example(split_sentences(annotation.document()), fake, _source(outlet))
    except InputError as error:
        raise source.fault(str(error)) from error


def _read_table(source: Source, columns: Columns) -> Iterator[Example]:
    label = replace(_LABEL, column=columns.label)
    faults = []
    for record in read_records(source, (*fields_with(columns.text), label, _SOURCE)):
        article = article_of(record)
        if isinstance(article, Failure):
            faults.append(article.error)
        else:
            document = split_sentences(Document(article, article.content))
            outlet = _source(record["source"] or article.domain)
            yield Example(document, _is_fake(record, columns.fake_label), outlet)
    for fault in faults[:_SHOWN_FAULTS]:
        _log.warning("%s; the row is left out", fault)
    if len(faults) > _SHOWN_FAULTS:
        _log.warning("%s: %d rows in all are left out", source.name, len(faults))


def _is_fake(record: Record, fake_label: str | None) -> bool:
    """Under a header such as "label", FALSE means fake. Under one such as "is fake", TRUE does."""
    label = _plain(record["label"])
    if fake_label is not None:
        return label == _plain(fake_label)
    asks = _ASKS_IF_FAKE.search(fold(record.columns["label"]))
    fake, true = (_YES, _NO) if asks else (_FAKE, _TRUE)
    if fake.fullmatch(label) or true.fullmatch(label):
        return bool(fake.fullmatch(label))
    raise InputError(
        f"{record.where}: the label {record['label'][:40]!r} does not say whether the article is "
        "fake or true; write fake or true, or name the label of the fakes with --fake-label"
    )


def _source(outlet: str) -> str:
    return _plain(domain_of(outlet) if is_url(outlet) else outlet)


def _plain(value: str) -> str:
    return " ".join(fold(value).split()).removesuffix(".")

"""Reads FNDeepML, as well-formed XML or in the looser spelling of the paper that defines it.

The loose spelling is first rewritten as XML, line for line, so that expat can place each fault.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from html.entities import html5
from xml.parsers import expat
from xml.sax.saxutils import escape

from contrasta.annotation import (
    METADATA,
    PARTS,
    STANCES,
    TAGS,
    TYPES,
    Annotation,
    Mark,
    Metadatum,
    in_order,
)
from contrasta.document import Wording, composed
from contrasta.errors import InputError
from contrasta.messages import Words, at
from contrasta.readers.limits import MAX_NESTING
from contrasta.readers.places import numbered, within

FORMAT_VERSION = 1

_ATTRIBUTE = r"""([\w:.-]++)\s*+=\s*+("[^"<]*+"|'[^'<]*+'|[^\s<>"'/]++)"""
_MARKUP = re.compile(
    rf"""
    (?P<verbatim> <!\[CDATA\[ .*? (?:\]\]>|\Z) | <!-- .*? (?:-->|\Z) )
    | (?P<prolog> <\?[^<>]*+> | <!DOCTYPE[^<>\[]*+> )
    | < (?P<tag>/?[A-Za-z][\w.-]*+) (?P<attributes>(?:\s++{_ATTRIBUTE})*+) (?P<end>\s*+/?>)
    | (?P<broken> </?(?i:{"|".join(sorted(TAGS))})\b | <! )
    | (?P<character> < | \]\]> | &(?:\#[0-9]{{1,7}};|\#x[0-9A-Fa-f]{{1,6}};|\w{{1,32}};)? )
    """,
    re.VERBOSE | re.DOTALL,
)
_OPENS_WITH_MARKUP = re.compile(rf"\s*+<(?:\?xml|(?:FNDeepML|NEWS|{'|'.join(TAGS)})[\s>])", re.I)
_FOREIGN = re.compile(r"xmlns|(?!xml:(?:space|lang)$).*:")
_VALUES = {
    "type": tuple(TYPES),
    "author_stance": tuple(STANCES),
    "wording": tuple(wording.value for wording in Wording),
    "not_relevant": ("true", "false"),
}


def is_fndeepml(text: str) -> bool:
    """Whether a text of unknown format is FNDeepML, as a corpus kept in .txt files is."""
    return bool(_OPENS_WITH_MARKUP.match(text) and re.search(f"</({'|'.join(TAGS)})>", text, re.I))


def parse_fndeepml(markup: str, name: str) -> list[Annotation]:
    """The articles in the text of a file. A fault is an `InputError` with `name` and the line."""
    parser = expat.ParserCreate()
    builder = _Builder()
    parser.buffer_text = True
    parser.StartElementHandler = lambda tag, values: builder.open(
        _Element(tag, _checked(values), parser.CurrentLineNumber)
    )
    parser.EndElementHandler = lambda tag: builder.close()
    parser.CharacterDataHandler = builder.add_text
    try:
        parser.Parse(f"<_>{_MARKUP.sub(_as_xml, markup)}</_>", True)
    except expat.ExpatError as error:
        cause: str = Words("markup_malformed", cause=expat.ErrorString(error.code))
        if expat.ErrorString(error.code) == expat.errors.XML_ERROR_TAG_MISMATCH:
            cause = builder.mismatch()
        raise InputError(at(within(name, numbered("line", error.lineno)), cause)) from error
    except InputError as error:
        line = numbered("line", parser.CurrentLineNumber)
        raise InputError(at(within(name, line), error)) from error
    return builder.articles


def _as_xml(match: re.Match[str]) -> str:
    found = match.group()
    if match["prolog"]:
        return "\n" * found.count("\n")
    if match["tag"]:
        attributes = re.sub(_ATTRIBUTE, _quoted, match["attributes"])
        return f"<{match['tag'].upper()}{attributes}{match['end']}"
    if match["character"] and not found.startswith("&#"):
        named = html5.get(found[1:]) if found.endswith(";") else None
        return "".join(f"&#{ord(letter)};" for letter in named) if named else escape(found)
    return found


def _quoted(attribute: re.Match[str]) -> str:
    name, value = attribute.groups()
    quoted = value if value[0] in "\"'" else f'"{value.strip("“”‘’")}"'
    between = attribute.group()[len(name) : -len(value)]
    return name.lower() + between + _MARKUP.sub(_as_xml, quoted)


def _checked(attributes: dict[str, str]) -> dict[str, str]:
    """Attributes with each closed-list value in its usual case, and none of another namespace."""
    attributes = {name: value for name, value in attributes.items() if not _FOREIGN.match(name)}
    for name in attributes.keys() & _VALUES:
        allowed = {value.lower(): value for value in _VALUES[name]}
        value = attributes[name].strip().lower()
        if value not in allowed:
            choices = ", ".join(_VALUES[name])
            raise InputError(
                Words("markup_value", name=name, given=repr(attributes[name]), choices=choices)
            )
        attributes[name] = allowed[value]
    return attributes


@dataclass(slots=True)
class _Element:
    tag: str
    attributes: dict[str, str]
    line: int
    start: int = 0
    outside_text: list[str] | None = None
    """The content of metadata that is no part of the article's text."""


@dataclass(slots=True)
class _Draft:
    """An article that is still being read."""

    pieces: list[str] = field(default_factory=list)
    """The text so far. The last piece is its last character."""
    length: int = 0
    has_text: bool = False
    opener: str = ""
    """The first tag. In a file with no element around each article, it opens the next one too."""
    marks: list[Mark] = field(default_factory=list)
    metadata: list[Metadatum] = field(default_factory=list)

    def add_text(self, text: str) -> None:
        # A tag may stand between a letter and its accent.
        before = self.pieces.pop() if self.pieces else ""
        joined = composed(before + text)
        self.pieces += (joined[:-1], joined[-1])
        self.length += len(joined) - len(before)
        self.has_text = self.has_text or not text.isspace()

    def finish(self, attributes: dict[str, str]) -> Annotation:
        whole = "".join(self.pieces)
        margin = len(whole) - len(whole.lstrip())
        marks = []
        # Marks were listed as they closed, so of two around the same words the inner came first.
        for mark in reversed(_rejoined(self.marks)):
            words = mark.of(whole)
            if words.strip():
                start, end = mark.end - len(words.lstrip()), mark.start + len(words.rstrip())
                marks.append(replace(mark, start=start - margin, end=end - margin))
        return Annotation(whole.strip(), in_order(marks), tuple(self.metadata), attributes)


def _rejoined(fragments: list[Mark]) -> list[Mark]:
    """Join each fragment that says `continued` to the one that ends where it starts."""
    marks: dict[int, Mark] = {}
    ends: dict[object, list[int]] = {}
    for index, fragment in enumerate(fragments):
        attributes = {k: v for k, v in fragment.attributes.items() if k != "continued"}
        identity = (fragment.tag, *attributes.items())
        earlier = ends.get((identity, fragment.start))
        start = fragment.start
        if earlier and "continued" in fragment.attributes:
            start = marks.pop(earlier.pop()).start
        marks[index] = Mark(start, fragment.end, fragment.tag, attributes)
        ends.setdefault((identity, fragment.end), []).append(index)
    return list(marks.values())


class _Builder:
    """Collects articles from a stream of tags. Tags that are not FNDeepML's may wrap articles."""

    def __init__(self) -> None:
        self.articles: list[Annotation] = []
        self._open: list[_Element] = []
        self._draft = _Draft()

    def open(self, element: _Element) -> None:
        if len(self._open) > MAX_NESTING:
            raise InputError(Words("markup_too_deep", limit=MAX_NESTING))
        around = list(self._marks_open())
        if any(outer.outside_text is not None for outer in around):
            raise InputError(Words("markup_only_text", outer=around[-1].tag, tag=element.tag))
        if element.tag not in TAGS:
            self._open_wrapper(element, inside_text=bool(around) or self._draft.has_text)
        elif not around:
            self._open_outermost(element)
        elif element.tag in PARTS:
            outer = around[0]
            raise InputError(
                Words("markup_inside", tag=element.tag, outer=outer.tag, line=outer.line)
            )
        element.start = self._draft.length
        self._open.append(element)

    def add_text(self, text: str) -> None:
        outside = self._open[-1].outside_text
        if outside is None:
            self._draft.add_text(text)
        else:
            outside.append(text)

    def close(self) -> None:
        element, draft = self._open.pop(), self._draft
        if element.outside_text is not None:
            value = "".join(element.outside_text).strip()
            draft.metadata.append(Metadatum(element.tag, value, element.attributes))
        elif element.tag in TAGS:
            draft.marks.append(Mark(element.start, draft.length, element.tag, element.attributes))
        elif not draft.has_text:
            self._draft = _Draft()
        elif element.tag == "NEWS" or any(m.tag in PARTS or not self._open for m in draft.marks):
            self._finish(element.attributes)
        elif self._open:
            raise InputError(Words("markup_unknown", tag=element.tag))
        else:
            raise InputError(Words("markup_loose_text"))

    def mismatch(self) -> str:
        if len(self._open) == 1:
            return Words("markup_unopened")
        return Words("markup_unclosed", tag=self._open[-1].tag, line=self._open[-1].line)

    def _marks_open(self) -> Iterator[_Element]:
        return (element for element in self._open if element.tag in TAGS)

    def _open_wrapper(self, element: _Element, *, inside_text: bool) -> None:
        if inside_text:
            raise InputError(Words("markup_misplaced", tag=element.tag))
        version = element.attributes.get("version", "") if element.tag == "FNDEEPML" else ""
        if version not in ("", str(FORMAT_VERSION)):
            raise InputError(Words("markup_version", known=FORMAT_VERSION, found=version))

    def _open_outermost(self, element: _Element) -> None:
        tag, draft = element.tag, self._draft
        reopens = tag == draft.opener and tag in ("HEADLINE", *METADATA) and draft.has_text
        if reopens and self._open[-1].tag != "NEWS":
            self._finish({})
            draft = self._draft
        draft.opener = draft.opener or tag
        if tag in METADATA:
            element.outside_text = []
        # Parts written back to back would run two words together.
        joined = tag in PARTS and draft.has_text and not draft.pieces[-1].isspace()
        if joined and all(outer.attributes.get("xml:space") != "preserve" for outer in self._open):
            draft.add_text("\n")

    def _finish(self, attributes: dict[str, str]) -> None:
        self.articles.append(self._draft.finish(attributes))
        self._draft = _Draft()

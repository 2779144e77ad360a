from itertools import pairwise
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from contrasta import Article, Failure, Report, read, render
from contrasta.annotation import Annotation
from contrasta.document import (
    Document,
    Part,
    PartLabel,
    Question,
    Quote,
    Span,
    Stance,
    Veracity,
    Verdict,
    VerdictLabel,
    Wording,
)
from contrasta.errors import InputError
from contrasta.readers.fndeepml import parse_fndeepml
from contrasta.writers.fndeepml import to_fndeepml

LOOSE = """\
<DOMAIN>salud</DOMAIN> <SOURCE>https://eco.example/?a=1&copy=2</SOURCE>
<DATE>2020-04-01</DATE><AUTHOR id=7>Ana Luz</AUTHOR>
<HEADLINE id=1 type='F'><WHO id=1
type='U' not_relevant=true> Peña & Hijos </WHO> <WHAT id=1 type=f>cura la gripe</WHAT></HEADLINE>

<subtitle id=1 type="T">Con p < 0,05 &amp; m&aacute;s 🍋</subtitle><LEAD id=1 type='U'>Dijo:
<QUOTE id=1 author_stance='D'>«<HOW id=1 type='F'>con limón</HOW>»</QUOTE>.</LEAD>
<BODY id=1 type='F'>Firma <AUTHOR>Luz</AUTHOR>.</BODY>
"""


def parse(markup):
    return parse_fndeepml(markup, "corpus.xml")


def test_the_papers_spelling():
    [annotation] = parse(LOOSE)
    document = annotation.document()
    article, text = document.article, document.text
    assert (article.headline, article.subtitle) == (
        "Peña & Hijos  cura la gripe",
        "Con p < 0,05 & más 🍋",
    )
    assert (article.domain, article.url) == ("salud", "https://eco.example/?a=1&copy=2")
    assert (article.date, article.author) == ("2020-04-01", "Ana Luz")
    assert [(s.of(text), s.label, s.part, s.veracity) for s in document.spans] == [
        ("Peña & Hijos", "WHO", "HEADLINE", "unknown"),
        ("cura la gripe", "WHAT", "HEADLINE", "false"),
        ("con limón", "HOW", "LEAD", "false"),
    ]
    assert [(q.of(text), q.stance) for q in document.quotes] == [("«con limón»", "disagrees")]
    assert document.parts[-1].of(text) == "Firma Luz."
    assert annotation.marks[1].attributes == {"id": "1", "type": "U", "not_relevant": "true"}
    assert annotation.veracity is Veracity.FALSE


def test_what_is_read_is_written_as_xml_without_loss():
    written = to_fndeepml(parse(LOOSE))
    assert ElementTree.fromstring(written).find("NEWS/HEADLINE/WHO").get("not_relevant") == "true"
    assert parse(written) == parse(LOOSE)


@pytest.mark.parametrize(
    "markup",
    [
        "<HEADLINE>a</HEADLINE><BODY>b</BODY>\n<HEADLINE>c</HEADLINE><BODY>d</BODY>",
        "<DATE>1</DATE><HEADLINE>a</HEADLINE><BODY>b</BODY>"
        "<DATE>2</DATE><HEADLINE>c</HEADLINE><BODY>d</BODY>",
        "<?xml version='1.0' encoding='ISO-8859-1'?><!DOCTYPE corpus SYSTEM 'c.dtd'><corpus>"
        "<doc><HEADLINE>a</HEADLINE><!-- & <b> --><BODY>b</BODY></doc>"
        "<doc><HEADLINE>c</HEADLINE><BODY><![CDATA[d]]></BODY></doc></corpus>",
    ],
)
def test_several_articles_in_one_file(markup):
    assert [annotation.text for annotation in parse(markup)] == ["a\nb", "c\nd"]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<WHO a:b=c>x</WHO>", "x"),
        ("<NEWS :d='1' xmlns=a><WHO>x</WHO></NEWS>", "x"),
        ("<WHO>o</WHO><DATE>1</DATE>\u0301 y", "ó y"),
    ],
)
def test_what_fuzzing_found(markup, text):
    [annotation] = parse(markup)
    assert annotation.text == text
    written = to_fndeepml([annotation])
    assert ElementTree.fromstring(written).find("NEWS/WHO") is not None
    assert parse(written) == [annotation]


def test_offsets_hold_when_the_body_repeats_the_headline():
    [annotation] = parse("<HEADLINE>Sube</HEADLINE>\n\n<BODY>Sube\n<WHO>El pan</WHO></BODY>")
    document = annotation.document()
    assert (document.text, document.spans[0].of(document.text)) == ("Sube\nEl pan", "El pan")


@pytest.mark.parametrize(
    ("markup", "message"),
    [
        ("<LEAD>\n<WHO>a\n</LEAD>", "line 3: the <WHO> of line 2 is not closed"),
        ("\n<LEAD>a", "line 2: the <LEAD> of line 2 is not closed"),
        ("<LEAD>a</LEAD>\n</BODY>", "line 2: a closing tag has no opening tag"),
        ("<LEAD>a\n<BODY>b</BODY>", "line 2: <BODY> opens inside the <LEAD> of line 1"),
        ("<LEAD>\n\n<WHO type='X'>a</WHO></LEAD>", "line 3: type is 'X', and must be one of T, F"),
        ("<LEAD>\n<WHOM>a</WHOM></LEAD>", "line 2: <WHOM> is not an FNDeepML tag"),
        ("<HEADLNE><WHO>a</WHO></HEADLNE>", "line 1: <HEADLNE> is not an FNDeepML tag"),
        ("<LEAD>\n<WHO type='T>a</WHO></LEAD>", "line 2: not well-formed"),
        ("<LEAD>a &#0; b</LEAD>", "line 1: reference to invalid character"),
        ("solo texto", "line 1: there is text that no FNDeepML tag marks"),
        ("<FNDeepML version='2'></FNDeepML>", "line 1: this Contrasta reads FNDeepML 1, not 2"),
        ("<!DOCTYPE a [<!ENTITY b 'c'>]><LEAD>&b;</LEAD>", "line 1: not well-formed"),
        ("<WHO>" * 300, "line 1: elements are nested more than 256 deep"),
    ],
)
def test_a_fault_names_its_file_and_line(markup, message):
    with pytest.raises(InputError) as fault:
        parse(markup)
    assert str(fault.value).startswith(f"corpus.xml, {message}")


def test_a_models_verdict_is_not_a_label_and_a_persons_is():
    article = Article("Un texto.", id="007")
    report = Report(article, article.content, verdict=Verdict(VerdictLabel.LIKELY_FAKE, 1.0))
    [checked] = parse(render(report, "fndeepml"))
    assert (checked.veracity, checked.document().article) == (Veracity.UNKNOWN, article)
    [reviewed] = parse(to_fndeepml([Annotation.of(report, Veracity.TRUE)]))
    assert reviewed.veracity is Veracity.TRUE


def test_a_failure_and_a_control_character_leave_the_xml_well_formed():
    written = render(Failure("a\x00", "<roto>"), "fndeepml")
    assert ElementTree.fromstring(written)[0].attrib == {"id": "a\ufffd", "error": "<roto>"}
    assert parse(written) == []


def test_check_reads_fndeepml(tmp_path):
    (tmp_path / "noticia.xml").write_bytes(LOOSE.encode("utf-16"))
    [article] = read(tmp_path / "noticia.xml")
    assert article.content == parse(LOOSE)[0].document().text


@st.composite
def documents(draw):
    """Parts in sequence, with quotes and spans that cross them and each other at will."""
    words = draw(
        st.lists(st.text("añ<>&\"']🍋;#", min_size=1, max_size=4), min_size=1, max_size=12)
    )
    text, bounds = "", []
    for word in words:
        text += draw(st.sampled_from(["", " ", "\n\n", "\t"])) if text else ""
        bounds.append((len(text), len(text) + len(word)))
        text += word

    def stretches():
        cuts = sorted(draw(st.sets(st.integers(0, len(words)), max_size=6)))
        return [(bounds[a][0], bounds[b - 1][1]) for a, b in pairwise(cuts)]

    def one(kind):
        return draw(st.sampled_from(kind))

    parts = tuple(Part(*stretch, PartLabel.BODY) for stretch in stretches())
    quotes = tuple(Quote(*stretch, one(Stance)) for stretch in stretches())
    spans = tuple(
        Span(*stretch, one(Question), wording=one(Wording), veracity=one(Veracity))
        for stretch in stretches()
    )
    return Document(Article(text), text, (), parts, quotes, spans)


@given(documents())
def test_any_document_survives_the_round_trip(document):
    written = to_fndeepml([Annotation.of(document)])
    ElementTree.fromstring(written)
    assert parse(written)[0].document() == document

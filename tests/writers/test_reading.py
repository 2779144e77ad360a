"""The two renderings that people read: the terminal's and the HTML."""

import io
import re
from dataclasses import replace

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from contrasta import Failure, render
from contrasta.document import (
    Claim,
    FactCheck,
    Message,
    Question,
    Quote,
    Reason,
    Ruling,
    Span,
    Verdict,
    VerdictLabel,
)
from contrasta.text.sentences import sentences_of
from contrasta.veracity.genre import SPEECH
from contrasta.veracity.scale import verdict_of
from contrasta.writers import layout, write

both = pytest.mark.parametrize("format", ["text", "html"])


class Terminal(io.BytesIO):
    def isatty(self):
        return True


def words(report, format, language="en"):
    shown = render(report, format, language)
    if format == "html":
        shown = lxml.html.fromstring(shown).body.text_content()
    return " ".join(shown.split())


def with_check(report, **fields):
    (match,) = report.matches
    return replace(match, fact_check=replace(match.fact_check, **fields))


@both
def test_the_verdict_is_explained_and_the_fact_check_cited(report, format):
    shown = words(report, format)
    assert "91% probability of being fake" in shown
    assert "rests on the fact-checks cited" in shown
    assert "Bulo [false]" in shown
    assert "La Lupa" in shown
    assert "conflict" not in shown
    assert "91 % de probabilidad de ser falso" in words(report, format, "es")


@both
def test_conflicting_fact_checks_are_shown_as_such(report, format):
    other = with_check(report, url="https://otra.example", rating="Cierto", veracity=Ruling.TRUE)
    shown = words(replace(report, matches=(*report.matches, other)), format)
    assert "The fact-checks of this passage conflict" in shown
    assert "Cierto [true]" in shown
    assert "Bulo [false]" in shown


@both
def test_opposite_ratings_of_different_claims_are_no_conflict(report, format):
    other = with_check(report, claim="Hay expertos en Valdecierzo", veracity=Ruling.TRUE)
    assert "conflict" not in words(replace(report, matches=(*report.matches, other)), format)


@both
def test_finding_nothing_is_told_apart_from_searching_nothing(report, format):
    assert "No fact-check matches" in words(replace(report, matches=()), format)
    unsearched = replace(report, matches=(), notices=(Message("notice_store_empty"),))
    assert "No fact-check matches" not in words(unsearched, format)
    assert "contrasta facts sync" in words(unsearched, format)


@both
def test_a_text_that_was_not_assessed_says_why_and_has_no_probability(bare, format):
    verdict = Verdict(VerdictLabel.NOT_ASSESSED, None, (Reason(Message("no_prose")),))
    shown = words(replace(bare("12 34"), verdict=verdict), format)
    assert "not enough prose" in shown
    assert "%" not in shown


@both
def test_no_probability_reads_as_a_certainty(report, format):
    sure = replace(report, verdict=replace(report.verdict, p_fake=0.9999))
    assert "99% probability" in words(sure, format)


@both
@pytest.mark.parametrize(
    ("p_fake", "phrases"),
    [(0.9, ("suspect, unverified", "no proof")), (0.1, ("no red flags", "nobody has verified"))],
)
def test_style_reads_as_neither_true_nor_false(bare, format, p_fake, phrases):
    shown = words(replace(bare(), verdict=verdict_of(p_fake)), format).lower()
    assert all(phrase in shown for phrase in phrases)
    assert not re.search("likely|probability", shown)


@both
def test_a_speech_is_shown_as_its_claims_each_beside_its_fact_checks(report, format):
    (match,) = report.matches
    claim = Claim(match.start, match.end, 0.9, "Ana Ruiz", "00:12:05")
    verdict = replace(report.verdict, reasons=(Reason(SPEECH),))
    shown = words(replace(report, claims=(claim,), verdict=verdict), format)
    assert re.search(r"claims \(1\).{,3} 00:12:05 · Ana Ruiz:? 🚨 Unos.{,100}Bulo \[false", shown)
    assert "likely fake" not in shown.lower()


def test_piped_text_marks_each_signal_without_colour(report):
    shown = words(report, "text")
    assert "[WHO!: Unos expertos] dicen que [WHAT=FALSE: el agua borra] la memoria" in shown
    assert "«es falso» (the author agrees) [WHEN~: el martes]" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize(("no_color", "red"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_it_is_turned_off(report, monkeypatch, no_color, red):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_color)
    terminal = Terminal()
    write([report], terminal, "text", "en")
    shown = terminal.getvalue().decode()
    assert ("31m" in shown) is red
    assert "[WHO!: Unos expertos]" in re.sub(r"\x1b\[[\d;]*m", "", shown)


@pytest.mark.parametrize("width", [30, 72])
def test_text_wraps_to_the_width_and_loses_nothing(report, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    url = "https://lupa.example/" + "a" * 100
    shown = render(replace(report, matches=(with_check(report, url=url),)))
    assert max(map(len, shown.splitlines())) <= width
    assert url in "".join(shown.split())


def test_no_control_character_or_style_tag_reaches_a_terminal(report, bare):
    hostile = "a\x1b[2J\x9b\x07\u202e[red]b[/red] :smile:"
    article = bare(hostile, id=hostile, author=hostile)
    check = FactCheck(hostile, hostile, hostile, hostile)
    matches = (replace(report.matches[0], start=0, end=5, fact_check=check),)
    full = replace(article, sentences=sentences_of(article.text), matches=matches)
    for result in (article, full, Failure(hostile, hostile)):
        shown = render(result)
        assert shown.replace("\n", "").isprintable()
        assert "[red]b[/red]" in shown


def test_html_marks_spans_and_counts_them_in_the_grid(report):
    page = lxml.html.fromstring(render(report, "html", "en"))
    (who,) = page.xpath("//article//*[@data-tag='Who']")
    assert who.text_content() == "Unos expertos"
    assert who.get("title") == "Who · Wording: Vague or loaded · Veracity: Not checked"
    assert page.xpath("string(//article//*[@data-veracity='False'])") == "el agua borra"
    lead = [cell.text_content().strip() for cell in page.xpath("//tr[th='Lead']/td")]
    assert lead == ["1 ✕1", "1 !1", "–", "–", "–", "–"]
    assert page.xpath("//h2[.='Legend']")


def test_html_is_one_file_whose_inner_links_all_lead_somewhere(report):
    stream = io.BytesIO()
    write([report, Failure("2", "no text"), report], stream, "html")
    page = lxml.html.fromstring(stream.getvalue().decode())
    assert not page.xpath("//script | //link | //*[@src]")
    ids = page.xpath("//@id")
    targets = {href[1:] for href in page.xpath("//@href") if href.startswith("#")}
    assert len(ids) == len(set(ids))
    assert len(targets) == 4
    assert targets <= set(ids)
    assert "no text" in page.text_content()


def test_markup_stays_text_and_only_web_addresses_are_links(report, bare):
    hostile = '"><img src=x onerror=alert(1)></title></style>'
    check = FactCheck(hostile, "javascript:alert(1)", hostile, hostile, title=hostile, date=hostile)
    result = replace(
        bare(hostile, headline=f"a{hostile}", author=hostile, url=" JavaScript:alert(1)"),
        matches=(replace(report.matches[0], start=0, end=9, fact_check=check),),
    )
    page = lxml.html.fromstring(render(result, "html"))
    assert not page.xpath("//img | //a[not(starts-with(@href, '#'))]")
    assert hostile in page.xpath("string(//article)")


@given(st.text("ab .\n🚨", min_size=1, max_size=60), st.lists(st.integers(0, 60), max_size=8))
def test_the_runs_hold_each_word_once_however_marks_cross(bare, text, offsets):
    plain = bare(text)
    cuts = sorted({min(offset, len(plain.text)) for offset in offsets})
    report = replace(
        plain,
        sentences=sentences_of(plain.text),
        spans=tuple(Span(a, b, Question.WHO) for a, b in zip(cuts[::2], cuts[1::2], strict=False)),
        quotes=tuple(Quote(a, b) for a, b in zip(cuts[1::3], cuts[3::3], strict=False)),
    )
    paragraphs = layout.paragraphs(report)
    shown = " ".join("".join(run.of(report.text) for run in p.runs) for p in paragraphs)
    assert shown.split() == report.text.split()

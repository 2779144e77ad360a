"""The terminal report. Brackets and words carry every mark, so colour only adds to them."""

import shutil
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import BinaryIO

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from contrasta.document import Failure, Report, Span, Stance, Veracity, VerdictLabel, Wording
from contrasta.messages import Language, say, translate
from contrasta.writers import layout, phrases

_MAX_WIDTH = 100
_PASSAGES_PER_REASON = 2
_VERDICTS = {
    VerdictLabel.LIKELY_TRUE: "bold green",
    VerdictLabel.UNCERTAIN: "bold yellow",
    VerdictLabel.LIKELY_FAKE: "bold red",
    VerdictLabel.NOT_ASSESSED: "bold",
}
_WORDINGS = {
    Wording.RELIABLE: ("", ""),
    Wording.PARTIAL: ("~", "yellow"),
    Wording.UNRELIABLE: ("!", "underline yellow"),
}
_VERACITIES = {Veracity.TRUE: "bold green", Veracity.FALSE: "bold red"}
_ARROWS = {"fake": "▲", "true": "▼", "neither": "•"}
_LEGEND = ("terminal_legend_question", "terminal_legend_wording", "terminal_legend_veracity")


def write(results: Iterable[Report | Failure], stream: BinaryIO, language: Language) -> None:
    width = min(shutil.get_terminal_size().columns, _MAX_WIDTH)
    console = Console(width=max(width, 20), force_terminal=stream.isatty())
    for index, result in enumerate(results):
        with console.capture() as capture:
            if index:
                console.print("", "─" * console.width, "", sep="\n")
            for block in _Page(language).blocks(result):
                console.print(block)
        lines = capture.get().splitlines()
        stream.write("".join(f"{line.rstrip()}\n" for line in lines).encode())
        stream.flush()


def _plain(text: str, style: str = "") -> Text:
    """Other people's words, which must reach the terminal as words and on one line."""
    return Text(phrases.printable(text).replace("\n", " ").replace("\t", " "), style)


def _indented(text: Text, depth: int = 2) -> Padding:
    return Padding.indent(text, depth)


def _bullet(mark: str, *lines: Text) -> Table:
    grid = Table.grid(padding=(0, 1))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    grid.add_row(f"  {mark}", Text("\n").join(lines))
    return grid


class _Page:
    def __init__(self, language: Language) -> None:
        self.language = language

    def t(self, code: str, **values: object) -> str:
        return translate(code, self.language, **values)

    def heading(self, code: str) -> Text:
        return Text(f"\n{self.t(code)}", "bold")

    def blocks(self, result: Report | Failure) -> Iterator[RenderableType]:
        if isinstance(result, Failure):
            yield _plain(result.id, "bold")
            yield _plain(self.t("failure", error=result.error), "red")
            return
        article = result.article
        if source := [*filter(None, (article.id, article.domain, article.author, article.date))]:
            yield _plain(" · ".join(source), "dim")
        if not result.sentences:
            yield _plain(phrases.opening(result), "bold")
        yield from self.verdict(result)
        yield from self.evidence(result)
        yield from self.advice(result)
        if result.sentences:
            yield from self.article(result)
        if result.spans:
            yield self.heading("legend")
            yield from (_bullet("•", Text(self.t(code), "dim")) for code in _LEGEND)

    def verdict(self, report: Report) -> Iterator[RenderableType]:
        verdict = report.verdict
        line = Text(self.t(f"verdict_{verdict.label}").upper(), _VERDICTS[verdict.label])
        if verdict.p_fake is not None:
            line += " · " + self.t("probability", percent=phrases.percent(verdict.p_fake))
        yield line
        yield Text(phrases.meaning(verdict, self.language), "dim")
        if verdict.reasons:
            yield self.heading("reasons" if verdict.p_fake is None else "reasons_with_arrows")
        for reason in verdict.reasons:
            passages = reason.passages[:_PASSAGES_PER_REASON]
            quoted = (_plain(f"«{phrases.excerpt(p, report.text, 80)}»", "dim") for p in passages)
            words = _plain(say(reason.message, self.language))
            yield _bullet(_ARROWS[phrases.direction(reason)], words, *quoted)

    def evidence(self, report: Report) -> Iterator[RenderableType]:
        if report.sentences or report.notices:
            yield self.heading("fact_checks")
        for evidence in layout.evidence(report):
            yield _indented(_plain(f"«{phrases.excerpt(evidence, report.text)}»", "italic"))
            if evidence.conflicting:
                yield _indented(Text(self.t("conflict"), "bold yellow"))
            for match in evidence.matches:
                check = match.fact_check
                rating = phrases.rating(check, self.language)
                yield _bullet(
                    "→",
                    _plain(f"{self.t(f'relation_{match.relation}')}: «{check.claim}»"),
                    _plain(" · ".join(filter(None, (rating, check.publisher, check.date))), "bold"),
                    _plain(check.url, "blue"),
                )
        if report.sentences and not report.matches and not report.notices:
            yield _indented(Text(self.t("no_matches")))
        for notice in report.notices:
            yield _indented(_plain(say(notice, self.language)))

    def advice(self, report: Report) -> Iterator[RenderableType]:
        if report.worth_checking:
            yield self.heading("worth_checking")
        for number, passage in enumerate(report.worth_checking, 1):
            yield _bullet(f"{number}.", _plain(phrases.excerpt(passage, report.text)))
        if report.unanswered:
            yield self.heading("unanswered")
            yield _indented(Text(phrases.questions(report.unanswered, self.language)))

    def article(self, report: Report) -> Iterator[RenderableType]:
        for part, paragraphs in groupby(layout.paragraphs(report), attrgetter("part")):
            yield Text(f"\n{self.t(f'part_{part.label}' if part else 'text').upper()}", "bold")
            marked = (self.marked(paragraph, report.text) for paragraph in paragraphs)
            for index, paragraph in enumerate(marked):
                yield Padding(paragraph, (min(index, 1), 0, 0, 2), expand=False)

    def marked(self, paragraph: layout.Paragraph, text: str) -> Text:
        line = Text()
        for span, runs in groupby(paragraph.runs, attrgetter("span")):
            style = _WORDINGS[span.wording][1] if span else ""
            if span:
                line.append_text(self.tag(span))
            for run in runs:
                line.append_text(_plain(run.of(text), f"{style} italic" if run.quote else style))
                if run.quote and run.quote.end == run.end and run.quote.stance != Stance.UNKNOWN:
                    line.append(f" ({self.t(f'stance_{run.quote.stance}')})", "dim")
            if span:
                line.append("]", "cyan")
        return line

    def tag(self, span: Span) -> Text:
        tag = Text.assemble((f"[{self.t(f'question_{span.label}').upper()}", "cyan"))
        tag.append(_WORDINGS[span.wording][0], "bold yellow")
        if span.veracity in _VERACITIES:
            word = self.t(f"veracity_{span.veracity}").upper()
            tag.append(f"={word}", _VERACITIES[span.veracity])
        return tag.append(": ", "cyan")

"""The terminal report. Brackets and words carry every mark, so colour only adds to them."""

import shutil
from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter
from typing import BinaryIO

from rich.console import Console
from rich.text import Text

from contrasta.document import Advice, Failure, Reason, Report, Span, Stance, Veracity, Wording
from contrasta.messages import Language, say, translate
from contrasta.veracity.findings import Finding
from contrasta.writers import layout, phrases

_MIN_WIDTH, _MAX_WIDTH = 20, 100
_PASSAGES_PER_REASON = 2
_VERDICTS = {
    "likely_true": "bold green",
    "suspect": "bold yellow",
    "scam": "bold yellow",
    "likely_fake": "bold red",
}
_WORDINGS = {
    Wording.RELIABLE: ("", ""),
    Wording.PARTIAL: ("~", "yellow"),
    Wording.UNRELIABLE: ("!", "underline yellow"),
}
_VERACITIES = {Veracity.TRUE: "bold green", Veracity.FALSE: "bold red"}
_ARROWS = {"fake": "▲", "more": "▲", "true": "▼", "less": "▼", "neither": "•"}


def write(results: Iterable[Report | Failure], stream: BinaryIO, language: Language) -> None:
    width = min(max(shutil.get_terminal_size().columns, _MIN_WIDTH), _MAX_WIDTH)
    console = Console(width=width, force_terminal=stream.isatty())
    for index, result in enumerate(results):
        page = _Page(console, language)
        if index:
            page.heading("─" * width, "dim")
        page.result(result)
        stream.write(page.finished().encode())
        stream.flush()


def _plain(text: str, style: str = "") -> Text:
    """Other people's words, which must reach the terminal as words and on one line."""
    return Text(phrases.printable(text).replace("\n", " ").replace("\t", " "), style)


class _Page:
    def __init__(self, console: Console, language: Language) -> None:
        self.console = console
        self.language = language
        self.lines: list[Text] = []

    def t(self, code: str, **values: object) -> str:
        return translate(code, self.language, **values)

    def add(self, text: str | Text, style: str = "", margin: str = "  ") -> None:
        """Wrap a paragraph. A mark in the margin shows on its first line only."""
        paragraph = _plain(text, style) if isinstance(text, str) else text
        width = self.console.width - len(margin)
        for line in (
            paragraph.wrap(self.console, width) if paragraph.cell_len > width else [paragraph]
        ):
            line.rstrip()
            self.lines.append(Text(margin).append_text(line))
            margin = " " * len(margin)

    def heading(self, text: str, style: str = "bold") -> None:
        self.lines.append(Text())
        self.add(text, style, margin="")

    def finished(self) -> str:
        if not self.console.is_terminal:
            return "".join(f"{line.plain}\n" for line in self.lines)
        with self.console.capture() as capture:
            self.console.print(*self.lines, sep="\n", soft_wrap=True)
        return capture.get()

    def result(self, result: Report | Failure) -> None:
        if isinstance(result, Failure):
            self.add(result.id, "bold", margin="")
            self.add(self.t("failure", error=result.error), "red", margin="")
            return
        article = result.article
        if source := [*filter(None, (article.id, article.domain, article.author, article.date))]:
            self.add(" · ".join(source), "dim", margin="")
        if not result.sentences:
            self.add(phrases.opening(result), "bold", margin="")
        self.verdict(result)
        self.claims(result)
        self.evidence(result)
        self.advice(result)
        if result.sentences:
            self.article(result)
        if result.spans:
            self.heading(self.t("legend"))
            for signal in ("question", "wording", "veracity"):
                self.add(self.t(f"terminal_legend_{signal}"), "dim", margin="  • ")

    def verdict(self, report: Report) -> None:
        verdict, shown = report.verdict, phrases.shown_as(report)
        outcome = self.t(f"verdict_{shown}").upper()
        if shown == "speech":
            self.add(outcome, "bold", margin="")
            self.add(self.t("genre_speech"), "dim", margin="")
            return
        score = phrases.score(verdict.p_fake, verdict.basis, self.language)
        self.add(" · ".join(filter(None, (outcome, score))), _VERDICTS.get(shown, "bold"), "")
        self.add(phrases.meaning(verdict, self.language), "dim", margin="")
        if verdict.reasons:
            self.heading(self.t("reasons" if verdict.p_fake is None else "reasons_with_arrows"))
        for reason in verdict.reasons:
            self.remark(reason, _ARROWS[phrases.direction(reason)], report.text)

    def remark(self, remark: Reason | Advice, mark: str, text: str) -> None:
        self.add(say(remark.message, self.language), margin=f"  {mark} ")
        for passage in phrases.cited(remark, text)[:_PASSAGES_PER_REASON]:
            self.add(f"«{phrases.excerpt(passage, text, 70)}»", "dim", margin="    ")

    def claims(self, report: Report) -> None:
        if not (layout.lists_claims(report) or phrases.is_speech(report)):
            return
        self.heading(self.t("claims", count=len(report.claims)))
        for claim, findings in layout.claims(report):
            words = phrases.excerpt(claim, report.text, 700)
            self.add(": ".join(filter(None, (phrases.said_by(claim), words))), margin="  • ")
            for finding in findings:
                self.add(phrases.citation(finding.matches[0], self.language), margin="    → ")

    def evidence(self, report: Report) -> None:
        if report.matches or report.notices:
            self.heading(self.t("fact_checks"))
        for evidence in layout.evidence(report):
            self.add(f"«{phrases.excerpt(evidence, report.text)}»", "italic")
            for finding in evidence.findings:
                self.finding(finding)
        for note in phrases.search_notes(report, self.language):
            self.add(note)

    def finding(self, finding: Finding) -> None:
        first = finding.matches[0]
        self.add(phrases.relation(first, self.language), margin="  → ")
        self.add(self.t("match_score", percent=phrases.percent(first.score)), "dim", margin="    ")
        if finding.is_conflict:
            self.add(self.t("conflict"), "bold yellow", margin="    ")
        for check in finding.fact_checks:
            dated = phrases.dated(check, self.language)
            source = (phrases.rating(check, self.language), check.publisher, dated)
            self.add(" · ".join(filter(None, source)), "bold", margin="    ")
            if check.claim != first.fact_check.under_review:
                self.add(check.claim, margin="    ")
            if check.url:
                self.add(check.url, "underline", margin="    ")

    def advice(self, report: Report) -> None:
        if report.worth_checking:
            self.heading(self.t("worth_checking"))
        for number, passage in enumerate(report.worth_checking, 1):
            self.add(phrases.excerpt(passage, report.text), margin=f"  {number}. ")
        if report.advice:
            self.heading(self.t("advice"))
        for advice in report.advice:
            self.remark(advice, "•", report.text)
        if unanswered := phrases.left_open(report):
            self.heading(self.t("unanswered"))
            self.add(phrases.questions(unanswered, self.language))

    def article(self, report: Report) -> None:
        for part, paragraphs in groupby(layout.paragraphs(report), attrgetter("part")):
            self.heading(self.t(f"part_{part.label}" if part else "text").upper())
            for index, paragraph in enumerate(paragraphs):
                if index:
                    self.lines.append(Text())
                self.add(self.marked(paragraph, report.text))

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

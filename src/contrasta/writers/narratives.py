"""A digest of narratives: for the terminal, as JSON, as one HTML file, or as a workbook."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, BinaryIO

from contrasta.document import FactCheck
from contrasta.errors import ContrastaError
from contrasta.messages import Language, Words, translate
from contrasta.narratives.narrative import Digest, Narrative, Side, Trend, trend_of
from contrasta.writers import phrases
from contrasta.writers.json import encode, fact_check_to_dict

_MOST_SHOWN, _MOST_CHARTED = 50, 10
_MOST_EXAMPLES = 3
_BARS = "▁▂▃▄▅▆▇█"


def write(
    digest: Digest, stream: BinaryIO, format: str = "text", language: Language = "es"
) -> None:
    """Text and HTML show the largest narratives. JSON and xlsx hold every one."""
    if format not in _WRITERS:
        raise ContrastaError(Words("narratives_no_format", format=format, formats=list(_WRITERS)))
    _WRITERS[format](digest, stream, language)


def _shown(digest: Digest) -> Sequence[Narrative]:
    """A lone message is not spreading, and is shown only where nothing is."""
    repeated = [found for found in digest.narratives if len(found.members) > 1]
    return (repeated or digest.narratives)[:_MOST_SHOWN]


def _summary(digest: Digest, language: Language) -> str:
    return translate(
        "narratives_summary",
        language,
        messages=Words("narratives_messages", count=digest.messages),
        narratives=Words("narratives_count", count=len(digest.narratives)),
        none=len(digest.without_claim),
    )


def _cited(check: FactCheck, language: Language) -> str:
    source = ", ".join(filter(None, (check.publisher, check.date, check.url)))
    return " ".join(f"{phrases.rating(check, language)}: «{check.under_review}» {source}".split())


def _text(digest: Digest, stream: BinaryIO, language: Language) -> None:
    def t(code: str, **values: object) -> str:
        return translate(code, language, **values)

    days, shown = digest.days, _shown(digest)
    lines = [_summary(digest, language)]
    for rank, found in enumerate(shown, 1):
        sides = (t(f"side_{side}_count", count=n) for side, n in found.sides.items() if n)
        details = [f"{t('narratives_messages', count=len(found.members))}: {', '.join(sides)}"]
        if len(days) > 1 and (by_day := found.by_day):
            top = max(by_day.values())
            counts = (by_day.get(day, 0) for day in days)
            bars = "".join(_BARS[n * (len(_BARS) - 1) // top] if n else "·" for n in counts)
            details.append(f"{days[0]} {bars} {days[-1]}  {t(f'trend_{trend_of(by_day, days)}')}")
        details += [_cited(check, language) for check in found.fact_checks] or [t("unchecked")]
        lines += ["", f"{rank:>2}. {found.claim}", *(f"    {line}" for line in details)]
    if rest := len(digest.narratives) - len(shown):
        lines += ["", t("narratives_rest", count=rest)]
    stream.write(phrases.printable("\n".join(lines) + "\n").encode())


def _json(digest: Digest, stream: BinaryIO, language: Language) -> None:
    days = digest.days
    stream.write(b'{"narratives": [')
    for at, found in enumerate(digest.narratives):
        entry = {
            "claim": found.claim,
            "ids": found.ids,
            "by_day": found.by_day,
            "fact_checks": [fact_check_to_dict(check) for check in found.fact_checks],
            "trend": trend_of(found.by_day, days),
            "sides": found.sides,
            "ids_by_side": {s: [m.id for m in found.members if m.side is s] for s in Side},
        }
        stream.write((b",\n" if at else b"\n") + encode(entry))
    stream.write(b'\n], "without_claim": ' + encode(list(digest.without_claim)) + b"}\n")


def _html(digest: Digest, stream: BinaryIO, language: Language) -> None:
    from contrasta.writers.html import environment, write_template

    days, shown = digest.days, _shown(digest)
    trends = [trend_of(found.by_day, days) for found in shown]
    write_template(
        environment(language).get_template("narratives_page.html"),
        stream,
        summary=_summary(digest, language),
        days=days,
        by_day=digest.by_day,
        shown=list(zip(shown, trends, strict=True)),
        rest=len(digest.narratives) - len(shown),
        rising=sum(trend in (Trend.NEW, Trend.RISING) for trend in trends),
        unchecked=sum(not found.fact_checks for found in shown),
        examples=partial(Narrative.commonest, count=_MOST_EXAMPLES),
    )


def _xlsx(digest: Digest, stream: BinaryIO, language: Language) -> None:
    from contrasta.writers.xlsx import add_table, new_workbook

    def named(*codes: str) -> list[str]:
        return [translate(code, language) for code in codes]

    days, ranked = digest.days, list(enumerate(digest.narratives, 1))

    def narratives() -> Iterator[Sequence[object]]:
        for rank, found in ranked:
            by_day = found.by_day
            checks = "\n".join(_cited(check, language) for check in found.fact_checks)
            (trend,) = named(f"trend_{trend_of(by_day, days)}")
            volume = (by_day.get(day, 0) for day in days)
            yield (
                rank,
                found.claim,
                len(found.members),
                *found.sides.values(),
                trend,
                checks,
                *volume,
            )

    def messages() -> Iterator[Sequence[object]]:
        for rank, found in ranked:
            for member in found.members:
                yield rank, member.text, member.id, member.day, *named(f"side_{member.side}")
        for id in digest.without_claim:
            yield None, None, id, None, *named("narratives_no_claim")

    columns = named("narrative", "narrative_claim", "narratives_volume")
    columns += named(*(f"side_{side}" for side in Side), "narrative_trend", "narrative_checks")
    with new_workbook(stream) as workbook:
        sheet = add_table(workbook, [*columns, *days], narratives(), *named("narratives"))
        sheet.set_column(1, 1, 80)
        if days:
            _add_chart(workbook, sheet, min(len(ranked), _MOST_CHARTED), len(columns), len(days))
        columns = named("narrative", "text", "narratives_id", "narratives_day", "narratives_side")
        add_table(workbook, columns, messages(), *named("narratives_volume")).set_column(1, 1, 80)


def _add_chart(workbook: Any, sheet: Any, rows: int, first: int, days: int) -> None:
    chart = workbook.add_chart({"type": "line"})
    for row in range(1, rows + 1):
        ranges = {"categories": 0, "values": row}
        series = {name: [sheet.name, r, first, r, first + days - 1] for name, r in ranges.items()}
        chart.add_series({"name": [sheet.name, row, 1], **series})
    chart.set_legend({"position": "bottom"})
    chart.set_size({"width": 900, "height": 560})
    sheet.insert_chart(1, first + days + 1, chart)


_WRITERS: dict[str, Callable[[Digest, BinaryIO, Language], None]] = {
    "text": _text,
    "json": _json,
    "html": _html,
    "xlsx": _xlsx,
}

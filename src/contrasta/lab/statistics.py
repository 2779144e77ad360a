"""What an FNDeepML corpus holds: tables 1 to 4 of Bonet-Jover et al."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from contrasta.annotation import Annotation
from contrasta.document import PartLabel, Question, Veracity
from contrasta.lab.tables import table
from contrasta.lab.token_labels import token_starts

_TITLES = {
    "articles": "Table 1. Articles, and their mean length in tokens",
    "parts": "Table 2. Parts, by veracity",
    "questions": "Table 3. Questions, by veracity",
    "in_fakes": "Table 4. Parts and questions of the fake articles, by veracity",
}
_MEASURED = (PartLabel.HEADLINE, PartLabel.LEAD, PartLabel.BODY)


def describe(annotations: Sequence[Annotation]) -> dict[str, dict[str, dict[str, Any]]]:
    groups = {
        name: [annotation for annotation in annotations if annotation.veracity is veracity]
        for name, veracity in zip(("true", "fake", "unknown"), Veracity, strict=True)
    }
    return {
        "articles": {
            name: _sizes(group) for name, group in {**groups, "all": annotations}.items() if group
        },
        "parts": _veracities(annotations, PartLabel),
        "questions": _veracities(annotations, Question),
        "in_fakes": _veracities(groups["fake"], (*PartLabel, *Question)),
    }


def statistics_report(results: dict[str, dict[str, dict[str, Any]]]) -> str:
    blocks = []
    for key, rows in results.items():
        header = ("", *next(iter(rows.values())))
        cells = ((name, *map(str, row.values())) for name, row in rows.items())
        blocks.append(f"## {_TITLES[key]}\n\n{table(header, cells)}")
    return "\n\n".join(blocks)


def _sizes(annotations: Sequence[Annotation]) -> dict[str, float]:
    tokens = sum(len(token_starts(annotation.text)) for annotation in annotations)
    sizes: dict[str, float] = {
        "articles": len(annotations),
        "tokens": tokens,
        "quotes": sum(mark.tag == "QUOTE" for a in annotations for mark in a.marks),
        "mean_article": round(tokens / len(annotations), 1),
    }
    for label in _MEASURED:
        texts = (" ".join(m.of(a.text) for m in a.marks if m.tag == label) for a in annotations)
        lengths = [len(token_starts(text)) for text in texts if text]
        sizes[f"mean_{label.lower()}"] = round(sum(lengths) / max(len(lengths), 1), 1)
    return sizes


def _veracities(
    annotations: Sequence[Annotation], tags: Iterable[str]
) -> dict[str, dict[str, Any]]:
    counts = Counter((mark.tag, mark.veracity) for a in annotations for mark in a.marks)
    rows = {}
    for tag in tags:
        total = sum(counts[tag, veracity] for veracity in Veracity)
        shares = {f"{v}_percent": round(100 * counts[tag, v] / max(total, 1), 2) for v in Veracity}
        rows[str(tag)] = {**shares, "items": total}
    return rows

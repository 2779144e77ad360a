"""Scores as Markdown, aligned so that it also reads well in a terminal."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

Scores = Mapping[str, Any]

_MEASURES = ("precision", "recall", "f1")


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = [list(header), *([_cell(value) for value in row] for row in rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)


def with_interval(scores: Scores, name: str = "macro_f1") -> str:
    low, high = scores[f"{name}_interval"]
    return f"{scores[name]:.3f} ({low:.3f}-{high:.3f})"


def class_table(scores: Scores) -> str:
    """One result, with a row per class."""
    rows = [(name, *values.values()) for name, values in scores["classes"].items()]
    summary = f"Macro-F1 {with_interval(scores)}, accuracy {scores['accuracy']:.3f}."
    return f"{table(('Class', 'Precision', 'Recall', 'F1', 'Support'), rows)}\n\n{summary}"


def confusion_table(scores: Scores) -> str:
    rows = zip(scores["classes"], scores["confusion"], strict=True)
    return table(("Gold \\ predicted", *scores["classes"]), ((name, *row) for name, row in rows))


def span_summary(scores: Scores) -> str:
    return (
        f"Span F1 {with_interval(scores, 'span_f1')}, precision {scores['span_precision']:.3f}, "
        f"recall {scores['span_recall']:.3f}."
    )


def systems_table(systems: Mapping[str, Scores], **more: str) -> str:
    """Several results, with a row each. `more` names other scores to show."""
    classes = dict.fromkeys(name for scores in systems.values() for name in scores["classes"])
    per_class = [f"{measure} {name}" for name in classes for measure in ("P", "R", "F1")]
    rows = (
        (
            name,
            *(scores["classes"].get(c, {}).get(measure) for c in classes for measure in _MEASURES),
            scores["accuracy"],
            with_interval(scores),
            *(scores[key] for key in more),
        )
        for name, scores in systems.items()
    )
    return table(("System", *per_class, "Accuracy", "Macro-F1 (95%)", *more.values()), rows)


def evaluation_report(scores: Scores) -> str:
    blocks = [f"# {scores['system']} on {', '.join(scores['corpora'])}", *_caveats(scores)]
    if "macro_f1" in scores:
        three_way = scores["three_way"]
        counts = three_way["counts"]
        blocks += [
            f"## Verdicts on {scores['articles']} articles, fake from p_fake 0.5",
            class_table(scores),
            f"AUC {_cell(scores['auc'])}, calibration error {scores['calibration_error']:.3f}.",
            "## Verdicts as shown to a reader",
            table(("Gold", *counts["true"]), ((n, *row.values()) for n, row in counts.items())),
            f"It decides {three_way['decided']:.1%}, with accuracy "
            f"{_cell(three_way['accuracy_where_decided'])}, and calls "
            f"{three_way['true_called_likely_fake']:.1%} of the true articles likely_fake.",
        ]
    if "parts" in scores:
        blocks += ["## Parts, by token", class_table(scores["parts"])]
    if "span_f1" in scores:
        blocks += ["## Spans, by the FLARES metric", span_summary(scores)]
    for target in ("wording", "veracity"):
        if target in scores:
            blocks += [f"## {target.capitalize()} of the gold spans", class_table(scores[target])]
    return "\n\n".join(blocks)


def comparison_report(scores: Scores) -> str:
    systems = scores["systems"]
    notes = defaultdict(list)
    for name, found in systems.items():
        for note in _caveats(found):
            notes[note].append(name)
    return "\n\n".join(
        [
            systems_table(systems, auc="AUC", calibration_error="Calibration error", p_value="p"),
            f"p is the paired test of macro-F1 against {scores['against']}.",
            *(f"{note} ({', '.join(names)})" for note, names in notes.items()),
        ]
    )


def _caveats(scores: Scores) -> Iterator[str]:
    if encoder := scores["settings"].get("encoder"):
        yield f"The encoder is {encoder}."
    if shared := scores["shared_with_training"]:
        yield f"Test texts also in the training data, which raise the scores: {shared}."
    if skipped := scores.get("not_assessed"):
        yield f"Not assessed, and so counted as not called fake: {skipped}."


def _cell(value: object) -> str:
    if value is None:
        return "-"
    if isinstance(value, float):
        return "<0.001" if 0 < value < 0.0005 else f"{value:.3f}"
    return str(value).replace("|", "\\|")

"""Reports as text, JSON, tables, HTML or FNDeepML. A format's module loads on first use."""

from collections.abc import Iterable
from importlib import import_module
from io import BytesIO
from typing import BinaryIO

from contrasta.document import Failure, Report
from contrasta.errors import ContrastaError
from contrasta.messages import LANGUAGES, Language

FORMATS = ("text", "json", "jsonl", "csv", "xlsx", "parquet", "html", "fndeepml")
BINARY_FORMATS = ("xlsx", "parquet")


def write(
    results: Iterable[Report | Failure],
    stream: BinaryIO,
    format: str = "text",
    language: Language = "es",
) -> None:
    """Write any number of results to a binary stream, in order and in flat memory."""
    if format not in FORMATS:
        raise ContrastaError(f"{format!r} is not a format: use one of {', '.join(FORMATS)}")
    if language not in LANGUAGES:
        raise ContrastaError(f"{language!r} is not a language: use {' or '.join(LANGUAGES)}")
    import_module(f"contrasta.writers.{format}").write(results, stream, language)


def render(report: Report | Failure, format: str = "text", language: Language = "es") -> str:
    """One report as text, json, jsonl, csv, html or fndeepml, in Spanish or English."""
    if format in BINARY_FORMATS:
        raise ContrastaError(f"{format} is not text: use contrasta.writers.write with a file")
    stream = BytesIO()
    write([report], stream, format, language)
    return stream.getvalue().decode("utf-8-sig")

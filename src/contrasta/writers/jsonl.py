"""JSON Lines: one result a line, written as it arrives."""

from collections.abc import Iterable
from typing import BinaryIO

from contrasta.document import Failure, Report
from contrasta.messages import Language
from contrasta.writers.json import encode, to_dict


def write(results: Iterable[Report | Failure], stream: BinaryIO, language: Language) -> None:
    for result in results:
        stream.write(encode(to_dict(result, language)) + b"\n")

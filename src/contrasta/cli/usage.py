"""A parser whose complaints are in the terminal's language. argparse words them in English."""

import argparse
import re
from typing import NoReturn

from contrasta.cli.terminal import worded
from contrasta.messages import Words

_COMPLAINTS = {
    "usage_argument": r"argument (?P<name>\S+): (?P<cause>.*)",
    "usage_required": r"the following arguments are required: (?P<names>.*)",
    "usage_unknown": r"unrecognized arguments: (?P<names>.*)",
    "usage_ambiguous": r"ambiguous option: (?P<name>.*) could match (?P<names>.*)",
    "usage_choice": r"invalid choice: (?P<given>.*) \(choose from (?P<names>.*)\)",
    "usage_value": r"invalid \w+ value: (?P<given>.*)",
    "usage_no_value": r"expected one argument",
    "usage_extra_value": r"ignored explicit argument (?P<given>.*)",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        usage = self.format_usage().removeprefix("usage: ")
        self.exit(
            2, worded(Words("usage_error", usage=usage, name=self.prog, cause=_words(message)))
        )


def _words(complaint: str) -> str:
    for code, pattern in _COMPLAINTS.items():
        if found := re.fullmatch(pattern, complaint, re.DOTALL):
            values = found.groupdict()
            return Words(code, **{k: _words(v) if k == "cause" else v for k, v in values.items()})
    return complaint

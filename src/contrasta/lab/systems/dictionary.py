"""Dictionaries in the format of LIWC: categories between two % lines, then an entry a line."""

import json
import re
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from contrasta.errors import InputError
from contrasta.lab.corpora import read_text
from contrasta.lab.systems.terms import words_of

_FILE = "dictionary.json"
_LONGEST_PHRASE = 3


@dataclass(frozen=True)
class Dictionary:
    categories: dict[str, str]
    """Each category's name by its number."""
    entries: dict[str, list[str]]
    """The category numbers of each word, phrase, or stem that ends in *."""

    @classmethod
    def read(cls, path: Path) -> Self:
        categories: dict[str, str] = {}
        entries: dict[str, list[str]] = {}
        section = 0
        for number, line in enumerate(read_text(path).splitlines(), 1):
            cells = line.split()
            if cells == ["%"]:
                section += 1
            elif cells and section == 1 and cells[0].isdecimal():
                categories[cells[0].lstrip("0")] = " ".join(cells[1:])
            elif cells and section == 2:
                entry, *rest = re.split(r"\t|\s(?=\d+\b)", line.strip())
                # LIWC's conditional entries, such as "<of>131/125", are left out.
                found = [cell.strip().lstrip("0") for cell in rest if cell.strip().isdecimal()]
                if missing := set(found) - categories.keys():
                    raise InputError(f"{path}, line {number}: there is no category {min(missing)}")
                key = " ".join(words_of(entry)) + "*" * entry.rstrip().endswith("*")
                entries.setdefault(key, []).extend(found)
            elif cells:
                raise InputError(f"{path}, line {number}: expected % or a numbered category")
        if not any(entries.values()):
            raise InputError(f"{path} has no entries after its second % line")
        return cls(categories, entries)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / _FILE).read_bytes()))

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(asdict(self)))

    def percentages(self, text: str) -> list[float]:
        """How many words in a hundred fall in each category."""
        words = words_of(text)
        found: Counter[str] = Counter()
        for start in range(len(words)):
            found.update(set(self._look_up(words[start : start + _LONGEST_PHRASE])))
        return [100 * found[category] / max(len(words), 1) for category in self.categories]

    def _look_up(self, words: list[str]) -> list[str]:
        """The longest phrase that opens `words`; failing that, the first one's longest stem."""
        phrases = [" ".join(words[:size]) for size in range(len(words), 0, -1)]
        stems = [f"{words[0][:size]}*" for size in range(min(len(words[0]), 40), 0, -1)]
        return next((self.entries[key] for key in (*phrases, *stems) if key in self.entries), [])

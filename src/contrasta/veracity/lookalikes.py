"""Links whose address imitates that of a bank, a courier or a public body."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from contrasta.document import Passage
from contrasta.text.disguises import unmask
from contrasta.text.folding import fold

_ADDRESS = re.compile(
    r"""(?<![\w@./-]) (?P<scheme>h[tx]{2}ps?://(?:[^\s/@]{1,80}@)?)?
        (?P<host>(?:[\w-]{1,63}\.){1,8}[^\W\d_]{2,24}) (?![\w@]) (?P<path>[/?:]\S*[\w/])?""",
    re.VERBOSE | re.IGNORECASE,
)
_MAY_HOLD_ONE = re.compile(r"\.[^\W\d_]{2}")
_FOR_LETTERS = str.maketrans("01345l", "oieasi")
_STATE = frozenset(("gob", "gov", "gub"))
_ACRONYM = 3
_LONGEST_PREFIX = 5
_LONG_NAME = 7
"""From this length a name is recognised inside a longer word, or with one letter changed."""


class Link(NamedTuple):
    passage: Passage
    host: str
    domain: str
    """The part that somebody registered: `example.com.mx` of `bank.example.com.mx`."""


def links_in(text: str) -> Iterator[Link]:
    """Two words with a full stop between are a link only if they end in a real suffix."""
    for match in _ADDRESS.finditer(text) if _MAY_HOLD_ONE.search(text) else ():
        host = match["host"]
        runs_on = not (match["scheme"] or match["path"]) and host.rpartition(".")[2].istitle()
        if not runs_on and (domain := _suffixes().privatesuffix(host.lower())):
            yield Link(Passage(*match.span()), host.lower(), domain)


@lru_cache(maxsize=4096)
def imitated(host: str, domain: str) -> str:
    """The name that an address borrows without belonging to its owner, or "" if there is none."""
    label, _, suffix = domain.partition(".")
    known = _known()
    if domain in known["own"] or is_of_a_state(domain):
        return ""
    if label in known["names"] and suffix in known["suffixes"]:
        return ""
    words = re.split(r"[._-]", _as_seen(host.removesuffix(f".{suffix}")))
    for name, owner in known["names"].items():
        if _borrows(words, name.translate(_FOR_LETTERS)):
            return str(owner)
    return next((f".{word}" for word in words if word in _STATE), "")


def is_of_a_state(domain: str) -> bool:
    """Whether it lies under a suffix such as `gob.es`, where only public bodies can register."""
    return not _STATE.isdisjoint(domain.split(".")[1:])


def _as_seen(host: str) -> str:
    """Letters that pass for one another become the same."""
    import idna

    try:
        host = idna.decode(host) if "xn--" in host else host
    except idna.IDNAError:
        return host
    return fold(host if host.isascii() else unmask(host)).translate(_FOR_LETTERS)


def _borrows(words: list[str], name: str) -> bool:
    from rapidfuzz.distance import OSA

    if len(name) <= _ACRONYM:
        return name in words
    if len(name) < _LONG_NAME:
        return any(w == name or (w.startswith(name) and len(w) > len(name) + 3) for w in words)
    onwards = ("".join(words[at:]) for at in range(len(words)))
    is_held = any(0 <= rest.find(name) <= _LONGEST_PREFIX for rest in onwards)
    return is_held or any(OSA.distance(word, name) == 1 for word in words)


@cache
def _known() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("lookalikes.toml").read_text(encoding="utf-8"))


@cache
def _suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(accept_unknown=False)

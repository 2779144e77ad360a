"""Writes the figures of docs/figures into the manual: `python -m benchmarks.figures`.

A page marks their place with `<!-- figures: NAME -->` and `<!-- end -->`. What lies between is
`NAME.md.jinja`, filled from `NAME.json`. A second view of the same figures is named `NAME.VIEW`.
"""

import argparse
import json
import math
import os
import platform
import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

ROOT = Path(__file__).parents[1]
FOLDER = "docs/figures"

Figures = Mapping[str, Any]

_OPENING = "<!-- figures:"
_PLACE = re.compile(rf"^({_OPENING} (\S+) -->\n)(?:(?!{_OPENING}).)*?^<!-- end -->$", re.M | re.S)
_MOST_NOISE = 0.03


def recorded(root: Path = ROOT) -> dict[str, Figures]:
    return {file.stem: json.loads(file.read_bytes()) for file in (root / FOLDER).glob("*.json")}


def rendered(view: str, figures: Mapping[str, Figures], root: Path = ROOT) -> str:
    """A template has its own figures by name, and all the others under `recorded`."""
    templates = Environment(
        loader=FileSystemLoader(root / FOLDER),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["as"] = format
    template = templates.get_template(f"{view}.md.jinja")
    own = figures.get(view.partition(".")[0])
    return template.render(own, recorded=figures).strip() if own else "Not measured yet."


def pages(root: Path = ROOT) -> list[Path]:
    return [*root.glob("*.md"), *root.glob("docs/*.md")]


def outdated(root: Path = ROOT) -> Iterator[tuple[Path, str]]:
    """Each page that differs from the recorded figures, with what it should say."""
    figures = recorded(root)
    for page in pages(root):
        text = page.read_text(encoding="utf-8")
        right, places = _PLACE.subn(
            lambda place: f"{place[1]}{rendered(place[2], figures, root)}\n<!-- end -->", text
        )
        if places != len(re.findall(f"^{_OPENING}", text, re.M)):
            raise ValueError(f"{page}: close each '{_OPENING} NAME -->' with '<!-- end -->'")
        if right != text:
            yield page, right


def write_pages(root: Path = ROOT) -> None:
    for page, text in outdated(root):
        page.write_text(text, encoding="utf-8", newline="\n")
        print(f"Wrote {page.relative_to(root)}")


def parser_for(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description.partition("\n")[0])
    parser.add_argument("--record", action="store_true", help="put the figures in the manual")
    return parser


def publish(name: str, figures: Figures, record: bool, root: Path = ROOT) -> None:
    """Print a benchmark's figures as the manual shows them, and perhaps put them there."""
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    text = json.dumps({"measured": f"Version {version}, on {_machine()}.", **figures})
    # Five digits are more than any table shows, and the pages follow from what is kept.
    figures = json.loads(text, parse_float=lambda digits: float(f"{float(digits):.5g}"))
    if record:
        text = json.dumps(figures, indent=2, ensure_ascii=False)
        (root / FOLDER / f"{name}.json").write_text(f"{text}\n", encoding="utf-8", newline="\n")
        write_pages(root)
    print(rendered(name, recorded(root) | {name: figures}, root))


def disagreements(kept: Figures, measured: Figures, count: int = 1) -> list[str]:
    """The scores on `count` texts that differ by more than another processor's rounding could.

    That is one text and a standard error, and never more than 0.03. Inner scores are compared too,
    by their own `count` if they have one.
    """
    count = measured.get("count", count)
    found = []
    for name in sorted({*kept, *measured} - {"measured"}):
        old, new = kept.get(name), measured.get(name)
        if isinstance(old, Mapping) and isinstance(new, Mapping):
            found += [f"{name}: {fault}" for fault in disagreements(old, new, count)]
        elif not (old == new or (name != "count" and _is_noise(old, new, count))):
            found.append(f"{name} is {new}, and {FOLDER} has {old}")
    return found


def _is_noise(kept: Any, measured: Any, count: int) -> bool:
    if kept is None or measured is None:
        return False
    if isinstance(kept, list):
        return all(_is_noise(*ends, count) for ends in zip(kept, measured, strict=True))
    noise = 1 / count + math.sqrt(kept * (1 - kept) / count)
    return bool(abs(kept - measured) <= min(noise, _MOST_NOISE))


def _machine() -> str:
    described = Path("/proc/cpuinfo")
    processor = described.read_text() if described.exists() else ""
    name = re.search(r"model name\s*: (.+)|$", processor)[1] or platform.machine()
    vnni = " with AVX-512 VNNI" * ("avx512_vnni" in processor)
    return f"{os.cpu_count()} cores ({name}{vnni})"


if __name__ == "__main__":
    write_pages()

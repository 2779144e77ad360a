"""The catalogues agree with each other and with the code."""

import ast
import re
import tomllib
from collections import Counter
from pathlib import Path
from string import Formatter

import pytest

from contrasta.messages import LANGUAGES, catalogue

PACKAGE = Path(__file__).parents[1] / "src/contrasta"
VARIANT = re.compile(r"_(?:one|cli)$")
# These take a code, and its values as keywords.
WORDING = {"Words", "Skip", "Refusal", "translate", "tell", "error", "skip"}


@pytest.fixture(scope="module")
def sources():
    files = [file for kind in ("py", "html", "js") for file in PACKAGE.rglob(f"*.{kind}")]
    return {file: file.read_text(encoding="utf-8") for file in files}


def placeholders(template):
    return {part[1] for part in Formatter().parse(template)} - {None}


def codes_in(name):
    return list(tomllib.loads((PACKAGE / "locales" / name).read_text(encoding="utf-8")))


def uses(sources):
    """Each code that is written out where it is worded, with its values' names if they are too."""
    for file, text in sources.items():
        if file.suffix == ".html":
            yield from ((code, None) for code in re.findall(r'\bt\("(\w+)"[,)]', text))
        if file.suffix != ".py" or "lab" in file.relative_to(PACKAGE).parts:
            continue
        for call in ast.walk(ast.parse(text)):
            match call:
                case ast.Call(args=[ast.Constant(value=str(code)), *_]):
                    owner, _, name = ast.unparse(call.func).rpartition(".")
                    names = {keyword.arg for keyword in call.keywords}
                    if name == "Message":
                        yield code, None
                    elif name in WORDING and not re.search("log|parser", owner):
                        yield code, None if None in names else names


def test_every_code_is_worded_once_in_each_language_with_the_same_values():
    counts = Counter(code for file in PACKAGE.glob("locales/*") for code in codes_in(file.name))
    assert [code for code, count in counts.items() if count > 1] == []
    for code, templates in catalogue().items():
        assert set(templates) == set(LANGUAGES), code
        assert placeholders(templates["es"]) == placeholders(templates["en"]), code


def test_no_code_is_missing_or_lacks_a_value(sources):
    found = list(uses(sources))
    assert len(found) > 300
    assert {code for code, _ in found} - catalogue().keys() == set()
    for code, given in found:
        variants = filter(None, (catalogue().get(code + end) for end in ("", "_one", "_cli")))
        needed = {name for templates in variants for name in placeholders(templates["en"])}
        assert given is None or needed <= given, code


def test_no_code_is_unused(sources):
    text = "\n".join(sources.values())
    named = set(re.findall(r"\w+", text))
    # A code may be put together, as in f"verdict_{label}" or "verdict_" ~ label.
    stems = tuple(set(re.findall(r"""["'`]([a-z]\w*_)(?:\$?\{|["'])""", text)))
    unused = [
        code
        for code in catalogue()
        if not ({code, VARIANT.sub("", code)} & named or code.startswith(stems))
    ]
    assert unused == []


@pytest.mark.parametrize("name", ["causes.toml", "errors.toml", "evidence.toml", "readers.toml"])
def test_only_a_remedy_for_the_command_line_names_a_command_or_an_option(name):
    for code in codes_in(name):
        for template in catalogue()[code].values():
            assert code.endswith("_cli") or not re.search(r"--\w|contrasta \w|pip ", template), code

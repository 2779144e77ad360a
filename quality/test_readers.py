"""Saved newspaper pages against the text that the Fundus project recorded for each."""

import json

import pytest

from contrasta import Checker, read


@pytest.fixture(scope="module")
def pages(data):
    files = sorted((data / "pages").glob("*.html"))
    assert len(files) >= 3
    return [(next(read(f)), json.loads(f.with_suffix(".json").read_bytes())) for f in files]


def lines_of(expected, *kinds):
    sections = expected["body"]["sections"]
    return [line.strip() for section in sections for kind in kinds for line in section[kind]]


def test_headline_and_standfirst_become_parts(pages, tmp_path):
    checker = Checker(db=tmp_path / "none.db")
    for article, expected in pages:
        report = checker.check(article)
        parts = {part.label: part.of(report.text) for part in report.parts}
        assert parts["HEADLINE"] == expected["title"].strip()
        assert [parts["SUBTITLE"]] == expected["body"]["summary"]
        assert article.date == expected["publishing_date"][:10]


def test_at_least_95_percent_of_the_paragraphs_are_kept(pages):
    kept = [
        p in article.text for article, expected in pages for p in lines_of(expected, "paragraphs")
    ]
    assert sum(kept) / len(kept) >= 0.95


def test_nothing_else_is_kept(pages):
    for article, expected in pages:
        assert set(article.text.split("\n")) <= set(lines_of(expected, "headline", "paragraphs"))

"""The manual's figures are those that were recorded."""

import re

import numpy as np
import pytest

from benchmarks import figures
from benchmarks.rival.kept import kept
from benchmarks.speed.inputs import typical
from contrasta.lab.shipped.card import model_card
from contrasta.lab.shipped.sources import CORPORA
from contrasta.model.folder import SHIPPED

PAGE = "Before.\n\n<!-- figures: trial -->\n{}\n<!-- end -->\n\nAfter.\n"


@pytest.fixture
def root(tmp_path):
    (folder := tmp_path / figures.FOLDER).mkdir(parents=True)
    (folder / "trial.md.jinja").write_text('{{ rate | as(".1f") }} a second\n')
    (folder / "trial.json").write_text('{"rate": 2.46}')
    (tmp_path / "README.md").write_text(PAGE.format("2.5 a second"))
    return tmp_path


def test_every_page_says_what_was_recorded():
    assert not [page.name for page, _ in figures.outdated()], "run: python -m benchmarks.figures"


def test_every_template_and_recording_has_a_place():
    text = "".join(page.read_text(encoding="utf-8") for page in figures.pages())
    places = set(re.findall(r"<!-- figures: (\S+) -->", text))
    templates = (figures.ROOT / figures.FOLDER).glob("*.md.jinja")
    assert places == {file.name.removesuffix(".md.jinja") for file in templates}
    assert {"matcher", "model", "narratives"} <= figures.recorded().keys() <= places


def test_no_page_has_a_score_of_its_own():
    """A threshold has two decimals at most, so a number with three was measured."""
    for page in (*figures.pages(), SHIPPED / "README.md"):
        prose = re.sub(r"(?s)<!-- figures: \S+ -->.*?<!-- end -->", "", page.read_text("utf-8"))
        assert not re.findall(r"(?<![\d.])0\.\d{3}\b", prose), page.name


def test_the_model_card_is_the_one_that_a_build_writes():
    assert (SHIPPED / "README.md").read_text(encoding="utf-8") == model_card(CORPORA)


def test_every_link_leads_to_a_file_and_to_a_heading_in_it():
    def anchors(page):
        headings = re.findall(r"(?m)^#+ (.+)", page.read_text(encoding="utf-8"))
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    for page in figures.pages():
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name}: {name}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {name}#{anchor}"


def test_a_figure_edited_in_a_page_is_found_and_put_right(root):
    assert not list(figures.outdated(root))
    (root / "README.md").write_text(PAGE.format("9.9 a second"))
    assert list(figures.outdated(root))
    figures.write_pages(root)
    assert (root / "README.md").read_text() == PAGE.format("2.5 a second")


def test_a_place_that_is_not_closed_swallows_no_text(root):
    text = "<!-- figures: trial -->\nProse.\n" + PAGE.format("")
    (root / "README.md").write_text(text)
    with pytest.raises(ValueError, match="close each"):
        figures.write_pages(root)
    assert (root / "README.md").read_text() == text


@pytest.mark.parametrize(("record", "rate"), [(False, 2.5), (True, 7.0)])
def test_a_benchmark_changes_the_manual_only_when_asked(root, capsys, record, rate):
    figures.publish("trial", {"rate": 7.0}, record, root)
    assert "7.0 a second" in capsys.readouterr().out
    assert (root / "README.md").read_text() == PAGE.format(f"{rate} a second")
    assert not list(figures.outdated(root))


@pytest.mark.parametrize(
    ("recorded", "measured", "agree"),
    [
        ({"count": 95, "found": 63 / 95}, {"count": 95, "found": 61 / 95}, True),
        ({"count": 95, "found": 63 / 95}, {"count": 95, "found": 60 / 95}, False),
        ({"count": 95, "found": 63 / 95}, {"count": 95, "found": 66 / 95}, False),
        ({"count": 400, "wrong": 0.015}, {"count": 400, "wrong": 0.03}, False),
        ({"count": 400, "wrong": 0.0}, {"count": 400, "wrong": 0.0025}, True),
        ({"count": 95}, {"count": 96}, False),
        ({"count": 95}, {"count": 95, "new": 0.5}, False),
        ({"measured": "Here.", "a": {"count": 9}}, {"a": {"count": 9}}, True),
        ({"count": 400, "a": {"f1": 0.9}}, {"count": 400, "a": {"f1": 0.88}}, False),
        ({"count": 400, "ends": [0.5, 0.6]}, {"count": 400, "ends": [0.51, 0.6]}, True),
        ({"count": 400, "ends": [0.5, 0.6]}, {"count": 400, "ends": [0.5, 0.7]}, False),
    ],
)
def test_only_noise_is_allowed_between_recorded_and_measured(recorded, measured, agree):
    assert (not figures.disagreements(recorded, measured)) == agree


def test_a_slow_rivals_sample_has_the_lengths_of_the_whole():
    assert list(map(len, typical(["x" * n for n in range(100)], 5))) == [10, 30, 50, 70, 90]


def test_a_rivals_run_goes_on_from_where_it_stopped(tmp_path):
    texts, done = [str(n) for n in range(100)], []

    def work(batch):
        if len(done) == 64:
            done.append("stopped")
            raise KeyboardInterrupt
        done.extend(batch)
        return np.array([[int(text)] for text in batch])

    with pytest.raises(KeyboardInterrupt):
        kept(work, texts, tmp_path / "kept.db")
    assert kept(work, texts, tmp_path / "kept.db")[:, 0].tolist() == list(range(100))
    assert len(done) == 101


def test_the_notice_names_the_source_of_every_corpus_in_the_model_card():
    notice = (figures.ROOT / "NOTICE").read_text(encoding="utf-8")
    named = " ".join(f"{corpus.credit} {corpus.origin}" for corpus in CORPORA)
    repositories = re.findall(r"(?<=[ (])[\w-]+/[\w-]+", named)
    assert repositories
    assert not [name for name in repositories if name not in notice]

"""The paper's own markup, and floors for the systems that train in seconds."""

import re

import pytest

from benchmarks.figures import disagreements, recorded
from contrasta.lab.corpora import read_corpora
from contrasta.lab.evaluation import evaluate
from contrasta.lab.systems import train_system
from contrasta.lab.systems.pipeline.counts import span_counts
from contrasta.readers.fndeepml import parse_fndeepml
from contrasta.writers.fndeepml import to_fndeepml


def test_figure_5_gives_the_counts_that_the_paper_lists(data):
    texts = (file.read_text("utf-8") for file in (data.parent / "papers").glob("*.txt"))
    paper = next(text for text in texts if "Figure 5: Graphical" in text)
    markup = re.search(r"<HEADLINE id=1.*?</LEAD>", paper, re.DOTALL).group()
    listed = {name: int(n) for name, n in re.findall(r"\d +([A-Z]+_[A-Z]+_[A-Z]+): (\d)", paper)}
    assert len(listed) == 18

    [annotation] = parse_fndeepml(markup, "figure 5")
    counts = span_counts(annotation.document())
    assert {name: counts[name] for name in listed} == listed
    assert parse_fndeepml(to_fndeepml([annotation]), "written") == [annotation]


@pytest.mark.parametrize(
    ("system", "floor"), [("naive-bayes", 0.79), ("tfidf", 0.70), ("readability", 0.62)]
)
def test_macro_f1_on_fakedes_development(system, floor, data, tmp_path):
    train_system(system, read_corpora([data / "fakedes/train.xlsx"]), tmp_path)
    scores = evaluate(read_corpora([data / "fakedes/development.xlsx"]), tmp_path)
    assert scores["articles"] == 295
    assert scores["macro_f1"] >= floor
    kept, measured = (
        {"count": 295, "macro_f1": own["macro_f1"]}
        for own in (recorded()["systems"]["development"][system], scores)
    )
    assert not disagreements(kept, measured)


@pytest.mark.parametrize(
    ("file", "size"), [("run-as.jsonl", 75), ("short-texts.jsonl", 1184), ("zules.jsonl", 352)]
)
def test_every_row_of_the_other_corpora_is_read(file, size, data):
    examples = read_corpora([data / "articles" / file])
    assert len(examples) == size
    assert {example.fake for example in examples} == {True, False}

from dataclasses import replace

import pytest

from contrasta import Checker
from contrasta.document import FactCheck, Match, Relation, Ruling, Wording
from contrasta.errors import InputError
from contrasta.lab.corpora import Example
from contrasta.lab.evaluation import evaluate, predict
from contrasta.lab.scoring import score_parts
from contrasta.lab.systems import train_system
from contrasta.lab.systems.pipeline import Settings, training
from contrasta.lab.systems.pipeline.counts import span_counts
from contrasta.lab.systems.pipeline.crf import windowed
from contrasta.lab.systems.pipeline.labeller import Labeller, as_asserted
from contrasta.lab.systems.pipeline.network import SpanNetwork
from contrasta.lab.systems.pipeline.training import Training
from contrasta.loading import load_model
from contrasta.readers.fndeepml import parse_fndeepml

QUICK = {"spacy": "blank:es", "iterations": 15, "labeller": "tfidf"}


def document(markup):
    return parse_fndeepml(markup, "test")[0].document()


def test_check_reports_the_parts_spans_and_veracity_of_the_pipeline(train_set, test_set, tmp_path):
    train_system("pipeline", train_set, tmp_path, QUICK)
    gold = test_set[1].document
    report = Checker(tmp_path).check(gold.article)
    assert (report.parts, report.spans) == (gold.parts, gold.spans)
    assert report.verdict.p_fake > 0.5

    scores = evaluate(test_set, tmp_path)
    assert (scores["parts"]["accuracy"], scores["span_f1"], scores["veracity_macro_f1"]) == (
        1,
        1,
        1,
    )


def test_the_pipeline_predicts_the_same_after_saving(train_set, test_set, tmp_path):
    values = {**QUICK, "labeller": "text", "epochs": 2, "classifier": "svm"}
    train_system("pipeline", train_set, tmp_path, values)
    unsaved = Training(train_set, Settings(**values)).model()
    assert predict(load_model(tmp_path), test_set) == predict(unsaved, test_set)


@pytest.mark.parametrize("optimiser", ["lbfgs", "l2sgd", "ap", "pa", "arow"])
def test_each_optimiser_learns_the_parts(optimiser, train_set, test_set):
    settings = Settings(**QUICK, parts_optimiser=optimiser)
    found = Training(train_set, settings).segmenter([example.bare for example in test_set])
    assert score_parts(test_set, found)["macro_f1"] > 0.9


def test_a_window_adds_the_neighbours_features():
    assert windowed([["a"], ["b"], ["c"]], 0)[1] == ["bias", "index=6", "b"]
    assert windowed([["a"], ["b"], ["c"]], 3)[0] == ["bias", "index=0", "a", "1:b", "2:c"]


def test_the_network_has_about_the_papers_size():
    def size(labeller):
        network = SpanNetwork(Settings(labeller=labeller), 3)
        return sum(weights.numel() for weights in network.parameters())

    assert size("text") == pytest.approx(80_377, rel=0.01)
    assert size("combined") - size("text") == pytest.approx(130, abs=5)


def test_counts_by_part_and_without():
    marked = document(
        "<HEADLINE><WHO type='F'>Un sabio</WHO> habla</HEADLINE>"
        "<LEAD><WHO type='F'>Él</WHO> y <WHO type='U'>otros</WHO></LEAD>"
    )
    counts = span_counts(marked)
    assert len(counts) == 90
    assert {name for name, count in counts.items() if count} == {
        "HEADLINE_WHO_FALSE",
        "LEAD_WHO_FALSE",
        "LEAD_WHO_UNKNOWN",
    }
    merged = span_counts(marked, by_part=False)
    assert (len(merged), merged["WHO_FALSE"]) == (18, 2)


@pytest.mark.parametrize(("stance", "learned"), [("D", "true"), ("A", "false"), ("U", "false")])
def test_a_refuted_quote_turns_its_labels_round(stance, learned):
    marked = document(
        f"<BODY><QUOTE author_stance='{stance}'><WHAT type='F'>cura</WHAT> <WHO>él</WHO></QUOTE> "
        "<WHAT type='F'>sana</WHAT></BODY>"
    )
    assert [span.veracity for span in as_asserted(marked).spans] == [learned, "unknown", "false"]


def test_the_fact_check_network_learns_from_matches_alone():
    def checked(letter, ruling):
        marked = document(f"<BODY><WHAT type='{letter}'>lo mismo</WHAT></BODY>")
        match = Match(0, 8, Relation.REPEATS, 0.9, FactCheck("", "", veracity=ruling))
        return replace(marked, matches=(match,))

    documents = [checked("T", Ruling.TRUE), checked("F", Ruling.FALSE)]
    labeller = Labeller.fit(documents * 200, Settings(labeller="fact-checks"))
    blank = [Example(d).unlabelled for d in documents]
    assert [d.spans[0].veracity for d in labeller(blank)] == ["true", "false"]


def test_phase_3_reads_the_given_store(train_set, run, tmp_path):
    claim = train_set[1].document.article.headline
    (tmp_path / "facts.csv").write_text(f"claim,url,rating\n{claim},https://v.example/1,Falso\n")
    run("facts", "import", tmp_path / "facts.csv", "--db", tmp_path / "facts.db")
    settings = Settings(spacy="blank:es", db=str(tmp_path / "facts.db"))
    assert settings.labeller == "combined"
    matches = Training(train_set, settings).enriched(train_set[1].document).matches
    assert matches[0].fact_check.url == "https://v.example/1"


def test_a_corpus_of_wording_never_makes_a_span_false(train_set):
    def worded(example):
        blank, wording = example.unlabelled, Wording.UNRELIABLE if example.fake else Wording.PARTIAL
        return replace(blank, spans=tuple(replace(s, wording=wording) for s in blank.spans))

    labeller = Labeller.fit([worded(e) for e in train_set], Settings(**QUICK))
    spans = labeller([train_set[1].unlabelled])[0].spans
    assert (spans[1].wording, spans[1].veracity) == ("unreliable", "unknown")


def test_phase_5_trains_on_labels_from_a_phase_4_that_did_not_see_them(train_set, monkeypatch):
    labelled = []

    class Spy:
        def __init__(self, documents, settings):
            self.seen = {d.text for d in documents}

        fit = classmethod(lambda cls, *arguments: cls(*arguments))

        def __call__(self, documents):
            labelled.extend(d.text in self.seen for d in documents)
            return documents

    monkeypatch.setattr(training, "Labeller", Spy)
    settings = Settings(**QUICK)
    Training(train_set, settings).judge(settings)
    assert labelled == [False] * len(train_set)


def test_a_table_without_annotation_borrows_the_shipped_models(train_set, tmp_path, caplog):
    plain = [Example(example.bare, example.fake) for example in train_set]
    train_system("pipeline", plain, tmp_path / "es", QUICK)
    assert "as the shipped model labels them" in caplog.text
    assert Checker(tmp_path / "es").check(plain[0].document.article).spans

    with pytest.raises(InputError, match="add articles marked up in FNDeepML"):
        train_system("pipeline", plain, tmp_path / "pt", {**QUICK, "language": "pt"})

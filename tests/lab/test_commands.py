import json

import pytest

from contrasta.errors import ContrastaError
from contrasta.lab import comparison
from contrasta.lab.corpora import Example
from contrasta.lab.folds import article_folds
from contrasta.veracity.scale import verdict_of

QUICK = ["--spacy", "blank:es", "--set", "iterations=8", "--set", "epochs=1"]
PNG = b"\x89PNG"


def test_train_then_evaluate(corpus, run, tmp_path):
    run("train", "naive-bayes", corpus / "train.xml", "-o", tmp_path / "nb")
    scores = run("evaluate", corpus / "test.xml", "--model", tmp_path / "nb", "--format", "json")
    assert (scores["macro_f1"], scores["auc"], scores["articles"]) == (1, 1, 8)

    text = run("evaluate", corpus / "train.xml", "--model", tmp_path / "nb", "--plots", tmp_path)
    assert "Macro-F1 1.000" in text
    assert "also in the training data, which raise the scores: 24" in text
    assert (tmp_path / "calibration.png").read_bytes().startswith(PNG)


def test_the_shipped_model_is_scored_on_flares(run, tmp_path):
    text = "La ministra Elena Prado inauguró el puente en Valdeluna."
    tags = [
        {"Tag_Start": a, "Tag_End": b, "5W1H_Label": question, "Reliability_Label": wording}
        for a, b, question, wording in [(0, 23, "WHO", "confiable"), (43, 55, "WHERE", "confiable")]
    ]
    tags.append({**tags[0], "Tag_Start": 33, "Tag_End": 42, "Reliability_Label": "no confiable"})
    (tmp_path / "flares.json").write_text(json.dumps({"Text": text, "Tags": tags}))
    scores = run("evaluate", tmp_path / "flares.json", "--format", "json")
    assert 0.3 <= scores["span_f1"] < 1
    assert scores["wording"]["classes"]["reliable"]["support"] == 2
    assert scores["shared_with_training"] == 0


def test_source_folds_keep_an_outlet_on_one_side(train_set):
    folds = article_folds(train_set, "sources", 3)
    for fold in folds:
        assert not {e.source for e in fold.train} & {e.source for e in fold.test}
    assert sorted(e.text for fold in folds for e in fold.test) == sorted(e.text for e in train_set)


def test_an_annotated_copy_of_a_test_article_does_not_train(train_set):
    copies = [Example(example.document) for example in train_set]
    [fold] = article_folds([*train_set, *copies], "splits", 1)
    assert len(fold.test) == 5
    assert len(fold.train) > 19
    assert not {e.text for e in fold.train} & {e.text for e in fold.test}


def test_compare_tests_each_system_against_the_best_and_resumes(corpus, run, tmp_path, monkeypatch):
    command = ("compare", corpus, "--protocol", "sources", "--folds", 2, "-o", tmp_path)
    first = run(*command, "--systems", "random", "naive-bayes:ngrams=1", "--format", "json")
    assert first["against"] == "naive-bayes:ngrams=1"
    assert first["systems"]["random"]["p_value"] < 0.05
    assert first["systems"]["naive-bayes:ngrams=1"]["settings"]["ngrams"] == 1
    assert (tmp_path / "confusion.png").read_bytes().startswith(PNG)

    trained, train_system = [], comparison.train_system
    monkeypatch.setattr(
        comparison, "train_system", lambda *a: trained.append(a[0]) or train_system(*a)
    )
    text = run(*command, "--systems", "random", "tfidf")
    assert trained == ["tfidf", "tfidf"]
    assert text == (tmp_path / "results.md").read_text("utf-8")
    assert all(f"| {name} " in text for name in ("random", "naive-bayes:ngrams=1", "tfidf"))


def test_compare_does_not_mix_the_predictions_of_other_folds(corpus, run, refusal, tmp_path):
    command = ("compare", corpus / "train.xml", "--systems", "random", "-o", tmp_path)
    run(*command, "--test", corpus / "test.xml")
    assert "holds a comparison on other folds" in refusal(*command)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--systems", "bayes"], "there is no system 'bayes'"),
        (["--systems", "tfidf", "--set", "epochs=2"], "none of these systems has"),
        (["--systems", "tfidf", "--protocol", "sources", "--folds", "9"], "from 6 sources"),
        (["--systems", "tfidf", "--against", "lstm"], "not among the systems"),
    ],
)
def test_compare_names_what_is_wrong(options, message, corpus, refusal):
    assert message in refusal("compare", corpus, *options)


def test_tune_goes_on_where_it_stopped_and_its_result_trains(corpus, run, refusal, tmp_path):
    fixed = (*QUICK, "--set", "counts_from=gold")
    command = ("tune", corpus / "train.xml", "-o", tmp_path, "--folds", 1, *fixed)
    first = run(*command, "--budget", 0, "--format", "json")
    assert [trial["filters"] for trial in first["trials"]] == [103]

    second = run(*command, "--trials", 4, "--format", "json")
    assert second["trials"][:1] == first["trials"]
    assert len({str(trial) for trial in second["trials"]}) == 4
    assert second["macro_f1"] == max(trial["macro_f1"] for trial in second["trials"])
    assert (tmp_path / "importance.png").read_bytes().startswith(PNG)
    assert "with other settings" in refusal(*command, "--seed", 1)

    run("train", "pipeline", corpus, "--settings", tmp_path / "best.json", "-o", tmp_path / "best")
    manifest = json.loads((tmp_path / "best/manifest.json").read_text())
    assert manifest["settings"]["filters"] == second["best"]["filters"]


def test_an_interrupted_trial_is_tried_again(corpus, run, refusal, tmp_path, monkeypatch):
    tried = []

    def predict(entrant, fold):
        tried.append(entrant.values)
        if len(tried) == 2:
            raise ContrastaError("stopped")
        return [verdict_of(0.9)] * len(fold.test), 0

    monkeypatch.setattr(comparison.Entrant, "predict", predict)
    command = ("tune", corpus, "-o", tmp_path, "--folds", 1, "--trials", 2)
    refusal(*command)
    assert len(run(*command, "--format", "json")["trials"]) == 2
    assert tried[0] != tried[1] == tried[2]


def test_one_command_runs_tables_6_to_15(corpus, run, tmp_path):
    results = run(
        *("experiments", corpus / "train.xml", "--cross", corpus / "test.xml", "-o", tmp_path),
        *("--folds", 2, "--trials", 1, *QUICK, "--set", "labeller=tfidf", "--format", "json"),
    )
    by_number = {title.split(".")[0]: scores for title, scores in results.items()}
    assert {f"Table {number}" for number in range(6, 16)} <= by_number.keys()
    assert by_number["Table 6"]["CRF"]["accuracy"] > 0.95
    assert by_number["Table 9"]["tfidf"]["macro_f1"] > by_number["Table 9"]["majority"]["macro_f1"]
    assert by_number["Table 11"]["logistic, 90 counts"]["macro_f1"] == 1
    assert by_number["Table 15"]["test.xml"]["articles"] == 8
    assert "## Table 12." in (tmp_path / "results.md").read_text("utf-8")


def test_stats(corpus, run):
    tables = run("stats", corpus / "test.xml", "--format", "json")
    assert [row["articles"] for row in tables["articles"].values()] == [4, 4, 8]
    assert tables["questions"]["WHAT"] == {
        "true_percent": 50,
        "false_percent": 50,
        "unknown_percent": 0,
        "items": 24,
    }
    assert tables["in_fakes"]["HEADLINE"]["false_percent"] == 100
    assert "Table 4." in run("stats", corpus)


def test_kappa(run, refusal, tmp_path):
    first, second = tmp_path / "first.xml", tmp_path / "second.xml"
    first.write_text("<LEAD type=F><WHO type=T>a b</WHO></LEAD> <BODY>c d</BODY>")
    second.write_text("<LEAD type=F><WHO type=F> a </WHO> b</LEAD>\n<BODY>c d</BODY>")
    assert run("kappa", first, second, "--format", "json")["kappa"] == {
        "parts": 1,
        "questions": 0.5,  # they agree on three tokens in four, and by chance on two
        "span_veracity": 0,
        "article_veracity": None,
    }
    second.write_text("<BODY>otro texto</BODY>")
    assert "no article with the same text" in refusal("kappa", first, second)

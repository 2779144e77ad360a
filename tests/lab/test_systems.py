import subprocess
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import load_model
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from contrasta import Checker
from contrasta.errors import InputError
from contrasta.lab.evaluation import evaluate
from contrasta.lab.systems import bayes, hybrid, pretrained, train_system
from contrasta.lab.systems.classifier import Classifier
from contrasta.lab.systems.dictionary import Dictionary
from contrasta.lab.systems.neural import save_weights
from contrasta.lab.systems.readability import Measures, syllables
from contrasta.lab.systems.similarity import fit_direction
from contrasta.lab.systems.terms import Vocabulary, words_of
from contrasta.model.folder import read_manifest


@pytest.fixture
def settings(dictionary, tiny_bert):
    encoder = {"encoder": str(tiny_bert)}
    return {
        "stylometry": {"spacy": "blank:es", "dictionary": str(dictionary)},
        "word-categories": {"dictionary": str(dictionary)},
        "lstm": {"hidden": 16, "embedding": 16, "batch_size": 4, "max_tokens": 50},
        "bert": {**encoder, "rate": 0.01, "epochs": 12, "freeze_embeddings": False},
        "similarity": encoder,
        "hybrid": encoder,
        "pipeline": {"spacy": "blank:es", "iterations": 15, "epochs": 15, "counts_from": "gold"},
    }


@pytest.mark.parametrize(
    "system",
    [
        "tfidf",
        "naive-bayes",
        "readability",
        "stylometry",
        "word-categories",
        "lstm",
        "bert",
        "similarity",
        "hybrid",
        "pipeline",
    ],
)
def test_a_system_learns_and_is_the_same_when_trained_again(
    system, settings, train_set, test_set, tmp_path
):
    first, second = tmp_path / "first", tmp_path / "second"
    for folder in (first, second):
        train_system(system, train_set, folder, settings.get(system))

    assert evaluate(test_set, first)["macro_f1"] >= 0.85
    assert read_manifest(first).checksums == read_manifest(second).checksums
    articles = [example.document.article for example in test_set]
    together = [report.verdict for report in Checker(first).check_many(articles)]
    checker = Checker(second)
    assert together == [checker.check(article).verdict for article in articles]
    kinds = {file.suffix for file in first.iterdir()}
    assert kinds <= {".json", ".safetensors", ".npy", ".crfsuite", ".txt"}


def test_weights_that_share_a_buffer_as_on_a_gpu_are_saved(tmp_path):
    trained, opened = torch.nn.LSTM(2, 3), torch.nn.LSTM(2, 3)
    buffer = torch.nn.utils.parameters_to_vector(trained.parameters())
    torch.nn.utils.vector_to_parameters(buffer, trained.parameters())

    save_weights(trained, tmp_path / "weights.safetensors")
    load_model(opened, tmp_path / "weights.safetensors")

    assert torch.equal(torch.nn.utils.parameters_to_vector(opened.parameters()), buffer)


def test_the_seed_changes_a_network(settings, train_set, tmp_path):
    for seed in (1, 2):
        values = {**settings["lstm"], "epochs": 1, "seed": seed}
        train_system("lstm", train_set, tmp_path / str(seed), values)
    assert read_manifest(tmp_path / "1").checksums != read_manifest(tmp_path / "2").checksums


def test_the_random_baseline_guesses_in_proportion_and_accuses_no_one(train_set, tmp_path):
    few_fakes = [e for e in train_set if not e.fake] + [e for e in train_set if e.fake][:3]
    train_system("random", few_fakes, tmp_path)
    texts = (f"El pleno aprobó ayer la partida número {n} del presupuesto." for n in range(400))
    verdicts = [report.verdict for report in Checker(tmp_path).check_many(texts)]
    assert np.mean([verdict.p_fake >= 0.5 for verdict in verdicts]) == pytest.approx(0.2, abs=0.06)
    assert {verdict.label for verdict in verdicts} == {"uncertain"}


@pytest.mark.parametrize(
    ("kind", "reference", "same_probabilities"),
    [
        ("logistic", LogisticRegression(), True),
        ("tree", DecisionTreeClassifier(random_state=0), True),
        ("forest", RandomForestClassifier(random_state=0), True),
        ("bayes", MultinomialNB(), False),
        ("svm", SVC(), False),
        ("linear-svm", make_pipeline(StandardScaler(), LinearSVC(dual=False)), False),
    ],
)
def test_a_saved_classifier_decides_as_scikit_learn_does(
    kind, reference, same_probabilities, tmp_path
):
    rng = np.random.default_rng(0)
    labels = (rng.random(200) < 0.4).astype(int)
    features = rng.poisson(2 + np.outer(labels, [1, 0, 2, 0, 0])).astype(float)
    Classifier.fit(kind, features[:120], labels[:120]).save(tmp_path)
    p_fake = Classifier.load(tmp_path).p_fake(features[120:])

    reference.fit(features[:120], labels[:120])
    if same_probabilities:
        assert p_fake == pytest.approx(reference.predict_proba(features[120:])[:, 1])
    else:
        assert ((p_fake > 0.5) == reference.predict(features[120:])).all()


def test_tfidf_is_scikit_learns():
    texts = [["a", "b", "a"], ["b", "c"], ["a", "d", "d"]]
    vocabulary = Vocabulary.fit(texts)
    reference = TfidfVectorizer(analyzer=list, vocabulary=vocabulary.index).fit(texts)
    new = [["a", "z", "d", "d"]]
    assert vocabulary.tfidf(new).toarray() == pytest.approx(reference.transform(new).toarray())


def test_masked_and_real_numbers_are_one_word():
    assert words_of("Hubo *NUMBER* votos") == words_of("Hubo 1.500,50 votos")


def test_similarity_compares_the_mean_cosine_with_each_class():
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(40, 6))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    known, new, labels = vectors[:20], vectors[20:], np.arange(20) % 2
    classifier, left_out = fit_direction(known, labels)

    cosines = new @ known.T
    expected = cosines[:, labels == 1].mean(1) > cosines[:, labels == 0].mean(1)
    assert ((classifier.p_fake(new) > 0.5) == expected).all()
    for index, vector in enumerate(known):
        others = np.arange(20) != index
        fake, true = ((known[others & (labels == c)] @ vector).mean() for c in (1, 0))
        assert (left_out[index] > 0) == (fake > true)


def test_the_hybrid_hands_borderline_cases_to_its_cues(settings, train_set, tmp_path, monkeypatch):
    def noise(texts, _):
        vectors = np.array([np.random.default_rng(list(t.encode())).normal(size=8) for t in texts])
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    monkeypatch.setattr(hybrid, "embed", noise)
    train_system("hybrid", train_set, tmp_path, settings["hybrid"])
    assert '"margin": 0.0,' not in (tmp_path / "rule.json").read_text()
    decided = hybrid.decide(np.array([0.1, 0.45, 0.55]), np.array([0.9, 0.9, 0.2]), 0.1)
    assert decided.tolist() == [0.1, 0.9, 0.2]


def test_without_beto_the_encoder_is_multilingual_bert_and_says_so(monkeypatch, caplog):
    def unreachable(name):
        raise OSError(name)

    monkeypatch.setattr(pretrained.AutoConfig, "from_pretrained", unreachable)
    pretrained._spanish_encoder.cache_clear()
    assert pretrained.EncoderSettings().encoder == pretrained.MULTILINGUAL_BERT
    assert "BETO cannot be downloaded" in caplog.text


@pytest.mark.parametrize(
    ("word", "count"), [("ciudad", 2), ("país", 2), ("poeta", 3), ("hoy", 1), ("averiguáis", 4)]
)
def test_syllables(word, count):
    assert syllables(word) == count


def test_readability_of_a_known_text():
    measures = Measures.of("La casa es bonita.\nEl ayuntamiento la compró.")
    assert (measures.words, measures.syllables, measures.paragraphs) == (8, 16, 2)
    assert measures.scores()["flesch"] == pytest.approx(206.835 - 1.015 * 4 - 84.6 * 2)


def test_a_liwc_dictionary_matches_words_stems_and_phrases(tmp_path):
    file = tmp_path / "words.dic"
    entries = "%\r\n01\tduda\r\n2\tmiedo\r\n%\r\ntal vez\t1\r\npánic*\t2\t01\r\nvez 2\r\n"
    file.write_bytes(entries.encode("windows-1252"))
    assert Dictionary.read(file).percentages("Tal vez cause PÁNICO") == [50, 50]

    file.write_text("%\n1\tduda\n%\nquizá\t7\n")
    with pytest.raises(InputError, match="line 4: there is no category 7"):
        Dictionary.read(file)


def test_the_lstm_starts_from_given_vectors(train_set, tmp_path):
    from safetensors.numpy import load_file

    (tmp_path / "vectors.txt").write_text("2 3\nla 5 5 5\nausente 1 1 1\n")
    values = {"vectors": str(tmp_path / "vectors.txt"), "embedding": 3, "hidden": 4, "epochs": 1}
    train_system("lstm", train_set, tmp_path / "model", values)
    row = Vocabulary.load(tmp_path / "model").index["la"] + 1
    weights = load_file(tmp_path / "model/network.safetensors")["embedding.weight"]
    assert weights[row] == pytest.approx([5, 5, 5], abs=0.01)


def test_a_failed_run_leaves_the_earlier_model(train_set, tmp_path, monkeypatch):
    train_system("tfidf", train_set, tmp_path / "model")
    before = read_manifest(tmp_path / "model")

    def fail(*_):
        raise MemoryError

    monkeypatch.setattr(bayes.Classifier, "fit", fail)
    with pytest.raises(MemoryError):
        train_system("naive-bayes", train_set, tmp_path / "model")
    assert read_manifest(tmp_path / "model") == before
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["naive-bayes", "--set", "ngram=2"], "no setting 'ngram'. It has: seed=0"),
        (["naive-bayes", "--set", "ngrams=0"], "ngrams=0: Input should be greater"),
        (["pipeline", "--set", "spans_window=4"], "spans_window=4"),
        (["word-categories"], "--dictionary FILE"),
        (["stylometry", "--spacy", "es_absent"], "python -m spacy download es_absent"),
        (["bert", "--encoder", "/no/such/folder"], "cannot be loaded"),
        (["pipeline", "--db", "absent.db"], "no such fact-check store"),
    ],
)
def test_a_wrong_setting_is_named(arguments, message, corpus, refusal, tmp_path):
    system, *options = arguments
    assert message in refusal("train", system, corpus, "-o", tmp_path / "model", *options)
    assert not (tmp_path / "model").exists()


def test_one_class_is_refused(train_set, tmp_path):
    with pytest.raises(InputError, match="has 12 fake and 0 true"):
        train_system("tfidf", [example for example in train_set if example.fake], tmp_path)


@pytest.mark.parametrize(
    "command", ["train tfidf {} -o m", "evaluate {}", "compare {} --systems tfidf", "tune {} -o m"]
)
def test_without_the_extra_a_command_names_it(command, corpus, tmp_path):
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['sklearn', 'torch', 'spacy', 'optuna']));"
        "from contrasta.cli.main import main; sys.exit(main())"
    )
    arguments = [sys.executable, "-c", script, *command.format(corpus).split()]
    done = subprocess.run(arguments, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 1
    assert 'pip install ".[lab]"' in done.stderr
    assert "Traceback" not in done.stderr

import numpy as np
import pytest

from contrasta.lab.shipped import posts
from contrasta.lab.shipped.heads import Design, fit_any, fit_classes
from contrasta.model.grams import bags_of
from contrasta.model.head import Head, softmax

TEXTS = ["sube el paro", "sube la deuda", "hola amiga", "hola vecina", "gol local", "gol tardío"]


def test_a_saved_head_gives_what_was_fitted(tmp_path):
    measures = np.arange(12.0).reshape(6, 2)
    design = Design(bags_of(TEXTS), 1).with_measures(measures, np.array([0.1, 0.2]))
    slopes, biases = fit_classes(design, [0, 0, 1, 1, 2, 2], np.ones(6), 100)
    design.head(slopes, biases).save(tmp_path / "head")
    logits = Head.load(tmp_path / "head")(bags_of(TEXTS), measures)
    assert logits == pytest.approx(design.matrix @ slopes + biases, abs=0.05)
    assert softmax(logits).argmax(axis=1).tolist() == [0, 0, 1, 1, 2, 2]


def test_the_sentence_that_earned_a_label_is_found():
    sentences = [
        "hola amiga",
        "sube el paro",
        "hola amiga",
        "gol local",
        "gol local",
        "sube el paro",
    ]
    owners, marked = np.repeat(range(3), 2), np.array([True, False, True])
    design = Design(bags_of(sentences), 1)
    slopes, bias = fit_any(design, owners, marked, np.ones(3), np.zeros(3, int), 0.01)
    assert (design.matrix @ slopes + bias > 0).tolist() == [s.startswith("sube") for s in sentences]


def test_copies_of_a_text_are_frozen_together():
    texts = [
        f"El bulo de {name} dice que mañana cerrarán todas las farmacias del pueblo"
        for name in "abcdefghijkl"
    ]
    frozen = list(map(posts.is_frozen, texts))
    assert frozen == [posts.is_frozen(f"¡{text.upper()}! Pásalo.") for text in texts]
    assert set(frozen) == {True, False}


def test_a_sentence_is_worthy_if_any_of_it_is_tagged(tmp_path):
    file = tmp_path / "speech.txt"
    file.write_text("Hola. Sé que <chequeable>el paro bajó</chequeable>. Adiós.", encoding="utf-8")
    assert list(posts.chequeabot(file)) == [
        ("Hola.", False),
        ("Sé que el paro bajó.", True),
        ("Adiós.", False),
    ]

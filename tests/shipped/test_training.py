import json
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

from contrasta import Checker
from contrasta.cli.main import main
from contrasta.document import Question, Span
from contrasta.lab.encoder import slimming
from contrasta.lab.encoder.examples import tokenise
from contrasta.lab.encoder.export import export
from contrasta.lab.encoder.narrowing import Width, narrow
from contrasta.lab.encoder.network import Recipe, Tagger
from contrasta.lab.encoder.training import train_encoder
from contrasta.lab.flares import TaggedSentence, span_credit
from contrasta.lab.matcher import distillation, tuned
from contrasta.lab.matcher.drills import UNLABELLED, Drill, Task
from contrasta.lab.matcher.finetuning import Teacher
from contrasta.lab.matcher.labelled import Pair
from contrasta.lab.matcher.tuned import Batch
from contrasta.lab.shipped.plain import plain_sentences
from contrasta.matching.network import ACTS, Act, Network, together
from contrasta.model.encoder import WEIGHTS, Encoder
from contrasta.structure.spans import spans_in

PEOPLE = ["Ana", "Luis", "Marta", "Pablo"]
THINGS = ["un puente", "un hospital", "una escuela", "una calle"]
DAYS = ["ayer", "hoy", "el lunes"]


def sentence(who, what, when):
    text = f"{who} abrió {what} {when}."
    pairs = zip((who, what, when), (Question.WHO, Question.WHAT, Question.WHEN), strict=True)
    return TaggedSentence(
        text, tuple(Span(text.index(x), text.index(x) + len(x), q) for x, q in pairs)
    )


SENTENCES = [sentence(*words) for words in product(PEOPLE, THINGS, DAYS)]
TEXTS = [tagged.text for tagged in SENTENCES]


@pytest.fixture(scope="module")
def backbone(tmp_path_factory):
    """A tiny BERT with random weights, and a vocabulary that has pieces of another script."""
    folder = tmp_path_factory.mktemp("backbone")
    words = sorted({"▁" + word for text in TEXTS for word in text[:-1].split()})
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁привет", ".", "▁", "z", "😀", *words]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=3))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    specials = [("<s>", 0), ("</s>", 2)]
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", special_tokens=specials)
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="<pad>").save_pretrained(folder)
    torch.manual_seed(0)
    sizes = dict(hidden_size=32, num_hidden_layers=3, num_attention_heads=2, intermediate_size=64)
    BertModel(BertConfig(vocab_size=len(pieces), initializer_range=0.2, **sizes)).save_pretrained(
        folder
    )
    return str(folder)


def test_the_export_computes_what_torch_does_with_a_smaller_vocabulary(backbone, tmp_path):
    tagger = Tagger(Recipe(backbone, 2, 1, 1e-3, 8))
    export(tagger, TEXTS, tmp_path)
    text = "Ana abrió z 😀 un puente."
    expected = tagger.head(tagger.read([tokenise(text, tagger.tokenizer)])[0]).detach().numpy()
    np.testing.assert_allclose(Encoder(tmp_path).read([text])[0].scores, expected, atol=0.2)
    assert "привет" not in (tmp_path / "tokenizer.json").read_text(encoding="utf-8")


def test_a_distilled_student_tags_unseen_sentences_and_a_rerun_resumes(backbone, tmp_path):
    recipe = Recipe(backbone, 2, 12, 3e-3, 4)
    weights = []
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
        train_encoder(SENTENCES[::5], [TEXTS[1::5]], tmp_path / name, tmp_path, recipe, recipe)
        weights.append([f.stat().st_mtime_ns for f in tmp_path.rglob("checkpoint.safetensors")])
    assert len(weights[0]) == 2
    assert weights[0] == weights[1]
    found = list(spans_in(Encoder(tmp_path / "second").read(TEXTS[2::5])))
    gold = [tagged.spans for tagged in SENTENCES[2::5]]
    assert 2 * sum(map(span_credit, gold, found)) / sum(map(len, gold + found)) > 0.9
    # The corpus has one wording only, so no other may be invented.
    assert {span.wording for spans in found for span in spans} == {"reliable"}


def test_narrowing_loses_nothing_that_the_rest_can_stand_in_for(backbone):
    tagger = Tagger(Recipe(backbone, 2, 1, 1e-3, 8))
    layers = tagger.backbone.encoder.layer
    with torch.no_grad():  # The second head, and half of the units, become copies of the others.
        for layer in layers:
            own = layer.attention.self
            for linear in (own.query, own.key, own.value, layer.intermediate.dense):
                for first, second in (linear.weight.chunk(2), linear.bias.chunk(2)):
                    second.copy_(first)
    inputs = [tokenise(text, tagger.tokenizer) for text in TEXTS]
    before = torch.cat(tagger.read(inputs[1::2]))
    narrow(layers, Width(heads=1, units=32), lambda: tagger.read(inputs[::2]))
    assert layers[1].intermediate.dense.weight.shape == (32, 32)
    assert layers[1].attention.self.query.weight.shape == (16, 32)
    assert (torch.cat(tagger.read(inputs[1::2])) - before).square().mean() < 0.01 * before.var()


def test_a_slimmed_encoder_is_smaller_and_still_tags(backbone, tmp_path, monkeypatch):
    monkeypatch.setattr(slimming, "WIDTH", Width(heads=1, units=32))
    recipe = Recipe(backbone, 2, 25, 5e-3, 4)
    for name, sentences in (("wide", []), ("slim", TEXTS[::2] * 20)):
        (folder := tmp_path / name).mkdir()
        train_encoder(SENTENCES[::2], [TEXTS], folder, tmp_path, recipe, None, slim_on=sentences)
    wide, slim = (tmp_path / name for name in ("wide", "slim"))
    assert (slim / WEIGHTS).stat().st_size < (wide / WEIGHTS).stat().st_size
    expected, found = (list(spans_in(Encoder(f).read(TEXTS[1::2]))) for f in (wide, slim))
    assert 2 * sum(map(span_credit, expected, found)) / sum(map(len, expected + found)) > 0.9


def test_plain_sentences_get_digits_and_leave_out_the_held_out():
    secret = "Esta frase larga queda fuera de todo el entrenamiento del modelo."
    [kept] = plain_sentences([f"Costó *NUMBER* euros en total. {secret}"], [secret])
    assert kept.split()[1].isdigit()


def test_a_model_trained_on_english_assesses_english(tmp_path):
    topics = ["bridge", "school", "hospital", "library", "harbour", "museum", "market", "station"]
    sound = "The council said on Monday that the {} would close for repairs, according to a report."
    hoax = "WAKE UP!!! They do not want you to know what is hidden in the {}! Share this now!"
    rows = [
        {"text": template.format(topic), "label": label}
        for topic in topics
        for template, label in ((sound, "true"), (hoax, "fake"))
    ]
    corpus = tmp_path / "english.jsonl"
    corpus.write_text("\n".join(map(json.dumps, rows)))
    model = tmp_path / "model"
    assert main(["train", "contrasta", str(corpus), "--language", "en", "-o", str(model)]) == 0

    texts = [sound.format("park"), hoax.format("park"), "El puente cierra por obras el lunes."]
    labels = [report.verdict.label for report in Checker(model).check_many(texts)]
    assert labels == ["no_red_flags", "likely_fake", "not_assessed"]


def test_the_matchers_student_learns_from_its_teacher_and_exports(backbone, tmp_path, monkeypatch):
    torch.manual_seed(0)
    teacher = Teacher(Recipe(backbone, 3, 1, 1e-3, 8, frozen_layers=1))
    claim, other = "abrió un puente.", "z z z."
    pairs = [Pair(claim, claim, Act.ASSERTS), Pair(claim, other, Act.UNRELATED)]
    optimiser = torch.optim.Adam([p for p in teacher.parameters() if p.requires_grad], 0.01)
    for _ in range(25):
        optimiser.zero_grad()
        teacher.pair_loss(pairs).backward()
        optimiser.step()

    batch = Batch.of([together(teacher.tokenizer, pair.claim, pair.text) for pair in pairs])
    drills = [Drill(task, batch, [UNLABELLED] * 2) for task in Task] * 9
    monkeypatch.setattr(distillation, "WIDTH", Width(heads=1, units=32))
    monkeypatch.setattr(distillation, "STUDENT", Recipe(backbone, 3, 1, 1e-3, 8))
    course = SimpleNamespace(epoch=lambda *_: drills)
    student = distillation.distil(teacher, course, tmp_path / "checkpoint")
    tuned.export(student, TEXTS, tmp_path)
    expected = student.read(batch).means[:, ACTS].log_softmax(1).detach().numpy()
    found = np.array([Network(tmp_path).compare(pair.claim, pair.text) for pair in pairs])
    assert found.argmax(1).tolist() == [pair.act for pair in pairs]
    np.testing.assert_allclose(found, expected, atol=0.3)

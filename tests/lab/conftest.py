"""A small invented corpus in FNDeepML, and a random BERT small enough to train in a test."""

import json
import random
import string

import pytest

from contrasta.cli.main import main
from contrasta.lab.corpora import read_corpora

TOWNS = ["Valdeluna", "Puerto Sereno", "Montealto", "Riofresco", "Campoverde", "Torrelisa"]
DAYS = ["lunes", "martes", "miércoles", "jueves", "viernes"]
NAMES = ["Ruiz", "Salas", "Prieto", "Luna", "Ferrer", "Olmo", "Vega", "Soler"]
TRUE_DEEDS = ["aprobó el presupuesto", "abrió una biblioteca", "presentó el informe anual"]
FALSE_DEEDS = ["oculta la cura milagrosa", "envenena el agua", "esconde un microchip secreto"]
TRUE_BODY = "El pleno lo debatió durante la sesión, según consta en el acta que firmó {}."
FALSE_BODY = "¡COMPARTE ESTO YA! Nadie quiere que sepas lo que nos esconde en su casa {}."


def article(number):
    """Odd numbers are fakes. Each outlet publishes both kinds."""
    rng, fake = random.Random(number), number % 2
    kind, deeds, body = ("F", FALSE_DEEDS, FALSE_BODY) if fake else ("T", TRUE_DEEDS, TRUE_BODY)

    def sentence():
        return (
            f"<WHO type='U'>La alcaldesa {rng.choice(NAMES)}</WHO> "
            f"<WHAT type='{kind}'>{rng.choice(deeds)}</WHAT> "
            f"<WHERE type='U'>en {rng.choice(TOWNS)}</WHERE> "
            f"<WHEN type='U'>el {rng.choice(DAYS)}</WHEN>"
        )

    return (
        f"<NEWS id={number}><SOURCE>Diario {TOWNS[number // 2 % 6]}</SOURCE>\n"
        f"<HEADLINE type='{kind}'>{sentence()}</HEADLINE>\n"
        f"<LEAD type='{kind}'>{sentence()}.</LEAD>\n"
        f"<BODY type='{kind}'>{body.format(' '.join(rng.sample(NAMES, 3)))} {sentence()}.</BODY>\n"
        "</NEWS>\n"
    )


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """A folder with train.xml (24 articles) and test.xml (8 others)."""
    folder = tmp_path_factory.mktemp("corpus")
    for name, numbers in (("train", range(24)), ("test", range(100, 108))):
        (folder / f"{name}.xml").write_text("".join(map(article, numbers)), "utf-8")
    return folder


@pytest.fixture(scope="session")
def train_set(corpus):
    return read_corpora([corpus / "train.xml"])


@pytest.fixture(scope="session")
def test_set(corpus):
    return read_corpora([corpus / "test.xml"])


@pytest.fixture(scope="session")
def dictionary(tmp_path_factory):
    file = tmp_path_factory.mktemp("dictionary") / "words.dic"
    file.write_text("%\n1\tsecreto\n2\tgestión\n%\nesconde*\t1\nnadie\t1\nacta\t2\n", "utf-8")
    return file


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("bert")
    words = " ".join([*TRUE_DEEDS, *FALSE_DEEDS, TRUE_BODY, FALSE_BODY]).split()
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation, *words]
    vocabulary = {piece: index for index, piece in enumerate(dict.fromkeys(pieces))}
    BertTokenizer(vocabulary, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=64,
    )
    BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture
def run(capsys):
    """Run a command that must succeed, and give its output, parsed if it is JSON."""

    def command(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        assert status == 0, err
        return json.loads(out) if "json" in arguments else out

    return command


@pytest.fixture
def refusal(capsys):
    """Run a command that must fail, and give its message."""

    def command(*arguments):
        assert main([str(argument) for argument in arguments]) == 1
        return capsys.readouterr().err

    return command

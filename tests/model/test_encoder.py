import subprocess
import sys
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from contrasta.model import runtime
from contrasta.model.encoder import TOKENIZER, Encoder
from contrasta.model.folder import SHIPPED
from contrasta.model.pieces import Cutter
from contrasta.model.tagging import TAG_COUNT, best_tags, first_tokens, tagged_runs, word_bounds


def is_valid(tags):
    return all(
        tag == 0 or tag % 2 or before in (tag - 1, tag) for before, tag in pairwise((0, *tags))
    )


@given(st.lists(st.integers(0, 3), max_size=4), st.integers(0, 1000))
def test_decoding_finds_the_best_valid_tags(lengths, seed):
    rng = np.random.default_rng(seed)
    scores = [rng.normal(size=(length, TAG_COUNT)).astype(np.float32) for length in lengths]
    for sentence, tags in zip(scores, best_tags(scores), strict=True):
        valid = filter(is_valid, product(range(TAG_COUNT), repeat=len(sentence)))
        best = max(valid, key=lambda path: sum(sentence[i, tag] for i, tag in enumerate(path)))
        assert tuple(tags) == best


def test_adjacent_spans_stay_apart():
    runs = list(tagged_runs(np.array([1, 2, 1, 0, 3])))
    assert runs == [("WHAT", 0, 2), ("WHAT", 2, 3), ("WHO", 4, 5)]


@pytest.fixture(scope="module")
def cutters():
    return Cutter(SHIPPED / TOKENIZER), Tokenizer.from_file(str(SHIPPED / TOKENIZER))


@given(st.text("aelnosñÁé 1.,¿«»…%_😀中\u200b", max_size=40), st.sampled_from([1, 1, 60]))
def test_cutting_word_by_word_gives_what_the_tokenizer_does(cutters, text, times):
    cutter, tokenizer = cutters
    sentence = f"El {text * times}"
    whole, (ids, words, firsts) = tokenizer.encode(sentence), cutter(sentence)
    assert ids.tolist() == whole.ids
    assert np.array_equal(words, word_bounds(sentence))
    assert np.array_equal(firsts, first_tokens(words, whole.offsets))


def pretend_cuda(monkeypatch, fault=None):
    """An onnxruntime built with CUDA, whose GPU is played by the processor."""
    library, cuda = runtime.library(), "CUDAExecutionProvider"

    class Session(library.InferenceSession):
        def __init__(self, file, options, providers, **others):
            self.wants_gpu = cuda in providers
            if self.wants_gpu and fault == "no device":
                raise RuntimeError("CUDA failure 100")
            super().__init__(file, options, providers=["CPUExecutionProvider"], **others)

        def get_providers(self):
            return [cuda] * (self.wants_gpu and fault != "no driver") + super().get_providers()

        def run(self, *arguments):
            if self.wants_gpu and fault == "no cuDNN":
                raise library.capi.onnxruntime_pybind11_state.Fail("CUDNN failure")
            return super().run(*arguments)

    monkeypatch.setattr(library, "get_available_providers", lambda: [cuda])
    monkeypatch.setattr(library, "InferenceSession", Session)


@pytest.mark.parametrize("fault", ["no driver", "no device", "no cuDNN"])
def test_with_broken_cuda_the_int8_graph_runs(monkeypatch, caplog, fault):
    [expected] = Encoder(SHIPPED).read(["Ana llegó ayer."])
    pretend_cuda(monkeypatch, fault)
    assert np.array_equal(Encoder(SHIPPED).read(["Ana llegó ayer."])[0].scores, expected.scores)
    assert "CUDA does not work" in caplog.text


def test_the_gpu_graph_agrees_with_the_int8_one_whatever_the_padding(monkeypatch):
    sentences = ["Ana llegó ayer.", "La alcaldesa inauguró un hospital el lunes en Valdemora."]
    int8 = Encoder(SHIPPED)
    pretend_cuda(monkeypatch)
    floats = Encoder(SHIPPED)
    for sentence, together in zip(sentences, floats.read(sentences), strict=True):
        np.testing.assert_allclose(together.scores, floats.read([sentence])[0].scores, atol=1e-3)
        exact = int8.read([sentence])[0].scores
        assert not np.array_equal(together.scores, exact)
        assert np.corrcoef(together.scores.ravel(), exact.ravel())[0, 1] > 0.99


def test_a_check_leaves_no_trace(tmp_path):
    """By default onnxruntime stores a device id, and reports its use."""
    names = ("HOME", "TMPDIR", "XDG_CACHE_HOME", "XDG_DATA_HOME")
    script = "import contrasta; contrasta.Checker().check('El puente cierra por obras el lunes.')"
    subprocess.run([sys.executable, "-c", script], env=dict.fromkeys(names, tmp_path), check=True)
    assert not list(tmp_path.iterdir())

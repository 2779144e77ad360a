"""Writes a trained BERT-shaped network as ONNX, with fused operators and eight-bit weights."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from onnx.external_data_helper import set_external_data
from torch import Tensor, nn

from contrasta.lab.encoder.network import Tagger
from contrasta.lab.encoder.ranges import fix_ranges, sample_of
from contrasta.lab.encoder.vocabulary import prune
from contrasta.model.encoder import FLOAT_GRAPH, INT8_GRAPH, TOKENIZER, WEIGHTS

_FUSED = "com.microsoft"
_MATRIX_LEVELS = 63
"""Seven bits: with eight, the products overflow on processors that have AVX2 but not VNNI."""


def export(tagger: Tagger, texts: Sequence[str], folder: Path) -> None:
    """Write the tokenizer, cut to the language of `texts`, and both graphs."""
    tokenizer, kept = prune(tagger.tokenizer, texts)
    tokenizer.save(str(folder / TOKENIZER), pretty=False)
    for name, int8 in ((INT8_GRAPH, True), (FLOAT_GRAPH, False)):
        graph = Graph(int8)
        states = graph.embedded(tagger.backbone.embeddings, kept)
        states = graph.encoded(states, tagger.backbone.encoder.layer)
        graph.save(folder / name, (graph.exact(states, tagger.head), states))
    samples = tokenizer.encode_batch(sample_of(texts))
    fix_ranges(folder / INT8_GRAPH, [{"ids": np.array(sample.ids)} for sample in samples])


class Graph:
    """Its inputs are the token `ids`, each row's `lengths`, and any more for each token."""

    def __init__(self, int8: bool) -> None:
        self._int8 = int8
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def constant(self, value: Tensor | NDArray[Any]) -> str:
        array = value.detach().numpy() if isinstance(value, Tensor) else value
        self._constants.append(numpy_helper.from_array(array, f"c{len(self._constants)}"))
        return self._constants[-1].name

    def apply(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"v{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def quantised(self, matrix: Tensor, axis: int, levels: int) -> tuple[str, str]:
        """Integer weights, and the scale of each row or column."""
        scale = matrix.abs().amax(axis, keepdim=True).clamp_min(1e-8) / levels
        integers = (matrix / scale).round().to(torch.int8).contiguous()
        return self.constant(integers), self.constant(scale.squeeze(0))

    def restored(self, integers: str, scale: str) -> str:
        return self.apply("Mul", self.apply("Cast", integers, to=TensorProto.FLOAT), scale)

    def linear(self, x: str, layer: nn.Linear) -> str:
        weights, scale = self.quantised(layer.weight.T, 0, _MATRIX_LEVELS)
        bias = self.constant(layer.bias)
        if self._int8:
            return self.apply("DynamicQuantizeMatMul", x, weights, scale, "", bias, domain=_FUSED)
        return self.apply("Add", self.apply("MatMul", x, self.restored(weights, scale)), bias)

    def add_and_normalise(self, x: str, skip: str, norm: nn.LayerNorm) -> str:
        """Two operators, as the fused SkipLayerNormalization is nine times slower on a CPU."""
        inputs = (self.apply("Add", x, skip), self.constant(norm.weight), self.constant(norm.bias))
        return self.apply("LayerNormalization", *inputs, epsilon=norm.eps)

    def exact(self, x: str, layer: nn.Linear) -> str:
        """A linear layer that is small enough to keep its floats."""
        product = self.apply("MatMul", x, self.constant(layer.weight.T.contiguous()))
        return self.apply("Add", product, self.constant(layer.bias))

    def embedded(self, embeddings: Any, kept: Sequence[int]) -> str:
        table, scales = self.quantised(embeddings.word_embeddings.weight[list(kept)], 1, 127)
        words = self.restored(
            self.apply("Gather", table, "ids"), self.apply("Gather", scales, "ids")
        )
        places = embeddings.position_embeddings.weight + embeddings.token_type_embeddings.weight[0]
        length = self.apply("Shape", "ids", start=1)
        places = self.apply("Slice", self.constant(places), self.constant(np.array([0])), length)
        return self.add_and_normalise(words, places, embeddings.LayerNorm)

    def encoded(self, x: str, layers: Iterable[Any]) -> str:
        for layer in layers:
            own, mixer, output = layer.attention.self, layer.attention.output, layer.output
            views = [self.linear(x, view) for view in (own.query, own.key, own.value)]
            attended = self.attended(views, own.num_attention_heads)
            x = self.add_and_normalise(self.linear(attended, mixer.dense), x, mixer.LayerNorm)
            wide = self.apply("Gelu", self.linear(x, layer.intermediate.dense), domain=_FUSED)
            x = self.add_and_normalise(self.linear(wide, output.dense), x, output.LayerNorm)
        return x

    def attended(self, views: Sequence[str], heads: int) -> str:
        """Only a GPU's batches are padded. On a processor, the standard operator is the faster."""
        if self._int8:
            return self.apply("Attention", *views, q_num_heads=heads, kv_num_heads=heads)
        inputs = (*views, "", "lengths")
        return self.apply("MultiHeadAttention", *inputs, num_heads=heads, domain=_FUSED)

    def save(self, path: Path, names: Sequence[str], more_inputs: Sequence[str] = ()) -> None:
        """Both graphs make the same constants in the same order, so they share the weights."""
        with path.with_name(WEIGHTS).open("wb") as weights:
            for tensor in self._constants:
                if len(tensor.raw_data) > 64:
                    set_external_data(tensor, WEIGHTS, weights.tell(), len(tensor.raw_data))
                    weights.write(tensor.raw_data + bytes(-len(tensor.raw_data) % 64))
                    tensor.ClearField("raw_data")
        inputs = [
            *(
                helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", "tokens"])
                for name in ("ids", *more_inputs)
            ),
            helper.make_tensor_value_info("lengths", TensorProto.INT32, ["batch"]),
        ]
        outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in names]
        graph = helper.make_graph(self._nodes, "tagger", inputs, outputs, self._constants)
        opset, version = (23, 11) if self._int8 else (17, 8)  # CUDA's kernels lag behind.
        opsets = [helper.make_opsetid("", opset), helper.make_opsetid(_FUSED, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=version)
        path.write_bytes(model.SerializeToString())

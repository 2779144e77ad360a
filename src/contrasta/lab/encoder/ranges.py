"""Fixes the range that each product's input is rounded in, so that inputs can share a batch."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from contrasta.model.batching import FIXED_RANGES, Row, stacked
from contrasta.model.runtime import open_graph

_SAMPLES = 300
_DYNAMIC = "DynamicQuantizeMatMul"


def sample_of(texts: Sequence[str]) -> list[str]:
    return random.Random(0).sample(texts, min(len(texts), _SAMPLES))


def fix_ranges(file: Path, samples: Sequence[Row]) -> None:
    """Each is the median of the samples' own ranges, which is as exact as measuring each input."""
    model = onnx.load(file, load_external_data=False)
    graph = model.graph
    ranges = _ranges(model, file, samples)
    nodes = []
    for node in graph.node:
        if node.op_type == _DYNAMIC:
            x, weights, scale, _, bias = node.input
            rounded, step, zero = (f"{x}_{part}" for part in ("rounded", "step", "zero"))
            if x in ranges:
                low, high = ranges.pop(x)
                size = np.array((high - low) / 255, np.float32)
                graph.initializer.append(numpy_helper.from_array(size, step))
                offset = np.array(np.rint(-low / size), np.uint8)
                graph.initializer.append(numpy_helper.from_array(offset, zero))
                nodes.append(helper.make_node("QuantizeLinear", [x, step, zero], [rounded]))
            node.op_type = "MatMulIntegerToFloat"
            node.input[:] = [rounded, weights, step, scale, zero, "", bias]
        nodes.append(node)
    graph.CopyFrom(
        helper.make_graph(nodes, graph.name, graph.input, graph.output, graph.initializer)
    )
    helper.set_model_props(model, {FIXED_RANGES: ""})
    file.write_bytes(model.SerializeToString())


def _ranges(
    model: onnx.ModelProto, file: Path, samples: Sequence[Row]
) -> dict[str, tuple[float, float]]:
    """Runs the graph from `file`, beside its weights, with every product's input as an output."""
    probe = onnx.ModelProto()
    probe.CopyFrom(model)
    names = list({node.input[0]: 0 for node in probe.graph.node if node.op_type == _DYNAMIC})
    probe.graph.output.extend(
        helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in names
    )
    file.write_bytes(probe.SerializeToString())
    session = open_graph(file)
    seen = [
        [(x.min(initial=0), x.max(initial=0)) for x in session.run(names, stacked([row]))]
        for row in samples
    ]
    return dict(zip(names, map(tuple, np.median(seen, axis=0).tolist()), strict=True))

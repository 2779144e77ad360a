"""How near each network runs to the int8 peak of one core.

python -m benchmarks.speed.peak DATA

It needs a C compiler, and a processor with AVX-512 VNNI.
"""

import math
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import onnx
from tokenizers import Tokenizer

from benchmarks.figures import Figures, parser_for, publish
from benchmarks.speed import inputs
from contrasta.matching.network import alone
from contrasta.model.batching import Row, run_rows
from contrasta.model.encoder import INT8_GRAPH, TOKENIZER, as_read
from contrasta.model.folder import MATCHER, SHIPPED
from contrasta.model.runtime import open_graph
from contrasta.text.sentences import sentences_of

NETWORKS = {
    "Spans": (SHIPPED, lambda words, text: {"ids": np.array(words.encode(as_read(text)).ids)}),
    "Matching": (MATCHER, lambda words, text: alone(words, text).row),
}
REPEATS = 3


def peak() -> float:
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch, "peak")
        subprocess.run(["cc", "-O2", "-o", program, Path(__file__).with_suffix(".c")], check=True)
        return max(float(subprocess.check_output([program])) for _ in range(REPEATS))


def operations_for_a_token(file: Path) -> int:
    """A product and an addition for each eight-bit weight that a matrix product takes."""
    graph = onnx.load(file, load_external_data=False).graph
    sizes = {t.name: math.prod(t.dims) for t in graph.initializer if t.data_type == t.INT8}
    return 2 * sum(sizes.get(node.input[1], 0) for node in graph.node if "MatMul" in node.op_type)


def timed(folder: Path, row: Callable[[Tokenizer, str], Row], texts: Sequence[str]) -> Figures:
    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    session, rows = open_graph(folder / INT8_GRAPH), [row(tokenizer, text) for text in texts]
    seconds = []
    for _ in range(REPEATS):
        started = time.process_time()
        run_rows(session, rows, lambda *outputs: None, threads=1)
        seconds.append(time.process_time() - started)
    return {
        "tokens_a_second": sum(len(row["ids"]) for row in rows) / min(seconds),
        "operations_for_a_token": operations_for_a_token(folder / INT8_GRAPH),
    }


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--articles", type=int, default=32, help="whose sentences are one batch")
    options = parser.parse_args()
    texts = [article.content for article in inputs.articles(options.data)[: options.articles]]
    sentences = [sentence.of(text) for text in texts for sentence in sentences_of(text)]
    networks = {name: timed(*network, sentences) for name, network in NETWORKS.items()}
    figures = {"sentences": len(sentences), "peak": peak(), "networks": networks}
    publish("peak", figures, options.record)


if __name__ == "__main__":
    main()

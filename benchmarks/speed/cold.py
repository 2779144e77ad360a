"""One message, from the start of a new process to its report.

python -m benchmarks.speed.cold DATA STORE...
"""

import statistics
import tempfile
from pathlib import Path

from benchmarks.figures import parser_for, publish
from benchmarks.speed import inputs
from benchmarks.speed.scaling import cost


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("stores", type=inputs.existing_store, nargs="+")
    parser.add_argument("--messages", type=int, default=7)
    options = parser.parse_args()
    texts = inputs.typical(inputs.messages(options.data), options.messages)

    stores = []
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch, f"{number}.txt") for number in range(len(texts))]
        for file, text in zip(files, texts, strict=True):
            file.write_text(text, encoding="utf-8")
        for store in options.stores:
            # The first run brings the files into the system's cache, and the store up to date.
            _, *runs = (cost("check", "--db", store.path, file) for file in (files[0], *files))
            stores.append(
                {
                    "fact_checks": len(store),
                    "median": statistics.median(run["seconds"] for run in runs),
                    "slowest": max(run["seconds"] for run in runs),
                    "megabytes": max(run["megabytes"] for run in runs),
                }
            )
    publish("cold", {"messages": len(texts), "stores": stores}, options.record)


if __name__ == "__main__":
    main()

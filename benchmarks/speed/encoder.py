"""The command's full report on articles, against a base-size encoder's bare label.

python -m benchmarks.speed.encoder DATA [--large STORE]
"""

from pathlib import Path

from benchmarks.figures import parser_for, publish
from benchmarks.speed import contenders, inputs
from benchmarks.speed.contenders import rate


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--large", type=inputs.existing_store, help="a second store to time")
    parser.add_argument("--articles", type=int, default=500)
    parser.add_argument("--sample", type=int, default=30, help="how many the encoder reads")
    options = parser.parse_args()
    warm_up, *texts = (a.content for a in inputs.articles(options.data)[: options.articles + 1])

    stores = []
    for store in (inputs.public_store(options.data), options.large):
        if store is not None:
            with contenders.command("--db", str(store.path)) as run:
                rate(run, [warm_up])
                stores.append({"fact_checks": len(store), "rate": rate(run, texts)})
    sample = inputs.typical(texts, options.sample)
    with contenders.encoder() as run:
        rate(run, [warm_up])
        rival = {"sample": len(sample), "rate": rate(run, sample)}
    publish("encoder", {"articles": len(texts), "stores": stores, "rival": rival}, options.record)


if __name__ == "__main__":
    main()

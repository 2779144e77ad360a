"""Every figure of docs/systems.md: `python -m benchmarks.systems DATA OUT [STEP...]`.

The steps are ordinary commands, run in one process so that each article is parsed and embedded
once. A comparison that OUT already holds is read back instead of being run again.
"""

import argparse
import random
import shlex
import sys
from dataclasses import replace
from pathlib import Path

from contrasta.annotation import Annotation
from contrasta.cli.main import main as contrasta
from contrasta.document import PartLabel, Veracity
from contrasta.lab.corpora import read_corpora
from contrasta.lab.shipped.parts import labelled_parts
from contrasta.loading import load_model
from contrasta.writers.fndeepml import to_fndeepml

CHEAP = "random tfidf naive-bayes readability stylometry word-categories --dictionary {words}"
EMBEDDED = "similarity hybrid --encoder {bert} --set max_tokens=256"
DEVELOPMENT = "compare {train} --test {dev} -o {out}/development"
SOURCES = "compare {train} {dev} --protocol sources -o {out}/sources"
FACTS = (
    "facts import {data}/fact-checks/rated.jsonl {data}/fact-checks/fakenewsMaldita_old.json "
    "{data}/fact-checks/fakenewsNewtral.json --db {out}/facts.db"
)
ANNOTATED = "{out}/parts-train.xml {flares}#train"

STEPS = {
    "cheap": [f"{run} --systems {CHEAP}" for run in (DEVELOPMENT, SOURCES)],
    "embedded": [f"{run} --systems {EMBEDDED}" for run in (DEVELOPMENT, SOURCES)],
    "bert": [DEVELOPMENT + " --systems bert:max_tokens=128 --encoder {bert}"],
    "lstm": [DEVELOPMENT + " --systems lstm"],
    "pipeline": [
        f"train pipeline {{train}} {ANNOTATED} -o {{out}}/pipeline",
        DEVELOPMENT + " --systems {out}/pipeline",
    ],
    "pipeline-sources": [f"{SOURCES} --systems pipeline --also {ANNOTATED}"],
    "phases": [
        FACTS,
        f"experiments {{train}} {ANNOTATED} --budget 0 --db {{out}}/facts.db -o {{out}}/phases "
        "--test {dev} {out}/parts-development.xml {flares}#test --set labeller=text "
        "--cross {data}/articles/run-as.jsonl {data}/articles/zules.jsonl",
    ],
    "stand-in": [
        FACTS,
        "experiments {out}/stand-in.xml --folds 1 --trials 6 --budget 3600 --set iterations=15 "
        "--db {out}/facts.db --set labeller=text -o {out}/stand-in",
    ],
    "shipped": [f"{run} --systems contrasta --against contrasta" for run in (DEVELOPMENT, SOURCES)],
}
STAND_IN_SIZE = 100
FROM_TRAIN_FILE = 220
"""How many of the articles with labelled parts come from `train.xlsx`. They are listed first."""


def write_parts(data: Path, out: Path) -> None:
    """The model-labelled parts, as FNDeepML."""
    out.mkdir(parents=True, exist_ok=True)
    labelled, _ = labelled_parts(data / "fakedes")
    train, development = labelled[:FROM_TRAIN_FILE], labelled[FROM_TRAIN_FILE:]
    for name, documents in (("train", train), ("development", development)):
        (out / f"parts-{name}.xml").write_text(to_fndeepml(map(Annotation.of, documents)), "utf-8")


def write_stand_in(data: Path, out: Path) -> None:
    """A corpus shaped like FNDeep, where only the headline, subtitle and lead have spans."""
    train, _ = labelled_parts(data / "fakedes")
    fake = {e.text: e.fake for e in read_corpora([data / "fakedes/train.xlsx"])}
    extractor = load_model().extractor
    assert extractor
    annotations = []
    for document in extractor(random.Random(0).sample(train[:FROM_TRAIN_FILE], STAND_IN_SIZE)):
        spans = (s for s in document.spans if s.part not in (PartLabel.BODY, PartLabel.CONCLUSION))
        ruling = Veracity.FALSE if fake[document.text] else Veracity.TRUE
        annotations.append(Annotation.of(replace(document, spans=tuple(spans)), ruling))
    (out / "stand-in.xml").write_text(to_fndeepml(annotations), "utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"default: {' '.join(STEPS)}")
    options = parser.parse_args()
    write_parts(options.data, options.out)
    paths = {
        "data": options.data,
        "out": options.out,
        "train": options.data / "fakedes/train.xlsx",
        "dev": options.data / "fakedes/development.xlsx",
        "flares": options.data / "flares/5w1h_subtarea_1_train.json",
        "words": Path(__file__).with_name("categories.dic"),
        "bert": "google-bert/bert-base-multilingual-cased",
    }
    for step in options.steps or STEPS:
        if step == "stand-in":
            write_stand_in(options.data, options.out)
        for command in STEPS[step]:
            arguments = [word.format(**paths) for word in command.split()]
            print("$ contrasta", shlex.join(arguments), flush=True)
            if status := contrasta(arguments):
                return status
    return 0


if __name__ == "__main__":
    sys.exit(main())

"""Every figure of docs/systems.md: `python -m benchmarks.systems DATA OUT [STEP...]`.

The steps are ordinary commands, run in one process so that each article is parsed and embedded
once. A comparison that OUT already holds is read back instead of being run again.
"""

import json
import shlex
import sys
from pathlib import Path

from benchmarks.figures import Figures, parser_for, publish, recorded
from contrasta.annotation import Annotation
from contrasta.cli.main import main as contrasta
from contrasta.lab.shipped.parts import labelled_parts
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
    "shipped": [f"{run} --systems contrasta --against contrasta" for run in (DEVELOPMENT, SOURCES)],
}
SHOWN = ("accuracy", "macro_f1", "macro_f1_interval", "span_f1", "span_f1_interval", "p_value")
FROM_TRAIN_FILE = 220
"""How many of the articles with labelled parts come from `train.xlsx`. They are listed first."""


def write_parts(data: Path, out: Path) -> None:
    """The model-labelled parts, as FNDeepML."""
    out.mkdir(parents=True, exist_ok=True)
    labelled, _ = labelled_parts(data / "fakedes")
    train, development = labelled[:FROM_TRAIN_FILE], labelled[FROM_TRAIN_FILE:]
    for name, documents in (("train", train), ("development", development)):
        (out / f"parts-{name}.xml").write_text(to_fndeepml(map(Annotation.of, documents)), "utf-8")


def gathered(out: Path) -> Figures:
    """The recorded figures, with those that OUT holds in their place."""
    figures = {name: own for name, own in recorded()["systems"].items() if name != "measured"}
    for name in ("development", "sources", "phases"):
        if not (file := out / name / "results.json").exists():
            continue
        found = json.loads(file.read_bytes())
        if name != "phases":
            untested = {} if found["against"] == "contrasta" else {"p_value": None}
            found = {
                Path(system).name.partition(":")[0]: scores | untested
                for system, scores in found["systems"].items()
            }
        figures[name] = figures[name] | _shown(found)
    return figures


def _shown(scores: Figures) -> Figures:
    inner = {key: _shown(value) for key, value in scores.items() if isinstance(value, dict)}
    own = {key: scores[key] for key in SHOWN if key in scores}
    return own or {key: value for key, value in inner.items() if value}


def main() -> int:
    parser = parser_for(__doc__)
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
        for command in STEPS[step]:
            arguments = [word.format(**paths) for word in command.split()]
            print("$ contrasta", shlex.join(arguments), flush=True)
            if status := contrasta(arguments):
                return status
    publish("systems", gathered(options.out), options.record)
    return 0


if __name__ == "__main__":
    sys.exit(main())

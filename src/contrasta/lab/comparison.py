"""Trains and scores several systems on the same folds, and tests each against one of them.

Every system's predictions are kept, so a comparison can be resumed, or given another row later.
"""

import hashlib
import json
import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from contrasta.batch.output import replacing
from contrasta.document import Verdict, VerdictLabel
from contrasta.errors import ContrastaError
from contrasta.evidence import open_matcher
from contrasta.lab import metrics, overlap
from contrasta.lab.corpora import Example
from contrasta.lab.evaluation import predict, warn_if_shared
from contrasta.lab.folds import Fold
from contrasta.lab.scoring import Scores, score_verdicts, verdict_tallies
from contrasta.lab.systems import SYSTEMS, setting_names, settings_of, train_system
from contrasta.loading import load_model
from contrasta.model.folder import MANIFEST, SHIPPED, read_manifest, sha256
from contrasta.phases import Model, Phase

_log = logging.getLogger(__name__)

FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True)
class Entrant:
    """A system to train on each fold, or a model that is already trained."""

    name: str
    system: str = ""
    values: Mapping[str, object] = field(default_factory=dict)
    model: Path | None = None

    @classmethod
    def parse(cls, name: str, shared: Mapping[str, object]) -> Self:
        """`SYSTEM`, `SYSTEM:key=value,key=value`, `shipped`, or a model's folder.

        Each of the `shared` settings applies if the system has it.
        """
        system, _, listed = name.partition(":")
        if system not in SYSTEMS and (name == "shipped" or Path(name).is_dir()):
            return cls(name, model=SHIPPED if name == "shipped" else Path(name))
        own = dict(pair.partition("=")[::2] for pair in listed.split(",") if pair)
        values = {key: value for key, value in shared.items() if key in setting_names(system)}
        return cls(name, system, asdict(settings_of(system, values | own)))

    def recipe(self, folds: Sequence[Fold]) -> dict[str, object]:
        """All that decides this entrant's predictions, besides the test articles."""
        if self.model:
            system = read_manifest(self.model).system
            return {"system": system, "model": sha256(self.model / MANIFEST)}
        training = digest(fold.train for fold in folds)
        return {"system": self.system, "settings": dict(self.values), "training": training}

    def predict(self, fold: Fold) -> tuple[list[Verdict], int]:
        """The verdicts on a fold's test articles, and how many of those were in training."""
        with TemporaryDirectory() as scratch:
            folder = self.model or Path(scratch, "model")
            if not self.model:
                train_system(self.system, fold.train, folder, self.values)
            shared = warn_if_shared(fold.test, overlap.recall(folder))
            model = load_model(folder)
            return predict(model, fold.test, self._evidence(model)), shared

    def _evidence(self, model: Model) -> Phase:
        """A system that learned from fact-checks is tested with the same ones."""
        if not model.reads_matches:
            return list
        db = str(self.values.get("db", ""))
        return open_matcher(
            Path(db) if db else None, google=bool(self.values.get("google")), by_span=True
        )


def entrants_of(names: Sequence[str], shared: Mapping[str, object]) -> list[Entrant]:
    entrants = [Entrant.parse(name, shared) for name in names]
    if unused := shared.keys() - {"seed", *(key for e in entrants for key in e.values)}:
        raise ContrastaError(f"none of these systems has the setting '{min(unused)}'")
    return entrants


def digest(groups: Iterable[Sequence[Example]]) -> str:
    """A hash of texts, labels and annotation."""
    hashed = hashlib.sha256()
    for group in groups:
        for e in group:
            hashed.update(repr((e.text, e.fake, e.document.parts, e.document.spans)).encode())
        hashed.update(b"|")
    return hashed.hexdigest()


def compare(
    entrants: Sequence[Entrant], folds: Sequence[Fold], folder: Path, against: str | None = None
) -> Scores:
    """Run the entrants that `folder` has no predictions for, and score all that it then holds."""
    file, tests = folder / "predictions.json", digest(fold.test for fold in folds)
    saved = _read_predictions(file, tests)
    if against and against not in {*saved["systems"], *(entrant.name for entrant in entrants)}:
        raise ContrastaError(f"--against {against} is not among the systems compared")
    for entrant in entrants:
        recipe = entrant.recipe(folds)
        if saved["systems"].get(entrant.name, {}).get("recipe") == recipe:
            continue
        verdicts, shared = [], 0
        for number, fold in enumerate(folds, 1):
            _log.info("%s, fold %d of %d", entrant.name, number, len(folds))
            found, repeated = entrant.predict(fold)
            verdicts += found
            shared += repeated
        saved = _read_predictions(file, tests)  # another run may have added a system meanwhile
        saved["systems"][entrant.name] = {
            "recipe": recipe,
            "shared_with_training": shared,
            "verdicts": [[verdict.label, verdict.p_fake] for verdict in verdicts],
        }
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(file) as stream:
            stream.write(json.dumps(saved).encode())
    return _scores(saved["systems"], [e for fold in folds for e in fold.test], against)


def _read_predictions(file: Path, tests: str) -> Scores:
    header = {"format_version": FORMAT_VERSION, "tests": tests}
    if not file.exists():
        return {**header, "systems": {}}
    try:
        saved: Scores = json.loads(file.read_bytes())
        if all(saved[key] == value for key, value in header.items()):
            return saved
    except (ValueError, KeyError, TypeError) as error:
        raise ContrastaError(f"{file} is damaged, or is not a comparison's") from error
    raise ContrastaError(f"{file.parent} holds a comparison on other folds: name another folder")


def _scores(runs: Mapping[str, Scores], tested: Sequence[Example], against: str | None) -> Scores:
    systems, tallies = {}, {}
    for name, run in runs.items():
        verdicts = [Verdict(VerdictLabel(label), p_fake) for label, p_fake in run["verdicts"]]
        tallies[name] = verdict_tallies(tested, verdicts)
        systems[name] = {
            "settings": run["recipe"].get("settings", {}),
            "shared_with_training": run["shared_with_training"],
            **score_verdicts(tested, verdicts),
        }
    against = against or max(systems, key=lambda name: systems[name]["macro_f1"])
    for name, scores in systems.items():
        gap = None if name == against else metrics.paired_test(tallies[name], tallies[against])
        scores["p_value"] = gap
    return {"against": against, "systems": systems}

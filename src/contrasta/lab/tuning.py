"""A search over the pipeline's settings (section 6.6 of the paper), kept in an Optuna study."""

import json
import logging
import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any, get_args

import optuna
from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution
from optuna.storages.journal import JournalFileBackend, JournalStorage
from optuna.trial import TrialState

from contrasta.errors import ContrastaError
from contrasta.lab.comparison import Entrant, digest
from contrasta.lab.folds import Fold
from contrasta.lab.metrics import macro_f1
from contrasta.lab.plots import plot_importances
from contrasta.lab.scoring import Scores, verdict_tallies
from contrasta.lab.systems import settings_of
from contrasta.lab.systems.pipeline.settings import ArticleClassifier, Optimiser
from contrasta.lab.tables import table

_log = logging.getLogger(__name__)

FORMAT_VERSION = 1

SPACE = {
    "parts_optimiser": CategoricalDistribution(get_args(Optimiser)),
    "parts_window": IntDistribution(0, 3),
    "spans_optimiser": CategoricalDistribution(get_args(Optimiser)),
    "spans_window": IntDistribution(0, 3),
    "embedding": IntDistribution(16, 128, log=True),
    "kernel": IntDistribution(2, 7),
    "filters": IntDistribution(16, 128, log=True),
    "pool": IntDistribution(2, 6),
    "lstm": IntDistribution(16, 128, log=True),
    "dropout": FloatDistribution(0.0, 0.5, step=0.05),
    "classifier": CategoricalDistribution(get_args(ArticleClassifier)),
    "by_part": CategoricalDistribution((True, False)),
}
_TABLE_13 = ("lbfgs", 3, "pa", 3, 32, 3, 103, 4, 75, 0.1, "bayes", False)
"""The paper's best point in `SPACE`, where the search starts."""


@dataclass(frozen=True, slots=True)
class Budget:
    seconds: float
    """For this run. The fold under way is finished, and so is a study's first trial."""
    trials: int | None = None
    """For the study, over all its runs."""


def tune(
    folds: Sequence[Fold], fixed: Mapping[str, object], folder: Path, budget: Budget
) -> Scores:
    """Maximise mean macro-F1 over the settings that are not `fixed`, going on from `folder`."""
    deadline = time.monotonic() + budget.seconds
    space = {name: values for name, values in SPACE.items() if name not in fixed}
    study = _open_study(folder, folds, fixed)
    if not study.trials:
        study.enqueue_trial({k: v for k, v in zip(SPACE, _TABLE_13, strict=True) if k in space})
    while len(done := _completed(study)) < (budget.trials or math.inf):
        if done and time.monotonic() >= deadline:
            break
        trial = study.ask(space)
        entrant = Entrant.parse("pipeline", {**fixed, **trial.params})
        scores = []
        for fold in folds:
            if done and time.monotonic() >= deadline:
                break
            verdicts, _ = entrant.predict(fold)
            scores.append(float(macro_f1(verdict_tallies(fold.test, verdicts).sum(0))))
        else:
            study.tell(trial, mean(scores))
            _log.info("trial %d: macro-F1 %.3f", len(done) + 1, mean(scores))
    return _results(study, fixed, folder)


def tuning_report(results: Scores) -> str:
    rows = [(name, v, results["importances"].get(name)) for name, v in results["best"].items()]
    return (
        f"The best of {len(results['trials'])} trials has macro-F1 {results['macro_f1']:.3f} on "
        "the folds that chose it: test it on other articles.\n\n"
        + table(("Setting", "Best value", "Importance"), rows)
    )


def _open_study(folder: Path, folds: Sequence[Fold], fixed: Mapping[str, object]) -> optuna.Study:
    seed = settings_of("pipeline", fixed).seed
    folder.mkdir(parents=True, exist_ok=True)
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    journal = JournalFileBackend(str(folder / "study.jsonl"))
    study = optuna.create_study(
        storage=JournalStorage(journal),
        study_name="pipeline",
        direction="maximize",
        load_if_exists=True,
    )
    task: dict[str, Any] = {
        "format_version": FORMAT_VERSION,
        "folds": digest(side for fold in folds for side in (fold.train, fold.test)),
        "fixed": {name: str(value) for name, value in fixed.items()},
    }
    if study.user_attrs.get("task", task) != task:
        raise ContrastaError(
            f"{folder} holds a search on other folds or with other settings: name another folder"
        )
    study.set_user_attr("task", task)
    # What an earlier run left half done is tried again first.
    for trial in study.get_trials(states=[TrialState.RUNNING]):
        study.tell(trial.number, state=TrialState.FAIL)
        study.enqueue_trial(trial.params)
    # With the same seed, a second run would draw the first one's trials again.
    study.sampler = optuna.samplers.TPESampler(seed=seed + len(study.trials))
    return study


def _completed(study: optuna.Study) -> list[optuna.trial.FrozenTrial]:
    return study.get_trials(deepcopy=False, states=[TrialState.COMPLETE])


def _results(study: optuna.Study, fixed: Mapping[str, object], folder: Path) -> Scores:
    trials = _completed(study)
    importances = {}
    if study.best_params and len({trial.value for trial in trials}) > 1:
        evaluator = optuna.importance.PedAnovaImportanceEvaluator(target_quantile=0.3)
        found = optuna.importance.get_param_importances(study, evaluator=evaluator)
        importances = {name: float(share) for name, share in found.items()}
        plot_importances(importances, folder / "importance.png")
    best = {**study.best_params, **fixed}
    (folder / "best.json").write_text(json.dumps(best, indent=2) + "\n")
    return {
        "macro_f1": study.best_value,
        "best": best,
        "importances": importances,
        "trials": [{"macro_f1": trial.value, **trial.params} for trial in trials],
    }

"""The systems that `train` knows, and what they all do alike.

A system is a module with a `Settings` class, `train(examples, settings, folder)`, which fills an
empty folder, and `load(folder, settings)`, which gives its `Model`. `compare` scores what it
loads back from the folder, so a figure is always that of the saved model.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from contrasta.errors import ContrastaError, InputError

if TYPE_CHECKING:
    from contrasta.lab.corpora import Example
    from contrasta.model.folder import Manifest
    from contrasta.phases import Model


class System(NamedTuple):
    module: str
    summary: str
    libraries: tuple[str, ...] = ()


_BERT = ("torch", "transformers")
SYSTEMS = {
    "contrasta": System("..shipped.system", "the kind of model that ships"),
    "pipeline": System(
        ".pipeline",
        "two CRFs, a CNN-LSTM and span counts (Bonet-Jover et al.)",
        ("python-crfsuite", "spacy", "torch"),
    ),
    "random": System(".chance", "baseline: guesses, in the proportion of the classes"),
    "tfidf": System(".tfidf", "baseline: word TF-IDF and logistic regression"),
    "readability": System(".readability", "readability and a linear SVM (Pérez-Rosas et al.)"),
    "lstm": System(".lstm", "word embeddings and an LSTM (Rashkin et al.)", ("torch",)),
    "stylometry": System(".stylometry", "style and a random forest (Potthast et al.)", ("spacy",)),
    "word-categories": System(".categories", "the categories of a LIWC-format dictionary"),
    "bert": System(".bert", "a fine-tuned BERT (CiTIUS)", _BERT),
    "similarity": System(".similarity", "likeness to fake and to true articles (CiTIUS)", _BERT),
    "hybrid": System(".hybrid", "similarity, with cues for borderline cases (CiTIUS)", _BERT),
    "naive-bayes": System(".bayes", "word n-grams and Naive Bayes (CiTIUS)"),
}

_MIN_PER_CLASS = 2


def settings_of(system: str, values: Mapping[str, object]) -> Any:
    """A system's settings: its defaults, overridden by `values`, which may be strings."""
    from contrasta.lab.systems.settings import configure

    return configure(_module(system).Settings, values)


def setting_names(system: str) -> set[str]:
    return {field.name for field in fields(_module(system).Settings)}


def train_system(
    system: str,
    examples: Sequence["Example"],
    folder: Path,
    values: Mapping[str, object] | None = None,
) -> None:
    """Train a system into `folder`. If that fails, a model already there stays as it was."""
    from contrasta.lab.overlap import remember
    from contrasta.model.folder import Manifest, new_model

    settings = settings_of(system, values or {})
    check_trainable(examples)
    corpora = list(dict.fromkeys(example.corpus for example in examples))
    manifest = Manifest(system, settings.language, corpora, asdict(settings))
    libraries = ("numpy", "scikit-learn", *SYSTEMS[system].libraries)
    with new_model(folder, manifest, libraries) as draft:
        _module(system).train(examples, settings, draft)
        remember(draft, (example.text for example in examples))


def load_system(folder: Path, manifest: "Manifest") -> "Model":
    settings = settings_of(manifest.system, manifest.settings)
    model: Model = _module(manifest.system).load(folder, settings)
    return model


def check_trainable(examples: Sequence["Example"]) -> None:
    fake, true = (sum(example.fake is value for example in examples) for value in (True, False))
    if min(fake, true) < _MIN_PER_CLASS:
        raise InputError(
            f"training needs at least {_MIN_PER_CLASS} fake and {_MIN_PER_CLASS} true articles, "
            f"and has {fake} fake and {true} true"
        )


def _module(system: str) -> Any:
    if system not in SYSTEMS:
        raise ContrastaError(f"there is no system '{system}': choose from {', '.join(SYSTEMS)}")
    return import_module(SYSTEMS[system].module, __name__)

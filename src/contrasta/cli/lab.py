"""The commands for researchers: train, evaluate, compare, tune, experiments, stats and kappa."""

import argparse
import json
import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from contrasta.cli.options import count_of
from contrasta.errors import ContrastaError, InputError, MissingExtraError
from contrasta.lab.systems import SYSTEMS

if TYPE_CHECKING:
    from contrasta.lab.corpora import Example

Options = argparse.Namespace

_CORPUS = "a table, an FNDeepML file or folder, or a FLARES file (FILE#test for one split)"
_SETTINGS = {
    "seed": "the seed of every random choice (default 0)",
    "language": "the corpus's language, as an ISO 639 code (default es)",
    "encoder": "a pretrained model's name or folder (default BETO)",
    "spacy": "a spaCy pipeline's name or folder (default es_core_news_md)",
    "dictionary": "a LIWC-format dictionary",
    "db": "a fact-check store for the pipeline's phase 3",
}


def register(commands: Any) -> None:
    def add(name: str, run: Callable[[Options], None], summary: str, **more: Any) -> Any:
        parser = commands.add_parser(name, help=summary, description=summary, **more)
        parser.set_defaults(run=lambda options: run_lab(name, run, options))
        return parser

    systems = "\n".join(f"  {name:17}{system.summary}" for name, system in SYSTEMS.items())
    listing = {
        "epilog": f"systems:\n{systems}",
        "formatter_class": argparse.RawDescriptionHelpFormatter,
    }
    train = add("train", _train, "train a system on labelled corpora", **listing)
    train.add_argument("system", choices=SYSTEMS, metavar="SYSTEM", help="see below")

    evaluate = add("evaluate", _evaluate, "score a model on labelled corpora")
    evaluate.add_argument("--model", type=Path, metavar="DIR", help="default: the shipped model")
    evaluate.add_argument("--db", type=Path, metavar="FILE", help="also search these fact-checks")
    evaluate.add_argument("--quick", action="store_true", help="score the quick verdict")
    evaluate.add_argument(
        "--plots", type=Path, metavar="DIR", help="draw confusion and calibration"
    )

    compare = add("compare", _compare, "train and score several systems alike", **listing)
    compare.add_argument(
        "--systems",
        nargs="+",
        required=True,
        metavar="SYSTEM",
        help="each a system, SYSTEM:key=value,key=value, a model's folder, or 'shipped'",
    )
    compare.add_argument("--against", metavar="SYSTEM", help="of the paired test (default: best)")
    compare.add_argument(
        "--also", nargs="+", default=[], metavar="CORPUS", help="more to train on in every fold"
    )

    tune = add("tune", _tune, "search for the pipeline's best settings; run it again to go on")
    experiments = add("experiments", _experiments, "run tables 6 to 15 of Bonet-Jover et al.")
    experiments.add_argument(
        "--cross", nargs="+", default=[], metavar="CORPUS", help="other domains, for table 15"
    )
    for parser, seconds in ((tune, 3600), (experiments, 600)):
        parser.add_argument(
            "--budget",
            type=float,
            default=seconds,
            metavar="SECONDS",
            help=f"time for the search (default {seconds})",
        )
        parser.add_argument("--trials", type=count_of, metavar="N", help="stop at N trials in all")
    for parser in (compare, tune):
        parser.add_argument(
            "--protocol",
            choices=("splits", "sources"),
            default="splits",
            help="repeated 80/20 splits (the default), or folds that keep each source together",
        )
    for parser, folds in ((compare, 5), (tune, 5), (experiments, 10)):
        parser.add_argument(
            "--folds", type=count_of, default=folds, metavar="N", help=f"default {folds}"
        )
    for parser in (compare, experiments):
        parser.add_argument(
            "--test", nargs="+", metavar="CORPUS", help="test on these instead of on folds"
        )

    stats = add("stats", _stats, "describe an FNDeepML corpus")
    stats.add_argument("corpora", nargs="+", metavar="CORPUS", help="FNDeepML files or folders")
    kappa = add("kappa", _kappa, "measure the agreement of two annotations of one corpus")
    for name in ("first", "second"):
        kappa.add_argument(name, metavar=name.upper(), help="an FNDeepML file or folder")

    for parser in (train, evaluate, compare, tune, experiments):
        _add_corpora(parser)
    for parser in (train, compare, tune, experiments):
        required = parser is not compare
        parser.add_argument("-o", "--output", type=Path, required=required, metavar="DIR")
        _add_settings(parser)
    for parser in (evaluate, compare, tune, experiments, stats, kappa):
        parser.add_argument("--format", choices=("text", "json"), default="text")


def _add_corpora(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpora", nargs="+", metavar="CORPUS", help=_CORPUS)
    group = parser.add_argument_group("tables")
    group.add_argument("--text-column", metavar="NAME")
    group.add_argument("--label-column", metavar="NAME")
    group.add_argument("--fake-label", metavar="VALUE", help="the label of the fakes, such as 1")


def _add_settings(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("settings")
    for name, summary in _SETTINGS.items():
        group.add_argument(f"--{name}", help=summary)
    group.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="any other; repeatable"
    )
    group.add_argument("--settings", type=Path, metavar="FILE", help="JSON, as tune writes it")


def run_lab(name: str, command: Callable[[Options], None], options: Options) -> int:
    logging.basicConfig(format="contrasta: %(message)s")
    logging.getLogger("contrasta").setLevel(logging.INFO)
    try:
        command(options)
    except ModuleNotFoundError as error:
        raise MissingExtraError(f"contrasta {name}", "lab") from error
    return 0


def _read(paths: list[str], options: Options) -> list["Example"]:
    from contrasta.lab.corpora import Columns, read_corpora

    return read_corpora(
        paths, Columns(options.text_column, options.label_column, options.fake_label)
    )


def _settings(options: Options) -> dict[str, object]:
    values: dict[str, object] = {}
    if options.settings:
        try:
            values.update(json.loads(options.settings.read_bytes()))
        except (ValueError, TypeError) as error:
            raise InputError(f"{options.settings} is not a JSON object of settings") from error
    values.update(pair.partition("=")[::2] for pair in options.set)
    values.update({name: vars(options)[name] for name in _SETTINGS if vars(options)[name]})
    _check_store(values.get("db"))
    return values


def _check_store(db: object) -> None:
    if db and not Path(str(db)).is_file():
        raise InputError(f"{db}: there is no such fact-check store")


def _seed(values: Mapping[str, object]) -> int:
    from contrasta.lab.systems.settings import Common, configure

    return configure(Common, {"seed": values.get("seed", 0)}).seed


def _show(results: Mapping[str, Any], report: str, options: Options) -> None:
    """Print the results, and keep them in both forms where the command has an output folder."""
    as_json = json.dumps(results, ensure_ascii=False, indent=2)
    if folder := getattr(options, "output", None):
        (folder / "results.json").write_text(as_json + "\n", encoding="utf-8")
        (folder / "results.md").write_text(report + "\n", encoding="utf-8")
    print(as_json if options.format == "json" else report)


def _train(options: Options) -> None:
    from contrasta.lab.systems import settings_of, train_system

    values = _settings(options)
    settings_of(options.system, values)  # a mistyped setting is refused before any reading
    train_system(options.system, _read(options.corpora, options), options.output, values)
    logging.getLogger(__name__).info("the model is in %s", options.output)


def _evaluate(options: Options) -> None:
    from contrasta.lab.evaluation import evaluate
    from contrasta.lab.tables import evaluation_report

    _check_store(options.db)
    examples = _read(options.corpora, options)
    scores = evaluate(examples, options.model, db=options.db, quick=options.quick)
    _show(scores, evaluation_report(scores), options)
    if options.plots:
        from contrasta.lab.plots import plot_verdicts

        if "macro_f1" not in scores:
            raise ContrastaError("there is nothing to plot: no article is labelled fake or true")
        plot_verdicts({scores["system"]: scores}, options.plots)


def _compare(options: Options) -> None:
    from tempfile import TemporaryDirectory

    from contrasta.lab.comparison import compare, entrants_of
    from contrasta.lab.folds import article_folds, given_fold
    from contrasta.lab.plots import plot_verdicts
    from contrasta.lab.tables import comparison_report

    values = _settings(options)
    entrants = entrants_of(options.systems, values)
    examples, extra = _read(options.corpora, options), _read(options.also, options)
    if options.test:
        folds = [given_fold(examples, _read(options.test, options))]
    else:
        folds = article_folds(examples, options.protocol, options.folds, _seed(values))
    folds = [fold.with_extra(extra) for fold in folds]
    with TemporaryDirectory() as scratch:
        scores = compare(entrants, folds, options.output or Path(scratch), options.against)
    _show(scores, comparison_report(scores), options)
    if options.output:
        plot_verdicts(scores["systems"], options.output)


def _tune(options: Options) -> None:
    from contrasta.lab.folds import article_folds
    from contrasta.lab.tuning import Budget, tune, tuning_report

    values = _settings(options)
    folds = article_folds(
        _read(options.corpora, options), options.protocol, options.folds, _seed(values)
    )
    results = tune(folds, values, options.output, Budget(options.budget, options.trials))
    _show(results, tuning_report(results), options)


def _experiments(options: Options) -> None:
    from contrasta.lab.experiments import Experiments
    from contrasta.lab.tuning import Budget

    experiments = Experiments(
        _read(options.corpora, options),
        _read(options.test or [], options),
        _settings(options),
        options.folds,
    )
    domains = [_read([path], options) for path in options.cross]
    budget = Budget(options.budget, options.trials)
    _show(*experiments.run(options.output, budget, domains), options)


def _stats(options: Options) -> None:
    from contrasta.lab.corpora import read_annotations
    from contrasta.lab.statistics import describe, statistics_report

    results = describe(read_annotations(options.corpora))
    _show(results, statistics_report(results), options)


def _kappa(options: Options) -> None:
    from contrasta.lab.agreement import agreement, agreement_report
    from contrasta.lab.corpora import read_annotations

    results = agreement(read_annotations([options.first]), read_annotations([options.second]))
    _show(results, agreement_report(results), options)

"""The commands that make and study the shipped models."""

import argparse
import json
from pathlib import Path
from typing import Any

from contrasta.cli.lab import run_lab


def register(commands: Any) -> None:
    def add(name: str, run: Any, summary: str) -> Any:
        parser = commands.add_parser(name, help=summary, description=summary)
        parser.add_argument(
            "data",
            type=Path,
            metavar="DATA",
            help="the corpora's folder",
        )
        parser.set_defaults(run=lambda options: run_lab(name, run, options))
        return parser

    build = add("build-model", _build, "train the shipped model from public corpora")
    matcher = add("build-matcher", _build_matcher, "train the models that match fact-checks")
    for parser, reused in ((build, "encoder"), (matcher, "network")):
        parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
        parser.add_argument(
            "--work", type=Path, metavar="DIR", help="for checkpoints (default: DATA/checkpoints)"
        )
        parser.add_argument(
            f"--{reused}-from", type=Path, metavar="DIR", help=f"reuse this model's {reused}"
        )
    rarity = add("build-rarity", _build_rarity, "count how rare each word is, for the matcher")
    rarity.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")
    measured = add("measure-model", _measure_model, "measure the shipped model on its frozen sets")
    measured.add_argument("--model", type=Path, metavar="DIR", help="a rebuilt model instead")
    add("measure-matcher", _measure_matcher, "measure the shipped matcher on its frozen sets")
    narratives = add("build-narratives", _build_narratives, "fit the models that group messages")
    narratives.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    add("measure-narratives", _measure_narratives, "measure the grouping of real messages")
    add("ablate", _ablate, "measure what each ingredient adds to the shipped verdict")


def _build(options: argparse.Namespace) -> None:
    from contrasta.lab.shipped.build import build

    work = options.work or options.data / "checkpoints"
    build(options.data, options.output, work, options.encoder_from)


def _build_matcher(options: argparse.Namespace) -> None:
    from contrasta.lab.matcher.build import build

    work = options.work or options.data / "checkpoints"
    build(options.data, options.output, work, options.network_from)


def _build_rarity(options: argparse.Namespace) -> None:
    from contrasta.lab.matcher.lexical import write_rarity
    from contrasta.lab.matcher.material import Material

    write_rarity(Material(options.data), options.output)


def _measure_model(options: argparse.Namespace) -> None:
    from contrasta.lab.shipped.measures import measure

    print(json.dumps(measure(options.data, options.model), indent=2))


def _measure_matcher(options: argparse.Namespace) -> None:
    from contrasta.lab.matcher.measures import measure

    print(json.dumps(measure(options.data), indent=2))


def _build_narratives(options: argparse.Namespace) -> None:
    from contrasta.lab.narratives.build import build

    build(options.data, options.output)


def _measure_narratives(options: argparse.Namespace) -> None:
    from contrasta.lab.narratives.measures import measure

    print(json.dumps(measure(options.data), indent=2))


def _ablate(options: argparse.Namespace) -> None:
    from contrasta.lab.shipped.ablation import ablation_table

    print(ablation_table(options.data))

"""The commands that make and study the shipped model: build-model and ablate."""

import argparse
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
            help="the corpora's folder; what it lacks is downloaded",
        )
        parser.set_defaults(run=lambda options: run_lab(name, run, options))
        return parser

    build = add("build-model", _build, "train and measure the shipped model from public corpora")
    build.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    build.add_argument(
        "--work", type=Path, metavar="DIR", help="for checkpoints (default: DATA/checkpoints)"
    )
    build.add_argument(
        "--encoder-from", type=Path, metavar="DIR", help="reuse this model's encoder"
    )
    add("ablate", _ablate, "measure what each ingredient adds to the shipped verdict")


def _build(options: argparse.Namespace) -> None:
    from contrasta.lab.shipped.build import build

    work = options.work or options.data / "checkpoints"
    build(options.data, options.output, work, options.encoder_from)


def _ablate(options: argparse.Namespace) -> None:
    from contrasta.lab.shipped.verdict_scores import ablation_table

    print(ablation_table(options.data))

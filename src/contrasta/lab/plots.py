"""Confusion, calibration and importance plots, as PNG files."""

from collections.abc import Mapping
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

_COLUMNS = 4


def plot_verdicts(systems: Mapping[str, Mapping[str, Any]], folder: Path) -> None:
    """Write confusion.png and calibration.png, each with a panel per system."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, draw in (("confusion", _confusion), ("calibration", _calibration)):
        columns = min(len(systems), _COLUMNS)
        rows = ceil(len(systems) / columns)
        figure = Figure((3.4 * columns, 3.4 * rows), layout="constrained")
        for position, (system, scores) in enumerate(systems.items(), 1):
            axes = figure.add_subplot(rows, columns, position)
            axes.set_title(system.replace(":", "\n"), fontsize=10, parse_math=False)
            draw(axes, scores)
        figure.savefig(folder / f"{name}.png")


def plot_importances(importances: Mapping[str, float], file: Path) -> None:
    figure = Figure((6, 1.2 + 0.3 * len(importances)), layout="constrained")
    axes = figure.add_subplot(title="What mattered", xlabel="share of the importance")
    names = sorted(importances, key=importances.__getitem__)
    axes.barh(names, [importances[name] for name in names])
    figure.savefig(file)


def _confusion(axes: Any, scores: Mapping[str, Any]) -> None:
    counts, labels = np.array(scores["confusion"]), list(scores["classes"])
    axes.imshow(counts, cmap="Blues", vmin=0)
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if count > counts.max() / 2 else "black"
        axes.text(column, row, count, ha="center", va="center", color=colour)
    axes.set_xticks(range(len(labels)), labels)
    axes.set_yticks(range(len(labels)), labels)
    axes.set(xlabel="predicted", ylabel="gold")


def _calibration(axes: Any, scores: Mapping[str, Any]) -> None:
    said, seen, sizes = np.array([list(found.values()) for found in scores["calibration"]]).T
    axes.plot([0, 1], [0, 1], ":", color="grey")
    axes.plot(said, seen)
    axes.scatter(said, seen, 10 + 300 * sizes / sizes.sum())
    axes.text(0, 0.95, f"error {scores['calibration_error']:.3f}")
    axes.set(xlabel="p_fake", ylabel="share that is fake")

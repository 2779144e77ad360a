"""The small fitted models that turn named features into log-odds."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

Features = Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Linear:
    weights: dict[str, float]
    bias: float

    def __call__(self, features: Features) -> float:
        return self.bias + sum(weight * features[name] for name, weight in self.weights.items())


class Layered:
    """With one small hidden layer."""

    def __init__(
        self,
        inputs: Mapping[str, list[float]],
        biases: list[float],
        outputs: list[float],
        bias: float,
    ) -> None:
        self._names = list(inputs)
        self._inputs, self._biases = np.array(list(inputs.values())), np.array(biases)
        self._outputs, self._bias = np.array(outputs), bias

    def __call__(self, features: Features) -> float:
        hidden = np.array([features[name] for name in self._names]) @ self._inputs + self._biases
        return float(np.tanh(hidden) @ self._outputs + self._bias)

"""The network in training: its weights, their rounded copy, each thread's gradients, and the optimiser's state."""

import itertools
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from donjon.search.native import native
from donjon.search.network import NetworkFile
from donjon_tools.training.arrays import Floats, aligned_bytes, aligned_zeros
from donjon_tools.training.distil import model
from donjon_tools.training.distil.model import Model
from donjon_tools.training.kernels import kernels
from donjon_tools.training.scale import TEACHER_SCALE

SPARSITY = 1e-6  # the loss for each unit of the products' sum: zeros cost the engine nothing

Spread = Callable[[Callable[[int], Any]], Iterable[Any]]  # calls a function with each thread's number, in parallel


class Student:
    """`state` has every array that a checkpoint needs. backprop.pxi explains `discount`."""

    def __init__(self, network: NetworkFile, threads: int, discount: float = 0) -> None:
        start, zones, width = model.dequantise(network), network.zones, network.width
        rows = len(start.inputs)
        self._network = network._replace(weights=b"")
        self._inputs = aligned_zeros(rows + native.INPUTS, 3, width)
        self._row_states = np.zeros((rows + native.INPUTS, 2), np.uint32)
        self._heads = np.stack([model.blank_heads(width, native.OUTPUT_BUCKETS + 1)] * 3)
        self._bias = np.zeros((3, width), np.float32)
        self._steps = np.zeros((), np.int64)
        self._inputs[:, 0] = _split_shared(start.inputs.reshape(zones, -1)).reshape(-1, width)
        self._heads[0], self._bias[0] = _split_shared(start.heads), start.bias
        self._head_limits = model.head_limits(width)

        self._rounded = aligned_bytes(len(network.weights))
        self._stored = model.stored_parts(self._rounded, zones, width)
        self._rounded[:] = np.frombuffer(network.weights, np.uint8)
        self._input_gradients = aligned_zeros(threads, rows + 1, width + kernels.ROW_PADDING)
        self._head_gradients = aligned_zeros(threads, *start.heads.shape)
        self._hits = np.zeros((threads, rows + 1), np.uint32)
        self.learners = [
            kernels.Learner(network, self._rounded, inputs, hits, heads, TEACHER_SCALE, SPARSITY, discount)
            for inputs, hits, heads in zip(self._input_gradients, self._hits, self._head_gradients, strict=True)
        ]
        self.state: dict[str, NDArray[Any]] = {
            "inputs": self._inputs,
            "row_states": self._row_states,
            "heads": self._heads,
            "bias": self._bias,
            "steps": self._steps,
            "rounded": self._rounded,
        }

    @property
    def steps(self) -> int:
        """Since the optimiser's state was new."""
        return int(self._steps)

    def network(self) -> NetworkFile:
        """The network as it is now."""
        return self._network._replace(weights=self._rounded.tobytes())

    def blend_into(self, average: Model, share: float) -> None:
        """Move `average` that share of the way to the weights before rounding. Zone by zone, to stay in the cache."""
        *zones, shared = self._inputs[:, 0].reshape(-1, native.INPUTS, self._network.width)
        inputs = zip(np.split(average.inputs, len(zones)), (own + shared for own in zones), strict=True)
        rest = (average.bias, self._bias[0]), (average.heads, self._heads[0, :-1] + self._heads[0, -1])
        for mean, latest in itertools.chain(inputs, rest):
            mean += share * (latest - mean)

    def step(self, rate: float, decay: float, spread: Spread, flush: bool = True) -> None:
        """Move the weights against the gradients. Without `flush` rare inputs wait, and `state` is not whole."""
        arrays = self._inputs, self._row_states, self._input_gradients, self._hits, self._stored["inputs"]
        threads = len(self.learners)
        jobs = spread(lambda part: kernels.step_inputs(*arrays, rate, decay, flush, part, threads))
        self._steps += 1
        bias_gradients = self._input_gradients[:, -1, : self._network.width]
        head_gradient = self._head_gradients.sum(axis=0)
        self._adam(self._bias, bias_gradients.sum(axis=0), rate, decay)
        self._adam(self._heads, np.vstack([head_gradient, head_gradient.sum(axis=0)]), rate, decay)
        bias_gradients[:] = self._head_gradients[:] = 0
        own, shared = self._heads[0, :-1], self._heads[0, -1]
        heads = (own + shared).clip(-self._head_limits, self._head_limits)
        own[:] = heads - shared
        model.store_layers(self._bias[0], heads, self._stored)
        list(jobs)

    def _adam(self, state: Floats, gradient: Floats, rate: float, decay: float) -> None:
        """As optimiser.pxi's."""
        values, momentum, variance = state
        momentum += 0.1 * (gradient - momentum) + 1e-25
        variance += 0.005 * (gradient * gradient - variance) + 1e-25
        values *= 1 - rate * decay
        values -= rate * (1 - 0.995**self.steps) ** 0.5 * momentum / np.sqrt(variance + 1e-14)


def _split_shared(groups: Floats) -> Floats:
    """Each group's own part, then the part that they share."""
    shared = groups.mean(axis=0)
    return np.vstack([groups - shared, shared])

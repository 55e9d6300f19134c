"""The roots that training lines start from: the latest positions of the student's own games, and random endings."""

import math

import numpy as np
from numpy.typing import NDArray

from donjon import Board
from donjon.search.limits import Limits
from donjon.search.native import native
from donjon_tools.training.kernels import kernels

CAPACITY = 4_000_000  # roots; some 35,000 games, so that a batch seldom has two roots of one
CLUSTER = 32
SPLICED_SHARE = 0.8  # of the roots drawn, so that a line seldom starts from a position that has been seen
CHESS960_SHARE = 0.1
ENDINGS_SHARE = 0.04
MOST_NOISE = 40  # search units, added to the evaluation so that games differ

Roots = NDArray[np.uint8]

_ORDER = 6  # the place of Root.order among a root's 32-bit words
_MATERIAL = 15  # and of Root.material among its 16-bit ones


def play_games(core: native.Core, depth: int, wanted: int, rng: np.random.Generator) -> bytes:
    """At least `wanted` roots."""
    core.clear_table()
    core.clear_histories()
    roots = bytearray(kernels.random_endings(round(wanted * ENDINGS_SHARE), random_seed(rng)))
    while len(roots) < wanted * kernels.ROOT_BYTES:
        start = Board.from_chess960_pos(int(rng.integers(960))) if rng.random() < CHESS960_SHARE else Board()
        limits = Limits(depth=depth, noise=int(rng.integers(5, MOST_NOISE)))
        roots += kernels.roots_of_game(start, core.self_play(start, limits, random_seed(rng)), random_seed(rng))
    return bytes(roots)


def random_seed(rng: np.random.Generator) -> int:
    """For the compiled loops."""
    return int(rng.integers(1 << 63))


class Pool:
    """A ring of roots: the newest take the places of the oldest."""

    def __init__(self, roots: Roots | None = None, added: int = 0) -> None:
        self._ring = np.zeros((CAPACITY, kernels.ROOT_BYTES), np.uint8)
        self.added = added
        if roots is not None:
            self.roots[:] = roots

    @property
    def roots(self) -> Roots:
        """Those that it holds."""
        return self._ring[: self.added]

    def add(self, packed: bytes) -> None:
        """Take in what `play_games` gave."""
        roots = np.frombuffer(packed, np.uint8).reshape(-1, kernels.ROOT_BYTES)
        self._ring[(self.added + np.arange(len(roots))) % CAPACITY] = roots
        self.added += len(roots)

    def draw(self, total: int, rng: np.random.Generator) -> Roots:
        """Random roots, most of them spliced with each other."""
        roots = self._ring[rng.integers(len(self.roots), size=total)]
        spliced, kept = np.split(roots, [round(total * SPLICED_SHARE)])
        spliced = by_material(spliced)
        kernels.splice_roots(spliced, random_seed(rng))
        return np.vstack([kept, spliced])


def by_material(roots: Roots) -> Roots:
    """A sorted copy."""
    ordered: Roots = roots[roots.view(np.uint16)[:, _MATERIAL].argsort(kind="stable")]
    return ordered


def into_batches(roots: Roots, batches: int, rng: np.random.Generator) -> Roots:
    """Each is made of clusters with like kings, whose weights then stay in the cache."""
    cluster = math.gcd(len(roots) // batches, CLUSTER)
    clusters = roots[roots.view(np.uint32)[:, _ORDER].argsort(kind="stable")].reshape(-1, cluster, roots.shape[1])
    picks = np.sort(rng.permutation(len(clusters)).reshape(batches, -1), axis=1)
    batched: Roots = clusters[picks].reshape(batches, -1, roots.shape[1])
    return batched

"""The distillation loop: rounds of games and batches, the learning rate, the running average, and checkpoints."""

import math
import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import NamedTuple, TypeVar

import numpy as np

from donjon.errors import NetworkError
from donjon.formats.saving import write_atomically
from donjon.interrupts import signals_deferred
from donjon.search.native import native
from donjon.search.network import VERSION, NetworkFile, read_network
from donjon.search.win_curve import WinCurve
from donjon_tools.training.archive import damaged, load_archive, save_archive
from donjon_tools.training.data.games import DataError
from donjon_tools.training.distil import model
from donjon_tools.training.distil.ordering import reordered
from donjon_tools.training.distil.pool import Pool, Roots, into_batches, play_games, random_seed
from donjon_tools.training.distil.settings import USUAL_WIDTH, USUAL_ZONES, ZONE_MAPS, Settings
from donjon_tools.training.distil.student import Student
from donjon_tools.training.kernels import kernels
from donjon_tools.training.plot import plot_loss
from donjon_tools.training.scale import TEACHER_CURVE

CHECKPOINT_VERSION = 2
CHECKPOINT_SECONDS = 300.0
LINE_PLIES = 12
SIDE_MOVES = 3  # at each ply of a line
LINE_DISCOUNT = 0.8  # of the miss that a sample shares with those just before it
ROUND_BATCHES = 64  # games are played, and the average is brought up to date, once in so many batches
LINES_PER_ROOT = 4  # on average, in the root's time in the pool
FIRST_ROUNDS = 4  # how many rounds' games fill an empty pool
WEIGHT_DECAY = 0.01
WARM_UP_STEPS = 300
EARLY_SAMPLES = 300e6  # until then the rate is higher, falling as the root of the samples
EARLY_BOOST = 3.0  # at most
DECAY_SHARE = 2 / 3  # of the run, over which the rate falls to zero
AVERAGE_SHARE = 0.04  # of the samples so far, that the running average spans
LONGEST_AVERAGE = 400e6  # samples
PLOT_POINTS = 500

Result = TypeVar("Result")


class Status(NamedTuple):
    """After a round. `error` is the root mean square of the misses in expected score, on that round's new samples."""

    samples: int
    error: float
    density: float  # the share of the pairwise products that are not zero


def distil(
    teacher: kernels.Teacher, settings: Settings, out: str, threads: int, report: Callable[[Status], object]
) -> NetworkFile:
    """Train, or resume from `out`'s checkpoint, until the samples are reached.

    The network, its checkpoint and its loss plot are written now and then, and at the end. A signal waits for the end
    of its round, and saves them too.
    """
    with ThreadPoolExecutor(threads) as executor:
        run = _Run(teacher, settings, out, executor, threads)
        saved_at = time.monotonic()
        try:
            while not run.finished:
                with signals_deferred():
                    report(run.train_round())
                    if time.monotonic() > saved_at + CHECKPOINT_SECONDS:
                        run.save()
                        saved_at = time.monotonic()
            return run.save()
        except KeyboardInterrupt:
            run.save()
            raise


def _first_network(settings: Settings) -> NetworkFile:
    if settings.start:
        network = read_network(settings.start)
        if network.version != VERSION:
            raise NetworkError(f"{settings.start} has format {network.version}: go on from it with `donjon train`")
        return network
    zones, width = settings.zones or USUAL_ZONES, settings.width or USUAL_WIDTH
    weights = model.quantise(model.random_model(zones, width, np.random.default_rng(settings.seed)))
    return NetworkFile(VERSION, ZONE_MAPS[zones], width, TEACHER_CURVE, weights)


class _Run:
    def __init__(self, teacher: kernels.Teacher, settings: Settings, out: str, executor: Executor, threads: int):
        self._teacher, self._settings, self._out = teacher, settings, out
        self._executor, self._threads = executor, threads
        self._checkpoint = f"{out}.checkpoint"
        if os.path.exists(self._checkpoint):
            self._resume()
        elif os.path.exists(out):
            raise DataError(f"{out} exists, and has no checkpoint to resume from: name another file")
        else:
            self._begin(_first_network(settings), settings.start or out)
            self._save_checkpoint()  # so that a file that cannot be written is an error at once
        self._cores = [native.Core(native.Network(self._student.network())) for _ in range(threads)]

    def _begin(self, network: NetworkFile, source: str) -> None:
        for name in ("width", "zones"):
            if getattr(self._settings, name) not in (None, getattr(network, name)):
                raise DataError(f"{source} has {name} {getattr(network, name)}, not {getattr(self._settings, name)}")
        self._student, self._pool = Student(network, self._threads, LINE_DISCOUNT), Pool()
        self._average = model.dequantise(network)
        self._samples, self._seconds_offset = network.samples, network.seconds - time.process_time()
        self._history: list[Status] = []

    def _resume(self) -> None:
        notes, arrays = load_archive(self._checkpoint, "distil")
        try:
            zone_map, curve = bytes(notes["zone_map"]), WinCurve(*map(tuple, notes["curve"]))
            network = NetworkFile(VERSION, zone_map, notes["width"], curve, arrays["rounded"].tobytes())
            self._begin(network._replace(samples=notes["samples"], seconds=notes["seconds"]), self._checkpoint)
            for name, array in self._arrays().items():
                array[...] = arrays[name]
            self._pool = Pool(arrays["roots"], notes["roots_added"])
            self._history = [Status(*status) for status in notes["history"]]
        except DataError:
            raise
        except (KeyError, TypeError, ValueError):
            raise damaged(self._checkpoint) from None

    def _arrays(self) -> dict[str, np.ndarray]:
        return self._student.state | {f"average_{name}": part for name, part in self._average._asdict().items()}

    @property
    def finished(self) -> bool:
        return self._samples >= self._settings.samples

    def save(self) -> NetworkFile:
        """In mid-run the running average plays better than the latest weights. At the end the rate is zero."""
        network = self._save_checkpoint()
        if not self.finished:
            network = network._replace(weights=model.quantise(self._average))
        if self._pool.added:
            network = reordered(network, self._pool.roots)
        write_atomically(self._out, network.pack())
        if self._history:
            groups = np.array_split(np.array(self._history), min(len(self._history), PLOT_POINTS))
            samples, errors, _ = zip(*(group.mean(axis=0) for group in groups), strict=True)
            plot_loss(samples, {"new positions": errors}, "error in expected score", f"{self._out}.loss.png")
        return network

    def _save_checkpoint(self) -> NetworkFile:
        seconds = round(self._seconds_offset + time.process_time())
        network = self._student.network()._replace(samples=self._samples, seconds=seconds)
        notes = {name: getattr(network, name) for name in ("width", "curve", "samples", "seconds")}
        notes |= {"zone_map": list(network.zone_map), "roots_added": self._pool.added, "history": self._history}
        save_archive(self._checkpoint, CHECKPOINT_VERSION, notes, self._arrays() | {"roots": self._pool.roots})
        return network

    def train_round(self) -> Status:
        """Chance follows from the seed and the samples so far, so a resumed run goes on as it would have."""
        settings = self._settings
        rng = np.random.default_rng([settings.seed, self._samples])
        self._play(rng)
        totals = np.zeros(3)
        batches = self._draw(rng)
        for number, batch in enumerate(batches, 1):
            if not self.finished:
                totals += self._step(batch, rng, is_last=number == len(batches))
        span = min(AVERAGE_SHARE * self._samples, LONGEST_AVERAGE)
        self._student.blend_into(self._average, min(totals[0] / max(span, 1), 1))
        loss, products = totals[1:] / max(totals[0], 1)
        self._history.append(Status(self._samples, math.sqrt(loss), products / len(self._average.bias)))
        return self._history[-1]

    def _play(self, rng: np.random.Generator) -> None:
        """The student plays as it now is, so the recipe needs no earlier network."""
        network = native.Network(self._student.network())
        rounds = 1 if self._pool.added or not self._samples else FIRST_ROUNDS
        wanted = rounds * ROUND_BATCHES * self._settings.batch // LINES_PER_ROOT
        seeds = [random_seed(rng) for _ in self._cores]

        def play(thread: int) -> bytes:
            self._cores[thread].use_network(network)
            own_rng = np.random.default_rng(seeds[thread])
            return play_games(self._cores[thread], self._settings.depth, wanted // self._threads + 1, own_rng)

        for roots in self._spread(play):
            self._pool.add(roots)

    def _draw(self, rng: np.random.Generator) -> Roots:
        total, rngs = ROUND_BATCHES * self._settings.batch, rng.spawn(self._threads)
        shares = self._spread(lambda thread: self._pool.draw((total + thread) // self._threads, rngs[thread]))
        return into_batches(np.vstack(list(shares)), ROUND_BATCHES, rng)

    def _step(self, batch: Roots, rng: np.random.Generator, is_last: bool) -> np.ndarray:
        """One update. Returns the sums that `Learner.learn_lines` does."""
        shares, seeds = np.array_split(batch, self._threads), [random_seed(rng) for _ in range(self._threads)]

        def learn(thread: int) -> tuple[int, float, float]:
            learner = self._student.learners[thread]
            return learner.learn_lines(self._teacher, shares[thread], LINE_PLIES, SIDE_MOVES, seeds[thread])

        totals: np.ndarray = np.sum(list(self._spread(learn)), axis=0)
        warm = min((self._student.steps + 1) / WARM_UP_STEPS, 1)
        boost = min(max(math.sqrt(EARLY_SAMPLES / (self._samples + 1)), 1), EARLY_BOOST)
        left = min((1 - self._samples / self._settings.samples) / DECAY_SHARE, 1)
        self._student.step(self._settings.rate * warm * boost * left, WEIGHT_DECAY, self._spread, flush=is_last)
        self._samples += int(totals[0])
        return totals

    def _spread(self, job: Callable[[int], Result]) -> Iterator[Result]:
        return self._executor.map(job, range(self._threads))

from typing import Final, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from donjon import Board
from donjon.search.network import NetworkFile

_Floats: TypeAlias = NDArray[np.float32]
_Bytes: TypeAlias = NDArray[np.uint8]
_Counts: TypeAlias = NDArray[np.uint32]

MAX_SAMPLES: Final[int]
PART_LIMIT: Final[float]
HEAD_TAIL: Final[int]
LONGEST_LINE: Final[int]
ROOT_BYTES: Final[int]
ROW_PADDING: Final[int]

@final
class Chunk:
    def __init__(self, zone_map: bytes, capacity: int) -> None: ...
    @property
    def zones(self) -> int: ...
    @property
    def family_count(self) -> int: ...
    @property
    def positions(self) -> int: ...
    @property
    def capacity(self) -> int: ...
    def clear(self) -> None: ...
    def add_game(self, start: Board, entries: bytes, result: int) -> None: ...

@final
class Walker:
    def __init__(self, file: NetworkFile, zone_map: bytes) -> None: ...
    def walk(self, start: Board, seed: int, samples: int, limits: bytes) -> tuple[bytearray, list[bytes]]: ...

@final
class Teacher:
    def __init__(self, inputs: NDArray[np.int16], tables: NDArray[np.int32], heads: _Bytes) -> None: ...
    def score(self, board: Board) -> float: ...
    def label(self, board: Board) -> float | None: ...

@final
class Learner:
    def __init__(
        self,
        file: NetworkFile,
        weights: _Bytes,
        input_gradient: _Floats,
        hits: _Counts,
        head_gradient: _Floats,
        score_scale: float,
        sparsity: float,
        discount: float,
    ) -> None: ...
    def learn_lines(
        self, teacher: Teacher, roots: _Bytes, plies: int, side_moves: int, seed: int
    ) -> tuple[int, float, float]: ...
    def learn_records(
        self, records: list[tuple[Board, bytes, int]], result_share: float
    ) -> tuple[int, float, float]: ...

def roots_of_game(start: Board, plies: list[tuple[int, int]], seed: int) -> bytes: ...
def random_endings(total: int, seed: int) -> bytes: ...
def splice_roots(roots: NDArray[np.uint8], seed: int) -> None: ...
def fill_products(file: NetworkFile, roots: _Bytes, products: _Bytes) -> None: ...
def step_inputs(
    state: _Floats,
    row_states: _Counts,
    gradients: _Floats,
    hits: _Counts,
    rounded: NDArray[np.int8],
    rate: float,
    decay: float,
    flush: bool,
    part: int,
    parts: int,
) -> None: ...
def read_answers(entries: bytearray, output: bytes) -> int: ...
def run_batch(
    chunk: Chunk,
    picks: NDArray[np.uint32],
    weights: _Floats,
    gradient: _Floats | None,
    score_scale: float,
    result_share: float,
) -> tuple[float, int]: ...
def outputs(chunk: Chunk, weights: _Floats) -> list[float]: ...
def adam_step(
    state: _Floats, gradients: _Floats, weights: _Floats, rate: float, decay: float, scale: float, part: int, parts: int
) -> None: ...

from typing import Final, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from donjon import Board

_Floats: TypeAlias = NDArray[np.float32]

MAX_SAMPLES: Final[int]
PART_LIMIT: Final[float]

@final
class Chunk:
    def __init__(self, zones: int, capacity: int) -> None: ...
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
    def __init__(self, width: int, zones: int, weights: bytes) -> None: ...
    def walk(self, start: Board, seed: int, samples: int, limits: bytes) -> tuple[bytearray, list[bytes]]: ...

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

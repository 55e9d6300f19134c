from collections.abc import Callable, Sequence
from typing import Final, Literal, Protocol, TypeAlias, final

from donjon.core.rules import Board, Move
from donjon.search.limits import Limits
from donjon.search.network import NetworkFile

MAX_DEPTH: Final[int]
MAX_PERFT_DEPTH: Final[int]
MAX_MATE_MOVES: Final[int]
MAX_THREADS: Final[int]
WORKER_BYTES: Final[int]
MATE_SCORE: Final[int]
MATE_THRESHOLD: Final[int]
TABLE_WIN_SCORE: Final[int]
TABLE_WIN_THRESHOLD: Final[int]
IS_DEBUG_BUILD: Final[bool]
PARAMETERS: Final[list[tuple[str, int, int, int]]]

INPUTS: Final[int]
MAX_KING_ZONES: Final[int]
OUTPUT_BUCKETS: Final[int]
SCORE_SCALE: Final[int]
WIDTH_STEP: Final[int]
MAX_WIDTH: Final[int]
HIDDEN_ONE: Final[int]
OUTPUT_ONE: Final[int]
LAYERED_WIDTH_STEP: Final[int]
MAX_LAYERED_WIDTH: Final[int]
ACCUMULATOR_ONE: Final[int]
PRODUCT_ONE: Final[int]
PRODUCT_SHIFT: Final[int]
SPARSE_WEIGHT_ONE: Final[int]
SPARSE_ONE: Final[int]
SPARSE_OUTPUTS: Final[int]
DENSE_WIDTH: Final[int]
DENSE_WEIGHT_ONE: Final[int]
ACTIVATION_ONE: Final[int]
DENSE_ONE: Final[int]

# depth, seldepth, score, bound, pv
RawLine: TypeAlias = tuple[int, int, int, Literal["lower", "upper"] | None, tuple[Move, ...]]
# lines, nodes, milliseconds, hashfull, tbhits
RawReport: TypeAlias = tuple[list[RawLine], int, int, int, int]

class _Observer(Protocol):
    def on_lines(self, raw: RawReport) -> None: ...
    def on_current_move(self, depth: int, move: Move, number: int) -> None: ...

class _Tables(Protocol):
    def capsule(self) -> object: ...

def weights_size(version: int, width: int, zones: int) -> int: ...
def physical_memory() -> int: ...
def perft(board: Board, depth: int, poll: Callable[[], object] | None = None) -> int: ...
def see_at_least(board: Board, move: Move, threshold: int) -> bool: ...
def set_parameter(name: str, value: int) -> None: ...
def time_limits(limits: Limits) -> tuple[int, int]: ...

@final
class Network:
    def __init__(self, file: NetworkFile) -> None: ...

@final
class Core:
    table_age: int
    def __init__(self, network: Network) -> None: ...
    def resize_table(self, megabytes: int) -> None: ...
    def resize_workers(self, total: int) -> None: ...
    def clear_table(self) -> None: ...
    def table_memory(self) -> memoryview: ...
    def network_memory(self) -> memoryview: ...
    def clear_histories(self) -> None: ...
    def use_network(self, network: Network) -> None: ...
    def use_tables(self, tables: _Tables | None, most_pieces: int, fifty_move_rule: bool) -> None: ...
    def start_clock(self) -> None: ...
    def prepare(
        self, board: Board, tiers: dict[Move, int], limits: Limits, noise: int, observer: _Observer | None
    ) -> None: ...
    def run(self, index: int) -> None: ...
    def finish(self) -> RawReport: ...
    def self_play(self, start: Board, limits: Limits, seed: int) -> list[tuple[int, int]]: ...
    @property
    def settled_mates(self) -> int: ...
    def stop(self) -> None: ...
    def ponderhit(self) -> None: ...
    def evaluate(self, board: Board, without: int = ...) -> int: ...
    def evaluate_incrementally(self, board: Board, stride: int) -> int: ...

@final
class Workbench:
    def new_search(self) -> None: ...
    def store(
        self,
        key: int,
        depth: int,
        score: int = 0,
        move: int = 0,
        exact: bool = False,
        ply: int = 0,
        halfmove_clock: int = 0,
    ) -> None: ...
    def probe(self, key: int, ply: int = 0, halfmove_clock: int = 0) -> tuple[int, int, int] | None: ...
    def pick_moves(
        self,
        board: Board,
        tt_move: Move | int = 0,
        killer: Move | int = 0,
        noisy_only: bool = False,
        skip_quiet_after: int = -1,
        history_seed: int = 0,
    ) -> list[Move]: ...
    def quiet_history(self, move: Move) -> int: ...
    def deepens(
        self,
        spent: float,
        depth: int = 10,
        score: int = 0,
        legal_moves: int = 20,
        best_move_share: int = 70,
        stable_depths: int = 4,
        unrest: int = 0,
        score_drop: int = 0,
        pondering: bool = False,
    ) -> bool: ...
    def stops_at_ponderhit(self) -> bool: ...
    def best_thread(
        self,
        results: Sequence[tuple[int, int, int] | None],
        lines: int = 1,
        depth_limit: int = ...,
        mate_limit: int = 0,
    ) -> int: ...

"""The owner of one engine's search: its table, threads and network. Internal; `donjon.Engine` is the public face."""

import functools
import threading
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Concatenate, NamedTuple, ParamSpec, TypeVar

from donjon.core.rules import Board
from donjon.errors import ResourceError
from donjon.results import Report
from donjon.search.latch import Latch
from donjon.search.limits import Limits
from donjon.search.loading import load_network, shipped_network
from donjon.search.memory import require_memory
from donjon.search.native import native
from donjon.search.reporting import Listener, Reporter, game_over_report
from donjon.search.root_tables import TableUse
from donjon.search.threads import WorkerThread, run_together
from donjon.search.win_curve import WinCurve
from donjon.terms import KING

if TYPE_CHECKING:
    from donjon.search.tablebases import Tablebases

MAX_HASH_MB = 1 << 25
DEFAULT_HASH_MB = 16

_NO_PIECE = -1  # for Core.evaluate: the network's own score, with nothing taken off

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Equipment(NamedTuple):
    """What a searcher is set up with."""

    network: native.Network
    curve: WinCurve
    table_use: TableUse
    hash_mb: int


def _at_rest(
    method: Callable[Concatenate["Searcher", Arguments], Result],
) -> Callable[Concatenate["Searcher", Arguments], Result]:
    """The method holds the lock, and is refused during a search. Ctrl-C could leave a context manager's lock held."""

    @functools.wraps(method)
    def locked(self: "Searcher", /, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        with self._lock:
            if self.searching:
                raise RuntimeError("the engine is searching")
            return method(self, *arguments, **keywords)

    return locked


class Searcher:
    """`stop`, `ponderhit` and `wait` may be called at any time. The rest raise RuntimeError during a search."""

    def __init__(self) -> None:
        self._network, self._curve = shipped_network()
        self._core = native.Core(self._network)
        self._core.resize_table(DEFAULT_HASH_MB)
        self._hash_mb = DEFAULT_HASH_MB
        self._threads = [WorkerThread()]
        self._table_use = TableUse()
        self._noisy = self._infinite = self._just_loaded = False
        self._result: Report | None = None
        self._lock = threading.RLock()  # held while the core is changed or a search is set up
        self._idle, self._released = Latch(is_set=True), Latch(is_set=True)  # each search has its own

    @property
    def searching(self) -> bool:
        """From `start` until the listener's `on_finish` has returned."""
        return not self._idle.is_set

    def equipment(self) -> Equipment:
        """For other cores to search with."""
        return Equipment(self._network, self._curve, self._table_use, self._hash_mb)

    @_at_rest
    def set_hash(self, megabytes: int) -> None:
        """Replace the table, unless it has that size. On a ResourceError the old one stays."""
        if megabytes == self._hash_mb:
            return
        try:
            require_memory((megabytes - self._hash_mb) << 20)
            self._core.resize_table(megabytes)
        except MemoryError:
            raise ResourceError(f"this machine has no room for a hash table of {megabytes} MB") from None
        self._hash_mb = megabytes

    @_at_rest
    def set_threads(self, count: int) -> None:
        """On a ResourceError the old number stays."""
        try:
            require_memory((count - len(self._threads)) * native.WORKER_BYTES)
            threads = self._threads[:count] + [WorkerThread() for _ in range(count - len(self._threads))]
            self._core.resize_workers(count)
        except (MemoryError, RuntimeError):
            raise ResourceError(f"this machine has no room for {count} search threads") from None
        self._threads = threads

    @_at_rest
    def set_network(self, path: str | None) -> None:
        """Load a network file, or with None the shipped one. On a NetworkError the current one stays."""
        self._network, self._curve = load_network(path) if path else shipped_network()
        self._core.use_network(self._network)
        self._just_loaded = False
        self.new_game()  # stored evaluations are the old network's

    @_at_rest
    def set_tablebases(self, tables: "Tablebases | None", probe_limit: int = 7, fifty_move_rule: bool = True) -> None:
        """Use these tables for positions of up to `probe_limit` pieces."""
        self._table_use = TableUse(tables, probe_limit, fifty_move_rule)

    @_at_rest
    def set_parameter(self, name: str, value: int) -> None:
        """Only in a tuning build, where it holds for the whole process."""
        native.set_parameter(name, value)

    @_at_rest
    def clear_hash(self) -> None:
        """Forget the searched positions."""
        self._core.clear_table()

    @_at_rest
    def save_hash(self, save: Callable[[native.Core], object]) -> None:
        """Let `save` read the table."""
        save(self._core)

    @_at_rest
    def load_hash(self, load: Callable[[native.Core, Callable[[int], None]], object]) -> int:
        """Let `load` resize and fill the table, and return its megabytes."""
        load(self._core, self.set_hash)
        self._just_loaded, self._noisy = True, False
        return self._hash_mb

    @_at_rest
    def new_game(self) -> None:
        """Forget everything learnt, but for a table that was just loaded: GUIs ask this before any search."""
        if not self._just_loaded:
            self._core.clear_table()
        self._core.clear_histories()

    @_at_rest
    def evaluate(self, board: Board) -> int:
        """The static evaluation in centipawns, for the side to move."""
        return self._curve.centipawns(self._core.evaluate(board))

    @_at_rest
    def evaluate_many(self, boards: Iterable[Board]) -> list[int]:
        """`evaluate` for each."""
        return list(map(self._curve.centipawns, map(self._core.evaluate, boards)))

    @_at_rest
    def piece_values(self, board: Board) -> dict[int, int]:
        """By square, how many centipawns White's score by the network would fall without the piece there."""
        whole, sign = self._core.evaluate(board, _NO_PIECE), 1 if board.turn else -1
        return {
            square: sign * self._curve.centipawns(whole - self._core.evaluate(board, square))
            for square in range(64)
            if (piece := board.piece_at(square)) and piece.piece_type != KING
        }

    @_at_rest
    def start(self, board: Board, limits: Limits, listener: Listener) -> None:
        """Begin a search, and return at once. The clock runs from this call."""
        self._core.start_clock()
        self._just_loaded = False
        legal = board.legal_moves
        moves = [move for move in legal if move in limits.search_moves] or legal
        tiers, table_results = self._table_use.prepare(self._core, board, moves)
        reporter = Reporter(listener, self._curve, board, table_results)
        if self._noisy and not limits.noise:
            self.new_game()
        self._noisy, self._infinite = bool(limits.noise), limits.infinite
        if moves:
            self._core.prepare(board, tiers, limits, self._curve.score(limits.noise), reporter)
        verdict = None if moves else game_over_report(board)
        self._released = Latch(is_set=not (limits.infinite or limits.ponder))
        idle = Latch()
        try:
            self._idle = idle
            self._threads[0].give(functools.partial(self._lead, reporter, verdict, idle))
        except BaseException:  # after Ctrl-C the job may have been given or not; this one comes after it
            self._threads[0].give(idle.set)
            raise

    def stop(self) -> None:
        """End the search soon."""
        self._core.stop()
        self._released.set()

    def ponderhit(self) -> None:
        """The expected move was played: the limits now hold."""
        self._core.ponderhit()
        if not self._infinite:
            self._released.set()

    def wait(self, timeout: float | None = None) -> bool:
        """Whether the searcher is idle, after waiting for that."""
        return self._idle.wait(timeout)

    def search(self, board: Board, limits: Limits, listener: Listener | None = None) -> Report:
        """Search to the end. Ctrl-C stops it."""
        self.start(board, limits, listener or Listener())
        try:
            self.wait()
        finally:
            self.close()
        assert self._result is not None
        return self._result

    def close(self) -> None:
        """Stop, and wait for that. The threads and memory go with the last reference."""
        self.stop()
        self.wait()

    def _lead(self, reporter: Reporter, verdict: Report | None, idle: Latch) -> None:
        """The first thread's job."""
        try:
            if verdict is None:
                run_together(self._core.run, self._threads[1:])
            self._result = reporter.tell(verdict or reporter.convert(self._core.finish()))
            if verdict is None and (moves := self._core.settled_mates):
                reporter.listener.on_solved(moves, abs(self._result.score.mate or moves + 1) <= moves)
            self._released.wait()
            reporter.listener.on_finish(self._result)
        finally:
            idle.set()

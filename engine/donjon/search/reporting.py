"""From the core's numbers to the reports that listeners get."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from donjon.core.rules import Board, Move
from donjon.results import Line, Report
from donjon.scores import DRAWN, LOST, WON, Score
from donjon.search.native import native
from donjon.search.win_curve import WinCurve, material

if TYPE_CHECKING:
    from donjon.core.native_baseline import RawReport

TABLE_WIN_CENTIPAWNS = 20_000  # less one for each ply to the table
LEAST_TABLE_WIN = TABLE_WIN_CENTIPAWNS - (native.TABLE_WIN_SCORE - native.TABLE_WIN_THRESHOLD)


class Listener:
    """Hears from a search, on the search's own thread. Override what is of interest."""

    def on_report(self, report: Report) -> None:
        """After each depth, on a new bound in a long search, and at the end if the search went on."""

    def on_current_move(self, depth: int, move: Move, number: int) -> None:
        """As each root move is begun, in a long search."""

    def on_solved(self, moves: int, has_mate: bool) -> None:
        """Before `on_finish`, if the last report misses no mate of up to so many moves, for either side."""

    def on_finish(self, report: Report) -> None:
        """Exactly once a search, with the last report."""


class Reporter:
    """One search's link from the core to a listener. `table_results` has the tables' verdicts on the root moves."""

    def __init__(self, listener: Listener, curve: WinCurve, board: Board, table_results: Mapping[Move, int]) -> None:
        self.listener = listener
        self.last: Report | None = None
        self._curve, self._material, self._board = curve, material(board), board.copy(stack=1)
        self._table_results = table_results
        self._can_mate = [not board.has_insufficient_material(side) for side in (board.turn, not board.turn)]

    def on_lines(self, raw: "RawReport") -> None:
        """Called by the core."""
        self.tell(self.convert(raw))

    def on_current_move(self, depth: int, move: Move, number: int) -> None:
        """Called by the core."""
        self.listener.on_current_move(depth, move, number)

    def tell(self, report: Report) -> Report:
        """Pass a report on, unless it repeats the last. Returns the last one passed on."""
        if self.last is None or (report.lines, report.nodes) != (self.last.lines, self.last.nodes):
            self.last = report
            self.listener.on_report(report)
        return self.last

    def convert(self, raw: "RawReport") -> Report:
        """The report in users' units."""
        raw_lines, nodes, milliseconds, hashfull, tbhits = raw
        lines = [Line(depth, most, self._score(score, pv[0]), bound, pv) for depth, most, score, bound, pv in raw_lines]
        return _about(
            self._board, Report(tuple(lines), nodes, milliseconds, hashfull, tbhits + len(self._table_results))
        )

    def _score(self, score: int, move: Move) -> Score:
        size, sign = abs(score), 1 if score > 0 else -1
        if size >= native.MATE_THRESHOLD:
            return Score(None, sign * ((native.MATE_SCORE - size + 1) // 2), WON if score > 0 else LOST)
        if (result := self._table_results.get(move)) is not None:
            if not result:
                return Score(0, None, DRAWN)
            size, sign = native.TABLE_WIN_SCORE, result
        if size >= native.TABLE_WIN_THRESHOLD:
            centipawns = TABLE_WIN_CENTIPAWNS - (native.TABLE_WIN_SCORE - size)
            return Score(sign * centipawns, None, WON if sign > 0 else LOST)
        return Score(self._curve.centipawns(score), None, self._chances(score))

    def _chances(self, score: int) -> tuple[int, int, int]:
        """A side that cannot mate has no chance of winning, whatever the curve says."""
        win, _, loss = self._curve.wdl(score, self._material)
        win, loss = win * self._can_mate[0], loss * self._can_mate[1]
        return win, 1000 - win - loss, loss


def game_over_report(board: Board) -> Report:
    """For a position with no legal move."""
    score = Score(None, 0, LOST) if board.is_check() else Score(0, None, DRAWN)
    return _about(board.copy(stack=1), Report((Line(0, 0, score, None, ()),), 0, 0, 0, 0))


def _about(board: Board, report: Report) -> Report:
    """Tell the report its position, and its scores whose they are."""
    report._board = board
    for line in report.lines:
        line.score.turn = board.turn
    return report

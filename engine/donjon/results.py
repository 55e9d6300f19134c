"""What a search reports."""

from typing import Literal, NamedTuple

from donjon.core.rules import Move


class Score(NamedTuple):
    """A score for the side to move: exactly one of `cp` and `mate` is set.

    `mate` counts moves, is negative when the side to move is being mated, and 0 when it is mated already.
    `wdl` is its chances of a win, a draw and a loss, in thousandths.
    """

    cp: int | None
    mate: int | None
    wdl: tuple[int, int, int]


class Line(NamedTuple):
    """One principal variation. `bound` is set when the true score may be higher ("lower") or lower ("upper")."""

    depth: int
    seldepth: int
    score: Score
    bound: Literal["lower", "upper"] | None
    pv: tuple[Move, ...]


class Report(NamedTuple):
    """The state of a search: its lines, best first, and what they cost.

    There is always a line. With no legal move it has depth 0 and an empty `pv`.
    """

    lines: tuple[Line, ...]
    nodes: int
    milliseconds: int
    hashfull: int
    tbhits: int

    @property
    def move(self) -> Move | None:
        """The best move, or None where there is no legal one."""
        pv = self.lines[0].pv
        return pv[0] if pv else None

    @property
    def ponder(self) -> Move | None:
        """The reply that the search expects."""
        pv = self.lines[0].pv
        return pv[1] if len(pv) > 1 else None

    @property
    def score(self) -> Score:
        """The score of the best line."""
        return self.lines[0].score

    @property
    def nps(self) -> int:
        """Nodes a second."""
        return self.nodes * 1000 // max(self.milliseconds, 1)

"""From a score and the material on the board to the chances of a win, a draw and a loss."""

import bisect
import math
from typing import NamedTuple, Self

from donjon.core.rules import Board
from donjon.terms import BISHOP, BLACK, KNIGHT, PAWN, QUEEN, ROOK, WHITE

KNOTS = (2, 8, 16, 26, 36, 46, 58, 78)  # the amounts of material at which a curve is given; it is linear between them
MIDDLEGAME = KNOTS.index(58)
KNEE = 320  # search units; about where a long-tailed curve leaves the logistic

_VALUES = {PAWN: 1, KNIGHT: 3, BISHOP: 3, ROOK: 5, QUEEN: 9}


def material(board: Board) -> int:
    """Both sides' together, in pawns: 78 at the start."""
    return sum(
        value * (board.pieces_mask(piece, WHITE) | board.pieces_mask(piece, BLACK)).bit_count()
        for piece, value in _VALUES.items()
    )


class WinCurve(NamedTuple):
    """The chance of winning is a logistic curve of the search's score, with a midpoint and a spread at each knot."""

    midpoints: tuple[int, ...]
    spreads: tuple[int, ...]

    @classmethod
    def flat(cls, midpoint: int, spread: int) -> Self:
        """One that takes no account of the material."""
        return cls((midpoint,) * len(KNOTS), (spread,) * len(KNOTS))

    def centipawns(self, score: int) -> int:
        """The score as users see it: +100 at the middlegame's midpoint."""
        return round(score * 100 / self.midpoints[MIDDLEGAME])

    def score(self, centipawns: int) -> int:
        """The inverse of `centipawns`."""
        return centipawns * self.midpoints[MIDDLEGAME] // 100

    @staticmethod
    def compress(score: float) -> float:
        """The score on the scale on which the curve is logistic, and the spreads are given."""
        return score

    @staticmethod
    def expand(compressed: float) -> float:
        """The inverse of `compress`."""
        return compressed

    def wdl(self, score: int, material: int) -> tuple[int, int, int]:
        """The chances of a win, a draw and a loss, in thousandths."""
        material = min(max(material, KNOTS[0]), KNOTS[-1])
        above = bisect.bisect_left(KNOTS, material, lo=1)
        share = (KNOTS[above] - material) / (KNOTS[above] - KNOTS[above - 1])
        midpoint, spread = (values[above] + share * (values[above - 1] - values[above]) for values in self)
        leads = (self.compress(its_score) - self.compress(midpoint) for its_score in (score, -score))
        win, loss = (round(500 + 500 * math.tanh(lead / (2 * spread))) for lead in leads)
        return win, 1000 - win - loss, loss


class LongTailedCurve(WinCurve):
    """Format 2's. A large lead is thrown away more often than a logistic curve allows."""

    __slots__ = ()

    @staticmethod
    def compress(score: float) -> float:
        """Linear near zero, and logarithmic far past the knee."""
        return KNEE * math.asinh(score / KNEE)

    @staticmethod
    def expand(compressed: float) -> float:
        """The inverse of `compress`."""
        return KNEE * math.sinh(compressed / KNEE)

"""Playing below full strength.

A level searches few nodes (short sight), misjudges each position by a fixed error (a worse plan) and, at the low end,
overlooks some of its own moves. It always plays the best move that it then sees: nothing is picked at random. No lever
reads a clock, so a level is the same on any CPU.
"""

import itertools
from typing import TYPE_CHECKING, NamedTuple

from donjon.core.rules import Board, Move
from donjon.search.limits import Limits
from donjon.terms import PAWN

if TYPE_CHECKING:
    from random import Random

MIN_ELO = 600
MAX_ELO = 3000
MAX_SKILL = 20

MATING_NODES = 30_000  # enough to drive a bare king into the corner
_FEWEST_NOTICED = 5


class Level(NamedTuple):
    """The levers of one strength."""

    nodes: int
    noise: int  # centipawns
    oversight: float  # the chance of overlooking an ordinary move

    @classmethod
    def from_elo(cls, elo: float) -> "Level":
        """The level for a `UCI_Elo`, between the two nearest calibrated ones."""
        elo = min(max(elo, MIN_ELO), MAX_ELO)
        (low, weak), (high, strong) = next(pair for pair in itertools.pairwise(_CURVE) if elo <= pair[1][0])
        share = (elo - low) / (high - low)
        return cls(
            nodes=round(weak.nodes * (strong.nodes / weak.nodes) ** share),
            noise=round(weak.noise + (strong.noise - weak.noise) * share),
            oversight=weak.oversight + (strong.oversight - weak.oversight) * share,
        )

    @classmethod
    def from_skill(cls, skill: int) -> "Level | None":
        """The level for a `Skill Level`, or None for the highest, which is full strength."""
        return None if skill >= MAX_SKILL else cls.from_elo(elo_of_skill(skill))

    def restrict(self, board: Board, limits: Limits, rng: "Random") -> Limits:
        """The limits under which the search plays one move at this level. Tighter ones, and the clock, are kept."""
        level = self._with_technique() if _faces_bare_king(board) else self
        return limits._replace(
            nodes=level.nodes if limits.nodes is None else min(level.nodes, limits.nodes),
            search_moves=limits.search_moves or level._noticed_moves(board, rng),
            lines=1,
            noise=level.noise,
            noise_seed=rng.getrandbits(31),
        )

    def _with_technique(self) -> "Level":
        return Level(max(self.nodes, MATING_NODES), 0, 0.0)

    def _noticed_moves(self, board: Board, rng: "Random") -> tuple[Move, ...]:
        """The moves that come to the player's mind, or none where that is all of them."""
        if not self.oversight or board.is_check():
            return ()
        moves = board.legal_moves
        noticed = tuple(move for move in moves if rng.random() >= self.oversight * _obscurity(board, move))
        return noticed if len(noticed) >= _FEWEST_NOTICED else ()


_CURVE = (
    (600, Level(80, 148, 0.5)),
    (1000, Level(168, 122, 0.29)),
    (1500, Level(470, 98, 0.1)),
    (2000, Level(2050, 61, 0.022)),
    (2500, Level(10_000, 30, 0.0)),
    (3000, Level(70_000, 10, 0.0)),
)


def elo_of_skill(skill: int) -> int:
    """`Skill Level` spans the range of `UCI_Elo` in equal steps."""
    return MIN_ELO + (MAX_ELO - MIN_ELO) * skill // MAX_SKILL


def _faces_bare_king(board: Board) -> bool:
    return not any(board.pieces_mask(piece_type, not board.turn) for piece_type in range(PAWN, PAWN + 5))


def _obscurity(board: Board, move: Move) -> float:
    """How easily a move is overlooked, beside an ordinary one. People see captures first and retreats last."""
    if move.promotion:
        return 0.0
    if board.is_capture(move):
        return 0.0 if _takes_last_mover(board, move) else 0.6
    advance = (move.to_square // 8 - move.from_square // 8) * (1 if board.turn else -1)
    return 1.25 if advance < 0 else 1.0


def _takes_last_mover(board: Board, move: Move) -> bool:
    try:
        return board.peek().to_square == move.to_square
    except IndexError:
        return False

"""Board and Move: the rules for Python. Built once, for any processor."""

cimport cython

from donjon.errors import AmbiguousMoveError, IllegalMoveError, InvalidFenError, InvalidMoveError
from donjon.terms import PIECE_LETTERS, SQUARE_NAMES, STARTING_FEN, Outcome, Piece, Termination

include "laws.pxi"
include "fen.pxi"
include "san.pxi"
include "outcome.pxi"
include "move.pxi"
include "board.pxi"
include "movetext.pxi"

cdef extern from "cpu.h":
    int x86_level "dj_x86_level"()
    bint HAS_NEON "DJ_HAS_NEON"


def cpu_levels():
    """The CPU levels that this processor can run, slowest first."""
    return ["baseline", "neon"] if HAS_NEON else ["baseline", "avx2", "avx512"][:x86_level() + 1]

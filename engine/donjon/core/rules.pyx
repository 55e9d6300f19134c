"""Board and Move: the rules for Python. Built once, for any processor."""

cimport cython

from donjon.errors import AmbiguousMoveError, IllegalMoveError, InvalidFenError, InvalidMoveError
from donjon.terms import PIECE_LETTERS, SQUARE_NAMES, STARTING_FEN, Outcome, Piece, Termination

include "board/all.pxi"
include "notation/fen.pxi"
include "notation/san.pxi"
include "board/outcome.pxi"
include "bindings/move.pxi"
include "bindings/move_list.pxi"
include "bindings/square_set.pxi"
include "bindings/history.pxi"
include "bindings/setup.pxi"
include "notation/epd.pxi"
include "bindings/board.pxi"
include "notation/movetext.pxi"
include "notation/tags.pxi"
include "notation/lines.pxi"

cdef extern from "cpu.h":
    int x86_target "dj_x86_target"()
    int arm_target "dj_arm_target"()


def cpu_targets():
    """The CPU targets that this processor can run, slowest first."""
    return ["baseline", *["avx2", "avx512bw", "avx512"][:x86_target()], *["neon", "dotprod"][:arm_target()]]

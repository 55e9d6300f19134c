# The search and perft as one translation unit, so that the C compiler can inline across all of it.
# Each native_TARGET.pyx includes this file, and setup.py gives it that target's instruction set.
# An include needs only those above it.

cimport cython

from donjon.core.rules cimport Board, Move, move_spelt

include "board/all.pxi"
include "platform/system.pxi"
include "platform/arithmetic.pxi"
include "platform/random.pxi"
include "platform/simd.pxi"
include "board/influence.pxi"
include "board/perft.pxi"
include "search/scores.pxi"
include "search/see.pxi"
include "nnue/all.pxi"
include "nnue/draws.pxi"
include "nnue/evaluation.pxi"
include "parameters.pxi"  # made by setup.py from search/parameters.toml
include "search/invariants.pxi"
include "search/transposition.pxi"
include "search/state.pxi"
include "search/node.pxi"
include "search/history.pxi"
include "search/movepick.pxi"
include "search/timeman.pxi"
include "search/stack.pxi"
include "search/repetition.pxi"
include "search/static_eval.pxi"
include "search/qsearch.pxi"
include "search/pruning.pxi"
include "search/history_updates.pxi"
include "search/search.pxi"
include "search/root.pxi"
include "board/checks.pxi"
include "search/mate.pxi"
include "solver/proof.pxi"
include "solver/problem.pxi"
include "search/deepening.pxi"
include "search/threads.pxi"
include "search/selfplay.pxi"
include "bindings/searcher.pxi"
include "bindings/workbench.pxi"

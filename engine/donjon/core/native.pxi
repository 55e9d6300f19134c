# The search and perft as one translation unit, so that the C compiler can inline across all of it.
# Each native_LEVEL.pyx includes this file, and setup.py gives it that level's instruction set.

cimport cython

from donjon.core.rules cimport Board, Move, move_spelt

include "laws.pxi"
include "platform.pxi"
include "perft.pxi"
include "scores.pxi"
include "exchange.pxi"
include "network.pxi"
include "accumulators.pxi"
include "evaluation.pxi"
include "hashtable.pxi"
include "parameters.pxi"  # made by setup.py from parameters.toml
include "state.pxi"
include "histories.pxi"
include "picker.pxi"
include "clock.pxi"
include "line.pxi"
include "quiescence.pxi"
include "pruning.pxi"
include "learning.pxi"
include "search.pxi"
include "proof.pxi"
include "root.pxi"
include "bindings.pxi"

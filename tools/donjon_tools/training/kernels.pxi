# The inner loops of training and of making its data. Each kernels_LEVEL.pyx includes this file; the C compiler
# vectorises it for that level.

cimport cython
from libc.math cimport expf, sqrtf
from libc.stdlib cimport calloc, free

from donjon.core.rules cimport Board

include "laws.pxi"
include "platform.pxi"
include "scores.pxi"
include "exchange.pxi"
include "network.pxi"
include "accumulators.pxi"

cdef extern from * nogil:
    ctypedef float* Row "float *__restrict"
    ctypedef const float* ConstRow "const float *__restrict"

cdef enum:
    TAIL_ROWS = 2 + 2 * OUTPUT_BUCKETS  # after the inputs, and before the spare rows

# The integer kernels must not overflow 16 bits: 32 men and a bias, each of two parts; and a clipped sum times a weight.
cdef float INPUT_LIMIT = 32767.0 / (33 * 2 * HIDDEN_ONE) - 0.01
cdef float OUTPUT_LIMIT = 127.0 / OUTPUT_ONE
PART_LIMIT = INPUT_LIMIT  # for Python

include "families.pxi"
include "gradients.pxi"
include "adam.pxi"
include "walks.pxi"
include "questions.pxi"

# Counting the leaves of the move tree, with no hash table.

from cpython.exc cimport PyErr_CheckSignals

cdef enum:
    PERFT_CHUNK = 4  # plies counted without the GIL, between looks at Ctrl-C
    DEEPEST_PERFT = 64


# Inlining everything into this one function makes perft a fifth faster. In the search it would cost more than it gave.
cdef extern from *:
    """
    #if defined(__GNUC__)
    static uint64_t dj_count_leaves(const void *, int) __attribute__((flatten));
    #endif
    """


cdef u64 count_leaves "dj_count_leaves"(const void* position, int depth) noexcept nogil:
    """`depth` is at least 2."""
    cdef const Position* pos = <const Position*>position
    cdef PackedMove[MAX_MOVES] moves
    cdef Position after
    cdef u64 leaves = 0
    cdef int index, total = list_moves(pos, moves, EVERY_MOVE)
    if depth == 2:
        for index in range(total):
            apply_move(<WithoutKeys*>NULL, pos, moves[index], &after)
            leaves += count_moves(&after)
    else:
        for index in range(total):
            apply_move(<WithoutKeys*>NULL, pos, moves[index], &after)
            leaves += count_leaves(&after, depth - 1)
    return leaves


cdef object count_in_chunks(const Position* pos, int depth, object poll):
    cdef PackedMove[MAX_MOVES] moves
    cdef Position after
    cdef u64 leaves
    cdef int index
    if depth < 2:
        return count_moves(pos) if depth else 1
    if depth <= PERFT_CHUNK:
        with nogil:
            leaves = count_leaves(pos, depth)
        PyErr_CheckSignals()
        if poll is not None:
            poll()
        return leaves
    total = 0
    for index in range(list_moves(pos, moves, EVERY_MOVE)):
        make_move(pos, moves[index], &after)
        total += count_in_chunks(&after, depth - 1, poll)
    return total


def perft(Board board not None, depth, poll=None):
    """How many sequences of `depth` legal moves there are. `poll` is called now and then, and may raise."""
    if not 0 <= depth <= MAX_PERFT_DEPTH:
        raise ValueError(f"a perft depth is from 0 to {MAX_PERFT_DEPTH}, not {depth}")
    cdef Position pos = board.positions[board.plies]
    return count_in_chunks(&pos, depth, poll)


MAX_PERFT_DEPTH = DEEPEST_PERFT

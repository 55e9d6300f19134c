# Counting the leaves of the move tree, with no hash table.

from cpython.exc cimport PyErr_CheckSignals

cdef enum:
    PERFT_CHUNK = 4  # plies counted without the GIL, between looks at Ctrl-C
    DEEPEST_PERFT = 64


cdef inline int count_replies_to_normal(const Position* pos, int us, PackedMove move) noexcept nogil:
    """It sets only what the generator reads, and nothing by a variable index, so `after` can stay in registers."""
    cdef int origin = origin_of(move), target = target_of(move), moved = type_of(pos.board[origin]), piece_type
    cdef Bitboard both = bit(origin) | bit(target)
    cdef Position after
    for piece_type in range(KING + 1):
        after.by_type[piece_type] = pos.by_type[piece_type] & ~both | <Bitboard>(piece_type == moved) << target
    after.by_colour[us] = pos.by_colour[us] ^ both
    after.by_colour[us ^ 1] = pos.by_colour[us ^ 1] & ~both
    after.castling = pos.castling & after.by_colour[us ^ 1]
    after.side = us ^ 1
    after.en_passant = origin + forward(us) if moved == PAWN and origin ^ target == 16 else NO_SQUARE
    find_checks_and_pins(&after)
    return count_moves(&after)


cdef inline u64 count_replies(const Position* pos, int us, PackedMove* moves, int total) noexcept nogil:
    """The moves that have no influence on their replies' number share one count."""
    cdef Position after
    cdef int index, influential = keep_influential(pos, us, moves, total)
    cdef u64 leaves = 0
    if influential < total:
        make_null_move(pos, &after)
        leaves = (total - influential) * count_moves(&after)
    for index in range(influential):
        if kind_of(moves[index]) == NORMAL:
            leaves += count_replies_to_normal(pos, us, moves[index])
        else:
            apply_move(<WithoutKeys*>NULL, pos, moves[index], &after)
            leaves += count_moves(&after)
    return leaves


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
    if depth == 2:  # a copy for each colour, whose shifts and masks are constants
        return count_replies(pos, BLACK, moves, total) if pos.side else count_replies(pos, WHITE, moves, total)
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

# The scale of scores. A mate or a table win counts down by one for each ply from the root.

cdef enum:
    MAX_PLY = 250
    DEEPEST = 240
    DRAW = 0
    MATE = 32000
    UNBOUNDED = MATE + 1
    NO_SCORE = MATE + 2
    LONGEST_MATE = MATE - MAX_PLY
    TABLE_WIN = LONGEST_MATE - 1
    DECISIVE = TABLE_WIN - MAX_PLY
    MAX_EVALUATION = 20000

cdef enum:
    NO_BOUND = 0
    UPPER = 1
    LOWER = 2
    EXACT = UPPER | LOWER


cdef inline bint is_win(int score) noexcept nogil:
    return score >= DECISIVE


cdef inline bint is_loss(int score) noexcept nogil:
    return score <= -DECISIVE


cdef inline bint is_decisive(int score) noexcept nogil:
    """NO_SCORE counts as decisive."""
    return magnitude(score) >= DECISIVE


cdef inline bint bound_holds(int bound, int score, int threshold) noexcept nogil:
    """Whether a score with this bound settles on which side of `threshold` the true score lies."""
    return bound & (LOWER if score >= threshold else UPPER) != 0


cdef inline int mate_length(int score) noexcept nogil:
    """In moves, whichever side mates. Longer than any mate for a score that is none."""
    return (MATE - magnitude(score) + 1) // 2 if magnitude(score) >= LONGEST_MATE else MATE


cdef inline int toward_beta(int score, int beta, int caution) noexcept nogil:
    """A shortcut's score overstates by how much it beats beta. `caution` is in 1/128."""
    return score if is_decisive(score) or is_decisive(beta) else score - (score - beta) * caution // 128

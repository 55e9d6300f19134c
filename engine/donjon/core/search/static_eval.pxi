# The static evaluation as the search uses it: from the transposition table if it is there, and corrected.

cdef inline int noise_for(const Shared* shared, u64 key) noexcept nogil:
    """Bell-shaped: the sum of four random bytes has a mean of 510 and a deviation of 148."""
    cdef u64 bits = scramble(key ^ shared.noise_seed)
    cdef int total = <int>((bits & 255) + (bits >> 8 & 255) + (bits >> 16 & 255) + (bits >> 24 & 255))
    return (total - 510) * shared.noise // 148


cdef inline int corrected_eval(const Worker* worker, const Position* pos, int raw, int shift) noexcept nogil:
    """An evaluation as the search uses it: corrected, and fading as the fifty-move rule nears."""
    if magnitude(raw) >= BARE_KING_WIN and has_bare_king(pos):
        return raw  # either would drown the small steps that lead to mate
    if raw == DRAW and (cannot_win(pos, WHITE) or cannot_win(pos, BLACK)):
        return DRAW
    if worker.shared.noise:
        shift += noise_for(worker.shared, pos.key)
    raw = raw * (FADING_PLIES - min(pos.halfmove_clock, 100)) // FADING_PLIES
    return clamp(raw + shift, -MAX_EVALUATION, MAX_EVALUATION)


cdef inline int raw_evaluation(Worker* worker, const Position* pos, const TTData* tt) noexcept nogil:
    return tt.evaluation if tt.evaluation != NO_SCORE else evaluate(&worker.evaluator, pos)


cdef inline int tt_adjusted_eval(const TTData* tt, int evaluation) noexcept nogil:
    """A stored score is a better guess than the evaluation wherever its bound points away from it."""
    if not is_decisive(tt.score) and bound_holds(tt.bound, tt.score, evaluation):
        return tt.score
    return evaluation

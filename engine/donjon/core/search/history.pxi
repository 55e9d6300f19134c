# History heuristics: butterfly, capture, continuation and pawn histories for moves, and correction histories for the
# evaluation's errors.

cdef enum:
    HISTORY_LIMIT = 16384
    CORRECTION_LIMIT = 1024


cdef inline void update_entry(i16* entry, int change, int limit) noexcept nogil:
    """The nearer an entry is to its limit, the less it moves that way, so old lessons fade."""
    entry[0] += change - entry[0] * magnitude(change) // limit


cdef inline int bonus_for(int depth) noexcept nogil:
    return clamp(BONUS_PER_PLY * depth - BONUS_OFFSET, 0, BONUS_LIMIT)


cdef inline int malus_for(int depth) noexcept nogil:
    return -clamp(MALUS_PER_PLY * depth - MALUS_OFFSET, 0, MALUS_LIMIT)


cdef inline int piece_square_of(const Position* pos, PackedMove move) noexcept nogil:
    return pos.board[origin_of(move)] * 64 + target_of(move)


cdef inline i16* butterfly_entry(Worker* worker, const Frame* frame, PackedMove move) noexcept nogil:
    cdef bint flees = has(frame.threats, origin_of(move)), dares = has(frame.threats, target_of(move))
    return &worker.histories.butterfly[frame.pos.side][flees][dares][origin_of(move)][target_of(move)]


cdef inline i16* capture_entry(Worker* worker, const Position* pos, PackedMove move) noexcept nogil:
    return &worker.histories.capture[piece_square_of(pos, move)][type_of(pos.board[target_of(move)])]


cdef inline i16* pawn_history(Worker* worker, const Position* pos) noexcept nogil:
    return worker.histories.pawn[pos.pawn_key % PAWN_HISTORY_SLOTS]


cdef inline int quiet_history(Worker* worker, const Frame* frame, PackedMove move) noexcept nogil:
    cdef int index = piece_square_of(&frame.pos, move)
    return (BUTTERFLY_WEIGHT * butterfly_entry(worker, frame, move)[0]
            + COUNTER_MOVE_WEIGHT * (frame - 1).continuation[index] + FOLLOW_UP_WEIGHT * (frame - 2).continuation[index]
            + FAR_FOLLOW_UP_WEIGHT * ((frame - 4).continuation[index] + (frame - 6).continuation[index])
            + PAWN_HISTORY_WEIGHT * pawn_history(worker, &frame.pos)[index]) >> 6


cdef inline void sum_histories(Worker* worker, const Frame* frame, i16[64]* sums) noexcept nogil:
    """An eighth of `quiet_history` without the butterfly's part, for every type of piece and target.

    Whole rows come from memory side by side, which is quicker than fetching each move's entries.
    """
    cdef const i16* pawns = pawn_history(worker, &frame.pos)
    cdef Py_ssize_t piece_type, target, at
    cdef Lanes near, far
    for piece_type in range(KING + 1):
        if not pieces(&frame.pos, frame.pos.side, piece_type):
            continue
        for target from 0 <= target < 64 by LANES:
            at = make_piece(frame.pos.side, piece_type) * 64 + target
            near = add(scale(load((frame - 1).continuation + at), COUNTER_MOVE_WEIGHT),
                       scale(load((frame - 2).continuation + at), FOLLOW_UP_WEIGHT))
            far = add(scale(load((frame - 4).continuation + at), FAR_FOLLOW_UP_WEIGHT),
                      scale(load((frame - 6).continuation + at), FAR_FOLLOW_UP_WEIGHT))
            store(&sums[piece_type][target], add(add(near, far), scale(load(pawns + at), PAWN_HISTORY_WEIGHT)))


cdef inline void update_continuation_history(const Frame* frame, int piece_square, int change) noexcept nogil:
    if (frame - 1).move != NO_MOVE:
        update_entry(&(frame - 1).continuation[piece_square], change, HISTORY_LIMIT)
    if (frame - 2).move != NO_MOVE:
        update_entry(&(frame - 2).continuation[piece_square], change, HISTORY_LIMIT)
    if (frame - 4).move != NO_MOVE:
        update_entry(&(frame - 4).continuation[piece_square], change, HISTORY_LIMIT)
    if (frame - 6).move != NO_MOVE:
        update_entry(&(frame - 6).continuation[piece_square], change // 2, HISTORY_LIMIT)


cdef inline void update_quiet_history(Worker* worker, const Frame* frame, PackedMove move, int change) noexcept nogil:
    cdef int index = piece_square_of(&frame.pos, move)
    update_entry(butterfly_entry(worker, frame, move), change, HISTORY_LIMIT)
    update_entry(&pawn_history(worker, &frame.pos)[index], change, HISTORY_LIMIT)
    update_continuation_history(frame, index, change)


cdef inline void update_capture_history(Worker* worker, const Frame* frame, PackedMove move, int change) noexcept nogil:
    update_entry(capture_entry(worker, &frame.pos, move), change, HISTORY_LIMIT)


cdef inline i16* pawn_correction_entry(Worker* worker, const Position* pos) noexcept nogil:
    return &worker.shared.corrections.pawn[pos.pawn_key % CORRECTION_SLOTS][pos.side]


cdef inline i16* piece_correction_entry(Worker* worker, const Position* pos, int colour) noexcept nogil:
    return &worker.shared.corrections.piece[colour][pos.piece_keys[colour] % CORRECTION_SLOTS][pos.side]


cdef inline i16* continuation_correction_entry(Worker* worker, const Frame* frame, int back) noexcept nogil:
    """For the last move, and the one so many plies back."""
    return &worker.histories.continuation_correction[back == 4][(frame - back).piece_square][(frame - 1).piece_square]


cdef inline int correction(Worker* worker, const Frame* frame) noexcept nogil:
    """By how much searches have differed from the evaluation where the pawns, pieces or last moves were these."""
    cdef const Position* pos = &frame.pos
    return (PAWN_CORRECTION * pawn_correction_entry(worker, pos)[0]
            + PIECE_CORRECTION * piece_correction_entry(worker, pos, WHITE)[0]
            + PIECE_CORRECTION * piece_correction_entry(worker, pos, BLACK)[0]
            + CONTINUATION_CORRECTION * continuation_correction_entry(worker, frame, 2)[0]
            + FAR_CONTINUATION_CORRECTION * continuation_correction_entry(worker, frame, 4)[0]) // 1024


cdef inline void update_correction_history(Worker* worker, const Frame* frame, int depth, int error) noexcept nogil:
    cdef int change = clamp(error * depth * CORRECTION_RATE // 128, -CORRECTION_STEP, CORRECTION_STEP)
    update_entry(pawn_correction_entry(worker, &frame.pos), change, CORRECTION_LIMIT)
    update_entry(piece_correction_entry(worker, &frame.pos, WHITE), change, CORRECTION_LIMIT)
    update_entry(piece_correction_entry(worker, &frame.pos, BLACK), change, CORRECTION_LIMIT)
    if (frame - 1).move != NO_MOVE and (frame - 2).move != NO_MOVE:
        update_entry(continuation_correction_entry(worker, frame, 2), change, CORRECTION_LIMIT)
    if (frame - 1).move != NO_MOVE and (frame - 4).move != NO_MOVE:
        update_entry(continuation_correction_entry(worker, frame, 4), change, CORRECTION_LIMIT)

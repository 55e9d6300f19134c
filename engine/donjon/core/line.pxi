# Walking up and down the line being searched, and what both kinds of search ask of a position.

# Nodes with an open window, and those with a null one, each get their own copy of the search.
ctypedef struct OnPv:
    char unused

ctypedef struct OffPv:
    char unused

ctypedef fused Window:
    OnPv
    OffPv


cdef inline void note_move(Worker* worker, Frame* frame, PackedMove move, int piece_square) noexcept nogil:
    frame.move = move
    frame.piece_square = piece_square
    frame.continuation = worker.histories.continuation[piece_square]


cdef inline void prefetch_entry(Worker* worker, const Position* pos, PackedMove move) noexcept nogil:
    """From a guess at the next key, which is right unless the move is special or changes a right."""
    cdef int origin = origin_of(move), target = target_of(move), piece = pos.board[origin], victim = pos.board[target]
    cdef u64 key = pos.key ^ SIDE_KEY ^ PIECE_KEYS[piece][origin] ^ PIECE_KEYS[piece][target]
    prefetch(cluster_for(&worker.table, key ^ PIECE_KEYS[victim][target]))


cdef inline void play(Worker* worker, Frame* frame, PackedMove move) noexcept nogil:
    cdef Frame* child = frame + 1
    prefetch_entry(worker, &frame.pos, move)
    note_move(worker, frame, move, piece_square_of(&frame.pos, move))
    frame.move_is_quiet = not is_noisy(&frame.pos, move)
    push_move(&worker.evaluator, &frame.pos, move)
    make_move(&frame.pos, move, &child.pos)
    prefetch(pawn_correction_entry(worker, &child.pos))
    prefetch(piece_correction_entry(worker, &child.pos, frame.pos.side))
    prefetch(continuation_correction_entry(worker, child))
    worker.keys[REMEMBERED_PLIES + child.ply] = child.pos.key
    worker.nodes += 1
    if worker.nodes >= worker.next_poll:
        poll(worker)


cdef inline void take_back(Worker* worker) noexcept nogil:
    pop_move(&worker.evaluator)


cdef inline void play_null(Worker* worker, Frame* frame) noexcept nogil:
    cdef Frame* child = frame + 1
    note_move(worker, frame, NO_MOVE, PIECE_SQUARES)
    frame.move_is_quiet = False
    prefetch(cluster_for(&worker.table, frame.pos.key ^ SIDE_KEY))
    make_null_move(&frame.pos, &child.pos)
    worker.keys[REMEMBERED_PLIES + child.ply] = child.pos.key


cdef inline void extend_pv(Frame* frame, PackedMove move) noexcept nogil:
    frame.pv[0] = move
    memcpy(&frame.pv[1], (frame + 1).pv, (frame + 1).pv_length * sizeof(PackedMove))
    frame.pv_length = (frame + 1).pv_length + 1


cdef inline bint is_drawn(const Worker* worker, const Frame* frame) noexcept nogil:
    """One repetition after the root is enough, since whoever allowed it can do so again; an earlier one needs two."""
    cdef const Position* pos = &frame.pos
    cdef const u64* keys = &worker.keys[REMEMBERED_PLIES + frame.ply]
    cdef int back
    cdef bint seen = False
    if pos.halfmove_clock >= 100:
        return not pos.checkers or count_moves(pos) > 0
    for back in range(4, pos.reversible + 1, 2):
        if keys[-back] == pos.key:
            if seen or back < frame.ply:
                return True
            seen = True
    return is_dead(pos)


cdef inline bint can_repeat(const Frame* frame) noexcept nogil:
    """Whether one move returns to a position after the root, so that the side to move has a draw in hand."""
    cdef const Position* pos = &frame.pos
    cdef const Position* earlier
    cdef int us = pos.side, back, origin, target, piece
    cdef Bitboard left
    for back in range(3, min(pos.reversible + 1, frame.ply), 2):
        earlier = &(frame - back).pos
        left = earlier.by_colour[us] & ~pos.by_colour[us]
        if earlier.by_colour[us ^ 1] == pos.by_colour[us ^ 1] and left:
            origin = lowest(pos.by_colour[us] & ~earlier.by_colour[us])
            target = lowest(left)
            piece = pos.board[origin]
            if (pos.key ^ SIDE_KEY ^ PIECE_KEYS[piece][origin] ^ PIECE_KEYS[piece][target] == earlier.key
                    and has(piece_attacks(type_of(piece), origin, occupied_squares(pos)), target)):
                return True
    return False


cdef inline int noise_for(const Shared* shared, u64 key) noexcept nogil:
    """Bell-shaped: the sum of four random bytes has a mean of 510 and a deviation of 148."""
    cdef u64 bits = scramble(key ^ shared.noise_seed)
    cdef int total = <int>((bits & 255) + (bits >> 8 & 255) + (bits >> 16 & 255) + (bits >> 24 & 255))
    return (total - 510) * shared.noise // 148


cdef inline int adjusted(const Worker* worker, const Position* pos, int raw, int shift) noexcept nogil:
    """An evaluation as the search uses it: corrected, and fading as the fifty-move rule nears."""
    if magnitude(raw) >= BARE_KING_WIN and has_bare_king(pos):
        return raw  # either would drown the small steps that lead to mate
    if worker.shared.noise:
        shift += noise_for(worker.shared, pos.key)
    return clamp(raw * (256 - min(pos.halfmove_clock, 100)) // 256 + shift, -MAX_EVALUATION, MAX_EVALUATION)


cdef inline int raw_evaluation(Worker* worker, const Position* pos, const Recall* known) noexcept nogil:
    return known.evaluation if known.evaluation != NO_SCORE else evaluate(&worker.evaluator, pos)


cdef inline bint is_settled(const Position* pos, const Recall* known, int beta) noexcept nogil:
    """Whether the stored score answers a null window. Keys ignore the halfmove clock, so not when it is high."""
    return bound_holds(known.bound, known.score, beta) and pos.halfmove_clock < 90


cdef inline int best_guess(const Recall* known, int evaluation) noexcept nogil:
    """A stored score is a better guess than the evaluation wherever its bound points away from it."""
    if not is_decisive(known.score) and bound_holds(known.bound, known.score, evaluation):
        return known.score
    return evaluation


cdef inline PackedMove legal_or_none(const Position* pos, PackedMove move) noexcept nogil:
    return move if move != NO_MOVE and is_legal(pos, move) else NO_MOVE

# Quiescence search: captures, promotions and answers to check, until the evaluation can be trusted.

cdef inline bint has_pieces(const Position* pos) noexcept nogil:
    """With pawns alone, zugzwang is common."""
    return several(pos.by_colour[pos.side] & ~pos.by_type[PAWN])


cdef inline bint is_hopeless_capture(Worker* worker, const Frame* frame, PackedMove move, int alpha) noexcept nogil:
    """A capture that loses material, or cannot win enough of it, is no better than standing still."""
    cdef const Position* pos = &frame.pos
    if is_promotion(move):
        return promoted_type(move) != QUEEN or not see_ge(pos, move, QUIESCENCE_EXCHANGE)
    cdef int needed = QUIESCENCE_EXCHANGE - capture_entry(worker, pos, move)[0] // QUIESCENCE_HISTORY
    cdef int shortfall = alpha - frame.evaluation - QUIESCENCE_MARGIN
    if target_of(move) != target_of((frame - 1).move):
        if frame.moves_tried >= QUIESCENCE_MOVES:
            return True
        if shortfall >= 0:
            needed = 1 + min(shortfall * QUIESCENCE_SHORTFALL // 128, PIECE_VALUES[KNIGHT] - 1)
    return not see_ge(pos, move, needed)


cdef int qsearch(Window* window, Worker* worker, Frame* frame, int alpha, int beta) noexcept nogil:
    cdef const Position* pos = &frame.pos
    cdef TTData tt
    cdef MovePicker picker
    cdef PackedMove move, best_move = NO_MOVE
    cdef int score, best, raw = NO_SCORE
    if ASSERTING:
        check_window(alpha, beta, Window is OnPv)
        check_position(pos, frame.ply)
    if Window is OnPv:
        frame.pv_length = 0
        worker.seldepth = max(worker.seldepth, frame.ply)
    if is_drawn(worker, frame) or frame.ply >= MAX_PLY:
        return DRAW
    if Window is OffPv and beta <= DRAW and has_upcoming_repetition(frame):
        return DRAW
    tt_probe(&worker.table, pos, frame.ply, &tt)
    if Window is OffPv and can_tt_cutoff(pos, &tt, beta):
        return tt.score

    if pos.checkers:
        frame.evaluation = NO_SCORE
        note_threats(frame)
        best = -MATE + frame.ply
    else:
        raw = raw_evaluation(worker, pos, &tt)
        frame.evaluation = corrected_eval(worker, pos, raw, correction(worker, frame))
        best = tt_adjusted_eval(&tt, frame.evaluation)
        if not several(pos.by_colour[pos.side]) and not count_moves(pos):
            return DRAW
        if best >= beta:
            if tt.evaluation == NO_SCORE:
                tt_store(&worker.table, &tt, 0, NO_MOVE, NO_SCORE, raw, NOT_SEARCHED, NO_BOUND, False)
            return best if Window is OnPv else toward_beta(best, beta, STAND_PAT_CAUTION)
        alpha = max(alpha, best)

    frame.moves_tried = 0
    start_picking(&picker, frame, legal_or_none(pos, tt.move), not pos.checkers)
    while True:
        move = next_move(&picker, worker, frame)
        if move == NO_MOVE:
            break
        if not pos.checkers:
            if is_hopeless_capture(worker, frame, move, alpha):
                continue
        elif not is_loss(best) and (picker.stage > GOOD_NOISY or not is_noisy(pos, move)) and has_pieces(pos):
            break  # one escape shows that it is not mate; but in a pawn ending the king's square is everything
        frame.moves_tried += 1
        play(worker, frame, move)
        score = -qsearch(window, worker, frame + 1, -beta, -alpha)
        take_back(worker)
        if worker.aborted:
            return DRAW
        best = max(best, score)
        if score > alpha:
            best_move = move
            alpha = score
            if Window is OnPv:
                extend_pv(frame, move)
            if score >= beta:
                break
    if Window is OffPv and best >= beta:
        best = toward_beta(best, beta, QUIESCENCE_CAUTION)
    if ASSERTING:
        check_score(best, frame.ply)
    tt_store(&worker.table, &tt, frame.ply, best_move, best, raw, 0, LOWER if best >= beta else UPPER, tt.was_pv)
    return best

# The move picker: hands out moves, likeliest first, and generates each kind only when it is reached.
# It asks for a move's TT entry well before the move is played: the wait for memory is a quarter of a node's time.
# Its lists are in the frame: a search of the same frame may run only before the TT move is done.

cdef enum:
    TT_MOVE
    LIST_NOISY
    GOOD_NOISY
    KILLER
    LIST_QUIET
    QUIET_MOVES
    BAD_NOISY

cdef enum:
    ORDER_SHIFT = 9  # a sort key is merit << ORDER_SHIFT | the move's place, so that the largest key names its move
    MAX_BAD_NOISY = 32

ctypedef struct MovePicker:
    int stage
    int remaining
    int bad_count
    int bad_taken
    bint skip_quiet
    bint sift  # whether captures that lose material are put off to the end
    PackedMove tt_move
    PackedMove killer
    PackedMove next_quiet
    PackedMove bad[MAX_BAD_NOISY]


cdef inline void note_threats(Frame* frame) noexcept nogil:
    """Quiet moves need them. Sliders attack through our king, as in `threatened_squares`."""
    cdef const Position* pos = &frame.pos
    cdef int them = pos.side ^ 1
    cdef Bitboard occupied = occupied_squares(pos) ^ pieces(pos, pos.side, KING)
    cdef Bitboard squares = all_pawn_attacks(them, pieces(pos, them, PAWN))
    frame.lesser_threats[KNIGHT] = frame.lesser_threats[BISHOP] = squares
    squares |= all_attacks(KNIGHT, pieces(pos, them, KNIGHT), occupied)
    squares |= all_attacks(BISHOP, pieces(pos, them, BISHOP), occupied)
    frame.lesser_threats[ROOK] = squares
    squares |= all_attacks(ROOK, pieces(pos, them, ROOK), occupied)
    frame.lesser_threats[QUEEN] = squares
    squares |= all_attacks(QUEEN, pieces(pos, them, QUEEN), occupied)
    frame.threats = squares | KING_ATTACKS[king_square(pos, them)]


cdef inline void start_picking(MovePicker* picker, const Frame* frame, PackedMove tt_move,
                               bint noisy_only) noexcept nogil:
    """`tt_move` is legal, or NO_MOVE."""
    if noisy_only and not is_noisy(&frame.pos, tt_move):
        tt_move = NO_MOVE
    picker.stage = TT_MOVE if tt_move != NO_MOVE else LIST_NOISY
    picker.tt_move = tt_move
    picker.killer = picker.next_quiet = NO_MOVE
    picker.skip_quiet = noisy_only
    picker.sift = not noisy_only
    picker.bad_count = picker.bad_taken = picker.remaining = 0


cdef inline i32 sort_key(int merit, int place) noexcept nogil:
    return merit * (1 << ORDER_SHIFT) + place


cdef inline PackedMove take_best(MovePicker* picker, Frame* frame) noexcept nogil:
    cdef int last = picker.remaining - 1
    cdef int place = largest(frame.order, last + 1) & ((1 << ORDER_SHIFT) - 1) if last else 0
    cdef PackedMove move = frame.moves[place]
    picker.remaining = last
    frame.moves[place] = frame.moves[last]
    frame.order[place] = frame.order[last] - last + place
    return move


cdef inline PackedMove take_quiet(MovePicker* picker, Worker* worker, Frame* frame) noexcept nogil:
    """The move that was chosen last time, so that its entry has had a whole move's search to arrive."""
    cdef PackedMove move = picker.next_quiet
    picker.next_quiet = take_best(picker, frame) if picker.remaining else NO_MOVE
    tt_prefetch(&worker.table, &frame.pos, picker.next_quiet)
    return move


cdef inline int list_noisy(Worker* worker, Frame* frame) noexcept nogil:
    cdef const Position* pos = &frame.pos
    cdef int place, gain, total = list_moves(pos, frame.moves, NOISY)
    cdef PackedMove move
    for place in range(total):
        move = frame.moves[place]
        tt_prefetch(&worker.table, pos, move)
        gain = PIECE_VALUES[captured_type(pos, move)]
        if is_promotion(move):
            gain += PIECE_VALUES[QUEEN] if promoted_type(move) == QUEEN else -PIECE_VALUES[QUEEN]
        frame.order[place] = sort_key(VICTIM_ORDER * gain + capture_entry(worker, pos, move)[0], place)
    return total


cdef inline void find_safe_checks(const Frame* frame, Bitboard* squares) noexcept nogil:
    """For each type of piece, the unguarded squares from which it would give check."""
    cdef int them = frame.pos.side ^ 1, king = king_square(&frame.pos, them)
    cdef Bitboard occupied = occupied_squares(&frame.pos), safe = ~frame.threats
    squares[PAWN] = pawn_attacks(them, king) & safe
    squares[KNIGHT] = KNIGHT_ATTACKS[king] & safe
    squares[BISHOP] = bishop_attacks(king, occupied) & safe
    squares[ROOK] = rook_attacks(king, occupied) & safe
    squares[QUEEN] = squares[BISHOP] | squares[ROOK]
    squares[KING] = 0


cdef inline void find_safe_attacks(const Frame* frame, Bitboard* squares) noexcept nogil:
    """The same, for an attack on a dearer piece."""
    cdef const Position* pos = &frame.pos
    cdef int them = pos.side ^ 1
    cdef Bitboard occupied = occupied_squares(pos), safe = ~frame.threats, theirs = pos.by_colour[them]
    squares[PAWN] = all_pawn_attacks(them, theirs & ~pos.by_type[PAWN] & ~pos.by_type[KING]) & safe
    squares[KNIGHT] = all_attacks(KNIGHT, theirs & straight_sliders(pos), occupied) & safe
    squares[BISHOP] = all_attacks(BISHOP, theirs & pos.by_type[ROOK], occupied) & safe
    squares[ROOK] = squares[QUEEN] = squares[KING] = 0


cdef inline int list_quiet(Worker* worker, Frame* frame) noexcept nogil:
    cdef const Position* pos = &frame.pos
    cdef i16[KING + 1][64] histories
    sum_histories(worker, frame, histories)
    cdef int place, piece_type, origin, target, merit, total = list_moves_under(pos, frame.moves, QUIET, frame.threats)
    cdef Bitboard[KING + 1] checks, attacks
    cdef PackedMove move
    find_safe_checks(frame, checks)
    find_safe_attacks(frame, attacks)
    for place in range(total):
        move = frame.moves[place]
        origin, target = origin_of(move), target_of(move)
        piece_type = type_of(pos.board[origin])
        merit = (8 * histories[piece_type][target] + (BUTTERFLY_WEIGHT * butterfly_entry(worker, frame, move)[0] >> 6)
                 + CHECK_ORDER_BONUS * has(checks[piece_type], target)
                 + ATTACK_ORDER_BONUS * has(attacks[piece_type], target)
                 + ESCAPE_ORDER_BONUS * has(frame.lesser_threats[piece_type], origin)
                 - HANGING_ORDER_MALUS * has(frame.lesser_threats[piece_type], target))
        frame.order[place] = sort_key(merit, place)
    return total


cdef inline bint is_good_noisy(Worker* worker, const Position* pos, PackedMove move) noexcept nogil:
    if is_promotion(move) and promoted_type(move) != QUEEN:
        return False
    return see_ge(pos, move, -GOOD_CAPTURE_MARGIN - capture_entry(worker, pos, move)[0] // GOOD_CAPTURE_HISTORY)


cdef inline PackedMove next_move(MovePicker* picker, Worker* worker, Frame* frame) noexcept nogil:
    """NO_MOVE when there are no more."""
    cdef PackedMove move
    if picker.stage == TT_MOVE:
        picker.stage = LIST_NOISY
        return picker.tt_move
    if picker.stage == LIST_NOISY:
        picker.remaining = list_noisy(worker, frame)
        picker.stage = GOOD_NOISY
    if picker.stage == GOOD_NOISY:
        while picker.remaining:
            move = take_best(picker, frame)
            if move == picker.tt_move:
                continue
            if not picker.sift or picker.bad_count == MAX_BAD_NOISY or is_good_noisy(worker, &frame.pos, move):
                return move
            picker.bad[picker.bad_count] = move
            picker.bad_count += 1
        picker.stage = KILLER
    if not picker.skip_quiet:
        if picker.stage == KILLER:
            picker.stage = LIST_QUIET
            move = frame.killer
            if (move != NO_MOVE and move != picker.tt_move and not is_noisy(&frame.pos, move)
                    and is_legal(&frame.pos, move)):
                picker.killer = move
                return move
        if picker.stage == LIST_QUIET:
            picker.remaining = list_quiet(worker, frame)
            picker.stage = QUIET_MOVES
            take_quiet(picker, worker, frame)
        while picker.next_quiet != NO_MOVE:
            move = take_quiet(picker, worker, frame)
            if move != picker.tt_move and move != picker.killer:
                return move
    picker.stage = BAD_NOISY
    if picker.bad_taken == picker.bad_count:
        return NO_MOVE
    picker.bad_taken += 1
    return picker.bad[picker.bad_taken - 1]


cdef inline PackedMove legal_or_none(const Position* pos, PackedMove move) noexcept nogil:
    return move if move != NO_MOVE and is_legal(pos, move) else NO_MOVE

# Strictly legal move generation, from the check and pin masks. One generator either lists moves or only counts them.

cdef enum:
    NOISY = 1  # captures and promotions
    QUIET = 2
    EVERY_MOVE = 3

ctypedef struct MoveWriter:
    PackedMove* end

ctypedef struct MoveCounter:
    u64 total

ctypedef fused Sink:
    MoveWriter
    MoveCounter


cdef inline void emit(Sink* sink, PackedMove move) noexcept nogil:
    if Sink is MoveCounter:
        sink.total += 1
    else:
        sink.end[0] = move
        sink.end += 1


cdef inline void emit_each(Sink* sink, int base, int stride, Bitboard targets) noexcept nogil:
    """A move is `base + stride * target`. The first is written even if there is none, to save a hard branch."""
    if Sink is MoveCounter:
        sink.total += count(targets)
    else:
        sink.end[0] = base + stride * lowest(targets | bit(63))
        sink.end += targets != 0
        targets &= targets - 1
        while targets:
            emit(sink, base + stride * pop_lowest(&targets))


cdef inline void emit_from(Sink* sink, int origin, Bitboard targets) noexcept nogil:
    emit_each(sink, pack_move(origin, 0, NORMAL), pack_move(0, 1, NORMAL), targets)


cdef inline void emit_pawn_steps(Sink* sink, int step, Bitboard targets) noexcept nogil:
    emit_each(sink, -step, pack_move(1, 1, NORMAL), targets)


cdef inline void emit_promotions(Sink* sink, int step, Bitboard targets) noexcept nogil:
    cdef int target, piece_type
    while targets:
        target = pop_lowest(&targets)
        for piece_type in range(QUEEN, PAWN, -1):
            emit(sink, pack_move(target - step, target, PROMOTION + piece_type))


cdef inline Bitboard check_mask(const Position* pos, int king) noexcept nogil:
    """Where a piece other than the king may go, given at most one checker."""
    return BETWEEN[king][lowest(pos.checkers)] | pos.checkers if pos.checkers else ALL_SQUARES


cdef inline bint may_castle(const Position* pos, int king, int rook) noexcept nogil:
    """For a rook that has the right, and a king that is not in check."""
    cdef int king_to = castled_king_square(king, rook), rook_to = castled_rook_square(king, rook)
    cdef Bitboard others = occupied_squares(pos) ^ bit(king) ^ bit(rook)
    cdef Bitboard path = BETWEEN[king][king_to] | bit(king_to)
    if others & (path | BETWEEN[rook][rook_to] | bit(rook_to)):
        return False
    while path:
        # The rook is lifted, because in Chess960 it may be all that shields the king's new square.
        if attackers(pos, pos.side ^ 1, pop_lowest(&path), others):
            return False
    return True


cdef inline void generate_pawn_moves(const Position* pos, Sink* sink, int which, int king,
                                     Bitboard allowed) noexcept nogil:
    cdef int us = pos.side, up = forward(us), origin
    cdef Bitboard pawns = pieces(pos, us, PAWN), empty = ~occupied_squares(pos)
    cdef Bitboard prey = pos.by_colour[us ^ 1] & allowed, rest = pawns & pos.pinned
    cdef Bitboard ahead = advanced(us, pawns ^ rest)
    cdef Bitboard single = ahead, to_west = west(ahead), to_east = east(ahead), step, line
    while rest:
        origin = pop_lowest(&rest)
        step = bit(origin + up)
        line = LINE[king][origin]
        single |= step & line
        to_west |= west(step) & line
        to_east |= east(step) & line
    single &= empty
    to_west &= prey
    to_east &= prey
    if which & NOISY:
        if ahead & BACK_RANKS or pos.pinned:
            emit_promotions(sink, up - 1, to_west & BACK_RANKS)
            emit_promotions(sink, up + 1, to_east & BACK_RANKS)
            emit_promotions(sink, up, single & allowed & BACK_RANKS)
        emit_pawn_steps(sink, up - 1, to_west & ~BACK_RANKS)
        emit_pawn_steps(sink, up + 1, to_east & ~BACK_RANKS)
        if pos.en_passant != NO_SQUARE:
            rest = en_passant_capturers(pos, pos.en_passant)
            while rest:
                emit(sink, pack_move(pop_lowest(&rest), pos.en_passant, EN_PASSANT))
    if which & QUIET:
        emit_pawn_steps(sink, up, single & allowed & ~BACK_RANKS)
        emit_pawn_steps(sink, 2 * up, advanced(us, single & relative_rank(us, 2)) & empty & allowed)


cdef inline Bitboard slides(Sink* _sink, int piece_type, int origin, Bitboard occupied) noexcept nogil:
    if Sink is MoveCounter:
        return magic_attacks(piece_type, origin, occupied)
    else:
        return bishop_attacks(origin, occupied) if piece_type == BISHOP else rook_attacks(origin, occupied)


cdef inline void generate_piece_moves(const Position* pos, Sink* sink, int king, Bitboard targets) noexcept nogil:
    cdef int origin
    cdef Bitboard occupied = occupied_squares(pos), free = pos.by_colour[pos.side] & ~pos.pinned
    cdef Bitboard rest = free & pos.by_type[KNIGHT]
    while rest:
        origin = pop_lowest(&rest)
        emit_from(sink, origin, KNIGHT_ATTACKS[origin] & targets)
    rest = free & diagonal_sliders(pos)
    while rest:
        origin = pop_lowest(&rest)
        emit_from(sink, origin, slides(sink, BISHOP, origin, occupied) & targets)
    rest = free & straight_sliders(pos)
    while rest:
        origin = pop_lowest(&rest)
        emit_from(sink, origin, slides(sink, ROOK, origin, occupied) & targets)
    rest = pos.pinned & (DIAGONALS[king] & diagonal_sliders(pos) | STRAIGHTS[king] & straight_sliders(pos))
    while rest:
        origin = pop_lowest(&rest)
        emit_from(sink, origin, piece_attacks(QUEEN, origin, occupied) & LINE[king][origin] & targets)


cdef inline void generate(const Position* pos, Sink* sink, int which, Bitboard threats) noexcept nogil:
    """`threats` is `threatened_squares`, or 0 where the caller does not have it."""
    cdef int us = pos.side, king = king_square(pos, us), rook
    cdef Bitboard occupied = occupied_squares(pos), allowed, rooks
    cdef Bitboard targets = (pos.by_colour[us ^ 1] if which & NOISY else 0) | (~occupied if which & QUIET else 0)
    if not several(pos.checkers):
        allowed = check_mask(pos, king)
        generate_pawn_moves(pos, sink, which, king, allowed)
        generate_piece_moves(pos, sink, king, targets & allowed)
    targets &= KING_ATTACKS[king]
    if targets:
        emit_from(sink, king, targets & ~(threats or threats_around(pos, king)))
    if which & QUIET and not pos.checkers:
        rooks = pos.castling & pos.by_colour[us]
        if rooks:
            rooks &= slides(sink, ROOK, king, occupied)
        while rooks:
            rook = pop_lowest(&rooks)
            if may_castle(pos, king, rook):
                emit(sink, pack_move(king, rook, CASTLING))


cdef inline int list_moves_under(const Position* pos, PackedMove* moves, int which, Bitboard threats) noexcept nogil:
    cdef MoveWriter writer
    writer.end = moves
    generate(pos, &writer, which, threats)
    return <int>(writer.end - moves)


cdef inline int list_moves(const Position* pos, PackedMove* moves, int which) noexcept nogil:
    """Fill `moves`, which has room for MAX_MOVES, and say how many there are."""
    return list_moves_under(pos, moves, which, 0)


cdef inline int count_moves(const Position* pos) noexcept nogil:
    cdef MoveCounter counter
    counter.total = 0
    generate(pos, &counter, EVERY_MOVE, 0)
    return <int>counter.total


cdef inline Bitboard pawn_targets(const Position* pos, int origin) noexcept nogil:
    cdef int us = pos.side
    cdef Bitboard empty = ~occupied_squares(pos)
    cdef Bitboard single = bit(origin + forward(us)) & empty
    return (single | advanced(us, single & relative_rank(us, 2)) & empty
            | pawn_attacks(us, origin) & pos.by_colour[us ^ 1])


cdef inline bint is_legal(const Position* pos, PackedMove move) noexcept nogil:
    """Whether `generate` would give `move`, which may be any sixteen bits."""
    cdef int us = pos.side, king = king_square(pos, us)
    cdef int origin = origin_of(move), target = target_of(move), kind = kind_of(move)
    cdef int piece_type = type_of(pos.board[origin])
    cdef Bitboard ours = pos.by_colour[us], occupied = occupied_squares(pos), reach
    if not has(ours, origin):
        return False
    if kind == CASTLING:
        return (origin == king and has(pos.castling & ours, target) and not pos.checkers
                and may_castle(pos, king, target))
    if kind == EN_PASSANT:
        return target == pos.en_passant and has(en_passant_capturers(pos, target), origin)
    if piece_type == PAWN and has(BACK_RANKS, target):
        if not PROMOTION + KNIGHT <= kind <= PROMOTION + QUEEN:
            return False
    elif kind != NORMAL:
        return False
    reach = pawn_targets(pos, origin) if piece_type == PAWN else piece_attacks(piece_type, origin, occupied) & ~ours
    if not has(reach, target):
        return False
    if piece_type == KING:
        return not attackers(pos, us ^ 1, target, occupied ^ bit(king))
    if several(pos.checkers) or not has(check_mask(pos, king), target):
        return False
    return not has(pos.pinned, origin) or has(LINE[king][origin], target)

# Questions about a position. Each side has exactly one king: fen.pxi lets no other position in.

cdef inline Bitboard occupied_squares(const Position* pos) noexcept nogil:
    return pos.by_colour[WHITE] | pos.by_colour[BLACK]


cdef inline Bitboard pieces(const Position* pos, int colour, int piece_type) noexcept nogil:
    return pos.by_type[piece_type] & pos.by_colour[colour]


cdef inline Bitboard diagonal_sliders(const Position* pos) noexcept nogil:
    return pos.by_type[BISHOP] | pos.by_type[QUEEN]


cdef inline Bitboard straight_sliders(const Position* pos) noexcept nogil:
    return pos.by_type[ROOK] | pos.by_type[QUEEN]


cdef inline int king_square(const Position* pos, int colour) noexcept nogil:
    return lowest(pieces(pos, colour, KING))


cdef inline Bitboard attackers(const Position* pos, int colour, int square, Bitboard occupied) noexcept nogil:
    """The pieces of `colour` that attack `square` when `occupied` is what blocks sliders."""
    return pos.by_colour[colour] & (
        pawn_attacks(colour ^ 1, square) & pos.by_type[PAWN]
        | KNIGHT_ATTACKS[square] & pos.by_type[KNIGHT]
        | KING_ATTACKS[square] & pos.by_type[KING]
        | magic_attacks(BISHOP, square, occupied) & diagonal_sliders(pos)
        | magic_attacks(ROOK, square, occupied) & straight_sliders(pos))


cdef inline Bitboard threats_by(const Position* pos, Bitboard knights, Bitboard diagonal,
                                Bitboard straight) noexcept nogil:
    """What the other side attacks with its pawns, its king, and its share of the pieces given. Never empty.

    Sliders attack through the king of the side to move.
    """
    cdef int them = pos.side ^ 1
    cdef Bitboard occupied = occupied_squares(pos) ^ pieces(pos, pos.side, KING)
    cdef Bitboard theirs = pos.by_colour[them]
    return (all_pawn_attacks(them, pieces(pos, them, PAWN)) | KING_ATTACKS[king_square(pos, them)]
            | all_attacks(KNIGHT, knights & theirs, occupied) | all_magic_attacks(BISHOP, diagonal & theirs, occupied)
            | all_magic_attacks(ROOK, straight & theirs, occupied))


cdef inline Bitboard threatened_squares(const Position* pos) noexcept nogil:
    return threats_by(pos, pos.by_type[KNIGHT], diagonal_sliders(pos), straight_sliders(pos))


cdef inline Bitboard threats_around(const Position* pos, int king) noexcept nogil:
    """`threatened_squares`, right only for the squares next to `king`."""
    cdef const Bitboard* reach = REACH_TO_NEIGHBOURS[king]
    return threats_by(pos, pos.by_type[KNIGHT] & reach[KNIGHT], diagonal_sliders(pos) & reach[BISHOP],
                      straight_sliders(pos) & reach[ROOK])


cdef inline int captured_type(const Position* pos, PackedMove move) noexcept nogil:
    """NO_TYPE where the move takes nothing."""
    if kind_of(move) == EN_PASSANT:
        return PAWN
    if kind_of(move) == CASTLING:
        return NO_TYPE
    return type_of(pos.board[target_of(move)])


cdef inline bint is_noisy(const Position* pos, PackedMove move) noexcept nogil:
    """Whether the move captures or promotes."""
    return kind_of(move) >= EN_PASSANT or has(pos.by_colour[pos.side ^ 1], target_of(move))


cdef inline Bitboard en_passant_capturers(const Position* pos, int target) noexcept nogil:
    """The pawns that may legally take on `target`. Two pieces leave one rank at once, so the pin masks cannot say."""
    cdef int us = pos.side, king = king_square(pos, us), origin
    cdef Bitboard victim = bit(target - forward(us)), legal = 0
    cdef Bitboard pawns = pawn_attacks(us ^ 1, target) & pieces(pos, us, PAWN)
    while pawns:
        origin = pop_lowest(&pawns)
        if not attackers(pos, us ^ 1, king, occupied_squares(pos) ^ bit(origin) ^ victim ^ bit(target)) & ~victim:
            legal |= bit(origin)
    return legal


cdef inline bint cannot_mate(const Position* pos, int colour) noexcept nogil:
    """Whether `colour`'s material gives no mate, even with the other side's help."""
    cdef Bitboard ours = pos.by_colour[colour] & ~pos.by_type[KING], bishops = pos.by_type[BISHOP]
    if ours & (pos.by_type[PAWN] | straight_sliders(pos)):
        return False
    if ours & pos.by_type[KNIGHT]:
        # A lone knight needs an enemy piece to block the king's flight, and a queen there would take it.
        return not several(ours) and not pos.by_colour[colour ^ 1] & ~(pos.by_type[KING] | pos.by_type[QUEEN])
    if ours:
        return (not (pos.by_type[PAWN] | pos.by_type[KNIGHT])
                and not (bishops & DARK_SQUARES and bishops & ~DARK_SQUARES))
    return True


cdef inline bint is_dead(const Position* pos) noexcept nogil:
    return (not (pos.by_type[PAWN] | straight_sliders(pos))) and cannot_mate(pos, WHITE) and cannot_mate(pos, BLACK)

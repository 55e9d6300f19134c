# The squares that each piece attacks.

# A line through a square, on either side of it.
ctypedef struct Rays:
    Bitboard below
    Bitboard above
    Bitboard both

cdef Bitboard[64][2] PAWN_ATTACKS
cdef Bitboard[64] KNIGHT_ATTACKS
cdef Bitboard[64] KING_ATTACKS
cdef Bitboard[64] DIAGONALS
cdef Bitboard[64] STRAIGHTS
cdef Bitboard[64][64] BETWEEN  # both ends left out
cdef Bitboard[64][64] LINE  # from edge to edge; empty where the squares are not in line
cdef Bitboard[64][ROOK + 1] REACH_TO_NEIGHBOURS  # from where a piece could attack a square next to this one
cdef Rays[64][2] BISHOP_RAYS
cdef Rays[64][2] ROOK_RAYS


cdef inline Bitboard line_attacks(const Rays* rays, Bitboard occupied) noexcept nogil:
    """Obstruction difference: the borrow runs from the nearest blocker below to the nearest above."""
    cdef Bitboard above = occupied & rays.above
    return rays.both & (above ^ (above - highest_bit(occupied & rays.below | 1)))


cdef inline Bitboard bishop_attacks(int square, Bitboard occupied) noexcept nogil:
    return line_attacks(&BISHOP_RAYS[square][0], occupied) | line_attacks(&BISHOP_RAYS[square][1], occupied)


cdef inline Bitboard rook_attacks(int square, Bitboard occupied) noexcept nogil:
    return line_attacks(&ROOK_RAYS[square][0], occupied) | line_attacks(&ROOK_RAYS[square][1], occupied)


cdef inline Bitboard pawn_attacks(int colour, int square) noexcept nogil:
    return PAWN_ATTACKS[square][colour]


cdef inline Bitboard all_pawn_attacks(int colour, Bitboard pawns) noexcept nogil:
    cdef Bitboard ahead = advanced(colour, pawns)
    return west(ahead) | east(ahead)


cdef inline Bitboard piece_attacks(int piece_type, int square, Bitboard occupied) noexcept nogil:
    """For any piece but a pawn."""
    if piece_type == KNIGHT:
        return KNIGHT_ATTACKS[square]
    if piece_type == BISHOP:
        return bishop_attacks(square, occupied)
    if piece_type == ROOK:
        return rook_attacks(square, occupied)
    if piece_type == QUEEN:
        return bishop_attacks(square, occupied) | rook_attacks(square, occupied)
    return KING_ATTACKS[square]


cdef inline Bitboard all_attacks(int piece_type, Bitboard origins, Bitboard occupied) noexcept nogil:
    cdef Bitboard squares = 0
    while origins:
        squares |= piece_attacks(piece_type, pop_lowest(&origins), occupied)
    return squares


cdef Bitboard walk(int square, int file_step, int rank_step, Bitboard blockers) noexcept nogil:
    """The squares along one direction, up to and with the first blocker."""
    cdef Bitboard squares = 0
    cdef int file = file_of(square) + file_step, rank = rank_of(square) + rank_step
    while 0 <= file < 8 and 0 <= rank < 8:
        squares |= bit(rank * 8 + file)
        if has(blockers, rank * 8 + file):
            break
        file += file_step
        rank += rank_step
    return squares


cdef Bitboard walk_four_ways(int square, int a, int b, Bitboard blockers) noexcept nogil:
    """`walk` in the direction (a, b) and its three quarter turns."""
    return (walk(square, a, b, blockers) | walk(square, -b, a, blockers)
            | walk(square, -a, -b, blockers) | walk(square, b, -a, blockers))


cdef Rays rays_through(int square, int file_step, int rank_step) noexcept nogil:
    """The step leads to higher squares."""
    cdef Bitboard below = walk(square, -file_step, -rank_step, 0), above = walk(square, file_step, rank_step, 0)
    return Rays(below, above, below | above)


cdef void fill_attack_tables() noexcept nogil:
    cdef int a, b, piece_type
    for a in range(64):
        BISHOP_RAYS[a][0], BISHOP_RAYS[a][1] = rays_through(a, 1, 1), rays_through(a, -1, 1)
        ROOK_RAYS[a][0], ROOK_RAYS[a][1] = rays_through(a, 1, 0), rays_through(a, 0, 1)
    for a in range(64):
        PAWN_ATTACKS[a][WHITE] = walk(a, -1, 1, ALL_SQUARES) | walk(a, 1, 1, ALL_SQUARES)
        PAWN_ATTACKS[a][BLACK] = walk(a, -1, -1, ALL_SQUARES) | walk(a, 1, -1, ALL_SQUARES)
        KNIGHT_ATTACKS[a] = walk_four_ways(a, 1, 2, ALL_SQUARES) | walk_four_ways(a, 2, 1, ALL_SQUARES)
        KING_ATTACKS[a] = piece_attacks(QUEEN, a, ALL_SQUARES)
        DIAGONALS[a] = bishop_attacks(a, 0)
        STRAIGHTS[a] = rook_attacks(a, 0)
        for piece_type in range(BISHOP, ROOK + 1):
            for b in range(64):
                if has(piece_attacks(piece_type, a, 0), b):
                    BETWEEN[a][b] = piece_attacks(piece_type, a, bit(b)) & piece_attacks(piece_type, b, bit(a))
                    LINE[a][b] = piece_attacks(piece_type, a, 0) & piece_attacks(piece_type, b, 0) | bit(a) | bit(b)
    for a in range(64):
        for b in range(64):
            for piece_type in range(KNIGHT, ROOK + 1):
                if piece_attacks(piece_type, b, 0) & KING_ATTACKS[a]:
                    REACH_TO_NEIGHBOURS[a][piece_type] |= bit(b)


fill_attack_tables()

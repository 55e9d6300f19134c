# Which moves can change the number of the other side's replies. Every other move leaves as many as a pass would.

cdef inline Bitboard squares_in_their_way(const Position* pos, int us) noexcept nogil:
    """Where any piece matters to the other side's sliders and pawns. A knight has its move whether or not it takes."""
    cdef Bitboard theirs = pos.by_colour[us ^ 1], occupied = occupied_squares(pos)
    cdef Bitboard ahead = advanced(us ^ 1, theirs & pos.by_type[PAWN])
    return (theirs | ahead | advanced(us ^ 1, ahead & relative_rank(us, 5) & ~occupied) | west(ahead) | east(ahead)
            | all_magic_attacks(BISHOP, theirs & diagonal_sliders(pos), occupied)
            | all_magic_attacks(ROOK, theirs & straight_sliders(pos), occupied))


cdef inline void find_influence(const Position* pos, int us, Bitboard* squares) noexcept nogil:
    """For each type of piece, the squares that a normal move must leave or reach to change the replies' number."""
    cdef int them = us ^ 1, king = king_square(pos, them), square, piece_type
    cdef Bitboard ours = pos.by_colour[us], theirs = pos.by_colour[them], occupied = ours | theirs
    cdef Bitboard common = squares_in_their_way(pos, us), steps = KING_ATTACKS[king] & ~theirs
    cdef Bitboard rest = pos.castling & theirs
    while rest:
        square = pop_lowest(&rest)
        if not BETWEEN[king][square] & theirs:
            common |= relative_rank(them, 0)
            square = castled_king_square(king, square)
            steps |= BETWEEN[king][square] | bit(square)

    # Checks, pins, and attacks on the squares that their king may step on.
    rest = ours & (DIAGONALS[king] & diagonal_sliders(pos) | STRAIGHTS[king] & straight_sliders(pos))
    while rest:
        common |= BETWEEN[king][pop_lowest(&rest)]
    cdef Bitboard diagonals = all_magic_attacks(BISHOP, steps, occupied)
    cdef Bitboard straights = all_magic_attacks(ROOK, steps, occupied)
    common |= diagonals & all_magic_attacks(BISHOP, ours & diagonal_sliders(pos), occupied)
    common |= straights & all_magic_attacks(ROOK, ours & straight_sliders(pos), occupied)
    squares[KNIGHT] = all_attacks(KNIGHT, steps | bit(king), occupied)
    squares[BISHOP] = diagonals | DIAGONALS[king]
    squares[ROOK] = straights | STRAIGHTS[king]
    squares[QUEEN] = squares[BISHOP] | squares[ROOK]
    squares[KING] = all_attacks(KING, steps, occupied)

    cdef Bitboard en_passant = all_pawn_attacks(them, theirs & pos.by_type[PAWN]) & relative_rank(us, 2)
    squares[PAWN] = all_pawn_attacks(them, steps | bit(king)) | advanced(us, en_passant)
    for piece_type in range(KING + 1):
        squares[piece_type] |= common


cdef inline int keep_influential(const Position* pos, int us, PackedMove* moves, int total) noexcept nogil:
    """Drop the moves that cannot change the replies' number, and say how many are left."""
    cdef Bitboard[KING + 1] influence
    cdef PackedMove move
    cdef int index, kept = 0
    find_influence(pos, us, influence)
    for index in range(total):
        move = moves[kept] = moves[index]
        kept += (kind_of(move) != NORMAL) | (
            influence[type_of(pos.board[origin_of(move)])] & (bit(origin_of(move)) | bit(target_of(move))) != 0)
    return kept

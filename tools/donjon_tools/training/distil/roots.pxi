# The positions that training lines start from, packed small. Castling and en passant, which no input shows, are lost.

cpdef enum:
    ROOT_BYTES = 32

cdef enum:
    LOPSIDED = 1000  # a search score beyond which only one position in four is kept
    FIRST_PLY = 8  # and before this ply, where they recur from game to game

ctypedef struct Root:
    Bitboard occupied
    u8 pieces[MAX_PIECES_A_SIDE]  # two to a byte, in the squares' order
    u32 order  # roots that are near by this use the same weights
    u8 side
    u8 padding
    u16 material  # roots that are near by this can often be spliced


cdef inline int folded(int square) noexcept nogil:
    return square ^ 7 if square & 4 else square


cdef void pack_root(const Position* pos, Root* root) noexcept nogil:
    cdef Bitboard squares = occupied_squares(pos)
    cdef int index, white = folded(king_square(pos, WHITE)), black = folded(relative(BLACK, king_square(pos, BLACK)))
    memset(root, 0, sizeof(Root))
    root.occupied = squares
    root.side = pos.side
    root.order = max(white, black) << 16 | min(white, black) << 8 | count(squares)
    root.material = count(squares) << 10 | count(pos.by_type[QUEEN]) << 5 | count(pos.by_type[PAWN])
    for index in range(count(squares)):
        root.pieces[index >> 1] |= pos.board[pop_lowest(&squares)] << 4 * (index & 1)


cdef inline void clear_position(Position* pos, int side) noexcept nogil:
    memset(pos, 0, sizeof(Position))
    memset(pos.board, NO_PIECE, 64)
    pos.en_passant = NO_SQUARE
    pos.side = side


cdef void unpack_root(const Root* root, Position* pos) noexcept nogil:
    cdef Bitboard squares = root.occupied
    cdef int index
    clear_position(pos, root.side)
    for index in range(count(squares)):
        put_piece(<WithoutKeys*>NULL, pos, root.pieces[index >> 1] >> 4 * (index & 1) & 15, pop_lowest(&squares))
    find_checks_and_pins(pos)


def roots_of_game(Board start not None, list plies not None, u64 seed):
    """The positions of a game from `Core.self_play`."""
    cdef Position pos = start.positions[start.plies], after
    cdef Root root
    cdef PackedMove move
    cdef int ply, score
    roots = bytearray()
    for ply, (move, score) in enumerate(plies):
        if not is_legal(&pos, move):
            raise ValueError("the game has an illegal move")
        if magnitude(score) < LOPSIDED and ply >= FIRST_PLY or not draw_between(&seed, 0, 3):
            pack_root(&pos, &root)
            roots += (<char*>&root)[:sizeof(Root)]
        make_move(&pos, move, &after)
        pos = after
    return bytes(roots)


cdef bint scatter_ending(Position* pos, u64* seed) noexcept nogil:
    """Three to seven pieces on random squares, the next usually going to the side that is behind. False if illegal."""
    cdef const char* types = b"\0\0\0\0\1\1\2\2\3\3\4"
    cdef int index, piece_type, colour, square, lead = 0
    clear_position(pos, draw_between(seed, 0, 1))
    for index in range(draw_between(seed, 3, 7)):
        piece_type, colour = KING, index
        if index >= 2:
            piece_type = types[draw_between(seed, 0, 10)]
            colour = lead > 0 if lead and draw_between(seed, 0, 3) else draw_between(seed, 0, 1)
            lead += PIECE_VALUES[piece_type] * (1 - 2 * colour)
        square = draw_between(seed, 8, 55) if piece_type == PAWN else draw_between(seed, 0, 63)
        if pos.board[square] != NO_PIECE:
            return False
        put_piece(<WithoutKeys*>NULL, pos, make_piece(colour, piece_type), square)
    if several(attackers(pos, pos.side ^ 1, king_square(pos, pos.side), occupied_squares(pos))):
        return False  # few double checks at random could have come from a move
    return not attackers(pos, pos.side, king_square(pos, pos.side ^ 1), occupied_squares(pos))


def random_endings(int total, u64 seed):
    """Roots with the material and placements that games seldom reach, and a search often does."""
    cdef Position pos
    cdef Root root
    roots = bytearray()
    while len(roots) < total * ROOT_BYTES:
        if scatter_ending(&pos, &seed):
            pack_root(&pos, &root)
            roots += (<char*>&root)[:sizeof(Root)]
    return bytes(roots)

# Copy-make: a move writes the next position and leaves the present one as it is.

# Perft needs no keys, so it gets its own copy of the code without them.
ctypedef struct WithKeys:
    char unused

ctypedef struct WithoutKeys:
    char unused

ctypedef fused Keying:
    WithKeys
    WithoutKeys


cdef inline void toggle_keys(Position* pos, int piece, u64 change) noexcept nogil:
    cdef u64 pawn_change = change if type_of(piece) == PAWN else 0
    pos.key ^= change
    pos.pawn_key ^= pawn_change
    pos.piece_keys[colour_of(piece)] ^= change ^ pawn_change


cdef inline void toggle_piece(Keying* _keying, Position* pos, int piece, int square) noexcept nogil:
    pos.by_type[type_of(piece)] ^= bit(square)
    pos.by_colour[colour_of(piece)] ^= bit(square)
    if Keying is WithKeys:
        toggle_keys(pos, piece, PIECE_KEYS[piece][square])


cdef inline void put_piece(Keying* keying, Position* pos, int piece, int square) noexcept nogil:
    toggle_piece(keying, pos, piece, square)
    pos.board[square] = piece


cdef inline void remove_piece(Keying* keying, Position* pos, int piece, int square) noexcept nogil:
    toggle_piece(keying, pos, piece, square)
    pos.board[square] = NO_PIECE


cdef inline void find_checks_and_pins(Position* pos) noexcept nogil:
    cdef int us = pos.side, king = king_square(pos, us), sniper
    cdef Bitboard theirs = pos.by_colour[us ^ 1], occupied = occupied_squares(pos), pinned = 0, shield
    cdef Bitboard checkers = theirs & (
        pawn_attacks(us, king) & pos.by_type[PAWN] | KNIGHT_ATTACKS[king] & pos.by_type[KNIGHT])
    cdef Bitboard snipers = theirs & (DIAGONALS[king] & diagonal_sliders(pos) | STRAIGHTS[king] & straight_sliders(pos))
    while snipers:
        sniper = pop_lowest(&snipers)
        shield = BETWEEN[king][sniper] & occupied
        checkers |= <Bitboard>(shield == 0) << sniper
        pinned |= 0 if several(shield) else shield
    pos.checkers = checkers
    pos.pinned = pinned & ~theirs


cdef inline void offer_en_passant(Position* pos, int target) noexcept nogil:
    if en_passant_capturers(pos, target):
        pos.en_passant = target
        pos.key ^= EN_PASSANT_KEYS[target]


cdef inline void pass_turn(const Position* pos, Position* after) noexcept nogil:
    after[0] = pos[0]
    after.side = pos.side ^ 1
    after.en_passant = NO_SQUARE
    after.key = pos.key ^ SIDE_KEY ^ EN_PASSANT_KEYS[pos.en_passant]
    after.halfmove_clock = pos.halfmove_clock + 1
    after.reversible = pos.reversible + 1


cdef inline void move_piece(Keying* _keying, Position* pos, int piece, int origin, int target) noexcept nogil:
    pos.by_type[type_of(piece)] ^= bit(origin) | bit(target)
    pos.by_colour[colour_of(piece)] ^= bit(origin) | bit(target)
    if Keying is WithKeys:
        toggle_keys(pos, piece, PIECE_KEYS[piece][origin] ^ PIECE_KEYS[piece][target])
    pos.board[origin] = NO_PIECE
    pos.board[target] = piece


cdef inline void move_specially(Keying* keying, Position* pos, PackedMove move) noexcept nogil:
    cdef int origin = origin_of(move), target = target_of(move)
    cdef int piece = pos.board[origin], victim = pos.board[target], us = colour_of(piece)
    remove_piece(keying, pos, piece, origin)
    if victim != NO_PIECE:
        remove_piece(keying, pos, victim, target)
    if kind_of(move) == CASTLING:
        put_piece(keying, pos, piece, castled_king_square(origin, target))
        put_piece(keying, pos, victim, castled_rook_square(origin, target))
    elif kind_of(move) == EN_PASSANT:
        remove_piece(keying, pos, make_piece(us ^ 1, PAWN), target - forward(us))
        put_piece(keying, pos, piece, target)
    else:
        put_piece(keying, pos, make_piece(us, promoted_type(move)), target)


cdef inline void apply_move(Keying* keying, const Position* pos, PackedMove move, Position* after) noexcept nogil:
    cdef int origin = origin_of(move), target = target_of(move), piece = pos.board[origin], victim = pos.board[target]
    cdef bint is_pawn = type_of(piece) == PAWN
    cdef Bitboard touched = pos.by_colour[colour_of(piece)] if type_of(piece) == KING else bit(origin)
    cdef Bitboard lost_rights = pos.castling & (touched | bit(target))
    pass_turn(pos, after)
    if unlikely(lost_rights != 0):
        after.castling ^= lost_rights
        after.key ^= castling_key(lost_rights)
    if Keying is WithKeys:
        if is_pawn | (victim != NO_PIECE) and kind_of(move) != CASTLING:
            after.halfmove_clock = after.reversible = 0
    if unlikely(kind_of(move) != NORMAL):
        move_specially(keying, after, move)
    else:
        if victim != NO_PIECE:
            toggle_piece(keying, after, victim, target)
        move_piece(keying, after, piece, origin, target)
        if unlikely(is_pawn & (origin ^ target == 16)):
            offer_en_passant(after, (origin + target) >> 1)
    find_checks_and_pins(after)


cdef inline void make_move(const Position* pos, PackedMove move, Position* after) noexcept nogil:
    """`move` must be legal, and `after` another position than `pos`."""
    apply_move(<WithKeys*>NULL, pos, move, after)


cdef inline void make_null_move(const Position* pos, Position* after) noexcept nogil:
    """The side to move must not be in check."""
    pass_turn(pos, after)
    after.reversible = 0
    find_checks_and_pins(after)

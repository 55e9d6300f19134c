# New roots from old: one position's queenside beside another's kingside. Games cost too much to have a new one for
# each line, and a network that meets a game again and again learns it by heart.

cdef enum:
    PARTNERS = 64  # roots that are tried with each other
    SPLICED_LEAD = 210  # the most material by which a spliced position may differ from its first parent


cdef inline int material_lead(const Position* pos, Bitboard part) noexcept nogil:
    """White's, on those squares."""
    cdef int piece_type, lead = 0
    for piece_type in range(KING):
        lead += PIECE_VALUES[piece_type] * (count(pieces(pos, WHITE, piece_type) & part)
                                            - count(pieces(pos, BLACK, piece_type) & part))
    return lead


cdef inline bint is_usual_army(const Position* first, const Position* second, Bitboard part, int colour) noexcept nogil:
    """Whether `colour` would have its king, and no piece that needs a promotion."""
    cdef const char* most = b"\10\2\2\2\1\1"
    cdef Bitboard squares
    cdef int piece_type
    for piece_type in range(KING, -1, -1):
        squares = pieces(first, colour, piece_type) & ~part | pieces(second, colour, piece_type) & part
        if count(squares) > most[piece_type] or piece_type == KING and not squares:
            return False
        if piece_type == BISHOP and (several(squares & DARK_SQUARES) or several(squares & ~DARK_SQUARES)):
            return False
    return True


cdef bint splice(const Position* first, const Position* second, Bitboard part, Position* pos) noexcept nogil:
    """`first`, with `second`'s pieces on the squares of `part`. False unless that is like a game's position."""
    if not (is_usual_army(first, second, part, WHITE) and is_usual_army(first, second, part, BLACK)
            and magnitude(material_lead(first, part) - material_lead(second, part)) <= SPLICED_LEAD):
        return False
    cdef Bitboard squares = occupied_squares(first) & ~part | occupied_squares(second) & part
    cdef int square
    clear_position(pos, first.side)
    while squares:
        square = pop_lowest(&squares)
        put_piece(<WithoutKeys*>NULL, pos, (second if has(part, square) else first).board[square], square)
    if attackers(pos, pos.side, king_square(pos, pos.side ^ 1), occupied_squares(pos)):
        return False
    find_checks_and_pins(pos)
    return not several(pos.checkers) and (is_quiet(pos) or not is_quiet(first))


def splice_roots(u8[:, ::1] roots not None, u64 seed):
    """Replace each root that fits with one of its neighbours. They should have like material."""
    cdef Position[PARTNERS] group
    cdef Position pos
    cdef Py_ssize_t start
    cdef int size, index, offset
    cdef Bitboard part
    if roots.shape[1] != ROOT_BYTES:
        raise ValueError("not roots")
    with nogil:
        for start from 0 <= start < roots.shape[0] by PARTNERS:
            size = min(roots.shape[0] - start, PARTNERS)
            for index in range(size):
                unpack_root(<const Root*>&roots[start + index, 0], &group[index])
            for index in range(size):
                for offset in range(1, size):
                    part = FILE_A * <u64>((1 << draw_between(&seed, 3, 5)) - 1) ^ -<u64>draw_between(&seed, 0, 1)
                    if splice(&group[index], &group[(index + offset) % size], part, &pos):
                        pack_root(&pos, <Root*>&roots[start + index, 0])
                        break

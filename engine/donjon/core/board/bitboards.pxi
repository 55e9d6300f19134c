# Squares, pieces, moves and sets of squares.

from donjon.core.types cimport (
    BISHOP, BLACK, CASTLING, EN_PASSANT, KING, KNIGHT, MAX_PIECES_A_SIDE, MAX_MOVES, NO_MOVE, NO_PIECE, NO_SQUARE,
    NO_TYPE, NORMAL, PAWN, PROMOTION, QUEEN, ROOK, WHITE, Bitboard, PackedMove, Position, i8, i16, i32, i64, u8,
    u16, u32, u64,
)

cdef extern from "bits.h" nogil:
    ctypedef struct Aligner "dj_aligner":
        pass
    int lowest "dj_lowest"(Bitboard squares)
    int highest "dj_highest"(Bitboard squares)
    int count "dj_count"(Bitboard squares)
    u64 multiply_high "dj_multiply_high"(u64 a, u64 b)
    Bitboard highest_bit "dj_highest_bit"(Bitboard squares)
    u64 slider_index "dj_slider_index"(Bitboard occupied, Bitboard mask, u64 magic, u32 shift)
    void prefetch "dj_prefetch"(const void* address)

# A C name is the one way to give Cython a 64-bit constant that the compiler can fold.
cdef extern from * nogil:
    const Bitboard FILE_A "0x0101010101010101ULL"
    const Bitboard FILE_H "0x8080808080808080ULL"
    const Bitboard RANK_1 "0xFFULL"
    const Bitboard BACK_RANKS "0xFF000000000000FFULL"
    const Bitboard DARK_SQUARES "0xAA55AA55AA55AA55ULL"
    const Bitboard ALL_SQUARES "(~0ULL)"
    bint unlikely(bint condition)  # Cython's own hint to the compiler


cdef inline Bitboard bit(int square) noexcept nogil:
    return <Bitboard>1 << square


cdef inline bint has(Bitboard squares, int square) noexcept nogil:
    return squares >> square & 1


cdef inline bint several(Bitboard squares) noexcept nogil:
    return squares & (squares - 1) != 0


cdef inline int pop_lowest(Bitboard* squares) noexcept nogil:
    cdef int square = lowest(squares[0])
    squares[0] &= squares[0] - 1
    return square


cdef inline int file_of(int square) noexcept nogil:
    return square & 7


cdef inline int rank_of(int square) noexcept nogil:
    return square >> 3


cdef inline int relative(int colour, int square) noexcept nogil:
    """The square as `colour` sees it from its own side of the board."""
    return square ^ (colour * 56)


cdef inline Bitboard relative_rank(int colour, int rank) noexcept nogil:
    return RANK_1 << relative(colour, rank * 8)


cdef inline int forward(int colour) noexcept nogil:
    return 8 - 16 * colour


cdef inline Bitboard advanced(int colour, Bitboard squares) noexcept nogil:
    """Each square moved a rank forward. A rotation needs no branch, and no pawn stands where it would wrap."""
    cdef int steps = forward(colour) & 63
    return squares << steps | squares >> (64 - steps)


cdef inline Bitboard west(Bitboard squares) noexcept nogil:
    return (squares & ~FILE_A) >> 1


cdef inline Bitboard east(Bitboard squares) noexcept nogil:
    return (squares & ~FILE_H) << 1


cdef inline int make_piece(int colour, int piece_type) noexcept nogil:
    return piece_type * 2 + colour


cdef inline int type_of(int piece) noexcept nogil:
    return piece >> 1


cdef inline int colour_of(int piece) noexcept nogil:
    return piece & 1


cdef inline PackedMove pack_move(int origin, int target, int kind) noexcept nogil:
    return origin | target << 6 | kind << 12


cdef inline int origin_of(PackedMove move) noexcept nogil:
    return move & 63


cdef inline int target_of(PackedMove move) noexcept nogil:
    return move >> 6 & 63


cdef inline int kind_of(PackedMove move) noexcept nogil:
    return move >> 12


cdef inline bint is_promotion(PackedMove move) noexcept nogil:
    return kind_of(move) >= PROMOTION


cdef inline int promoted_type(PackedMove move) noexcept nogil:
    return kind_of(move) - PROMOTION


cdef inline int castled_king_square(int king, int rook) noexcept nogil:
    return (king & 56) + (6 if rook > king else 2)


cdef inline int castled_rook_square(int king, int rook) noexcept nogil:
    return (king & 56) + (5 if rook > king else 3)

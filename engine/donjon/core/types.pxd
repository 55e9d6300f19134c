# The types and constants that every extension shares.

from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

ctypedef uint8_t u8
ctypedef uint16_t u16
ctypedef uint32_t u32
ctypedef uint64_t u64
ctypedef int8_t i8
ctypedef int16_t i16
ctypedef int32_t i32
ctypedef int64_t i64

# One bit a square: a1 is bit 0, h1 bit 7, h8 bit 63.
ctypedef uint64_t Bitboard

# from | to << 6 | kind << 12. Castling goes from the king's square to its rook's.
ctypedef uint16_t PackedMove

cdef enum:
    WHITE = 0
    BLACK = 1

cdef enum:
    PAWN = 0
    KNIGHT = 1
    BISHOP = 2
    ROOK = 3
    QUEEN = 4
    KING = 5
    NO_TYPE = 6

cdef enum:
    NO_PIECE = 12  # a piece is type * 2 + colour
    NO_SQUARE = 64
    NO_MOVE = 0

cdef enum:
    NORMAL = 0
    CASTLING = 1
    EN_PASSANT = 2
    PROMOTION = 8  # plus the new piece's type

cdef enum:
    MAX_PIECES_A_SIDE = 16
    MAX_MOVES = 416  # fifteen queens with 27 moves each, a king with ten, and a spare for `emit_each`

ctypedef struct Position:
    Bitboard by_type[6]
    Bitboard by_colour[2]
    u8 board[64]
    Bitboard checkers
    Bitboard pinned  # pieces of the side to move
    Bitboard castling  # rooks that may still castle
    u64 key
    u64 pawn_key
    u64 piece_keys[2]  # each side's pieces other than pawns
    u8 side
    u8 en_passant  # set only where the capture is legal, so that equal positions have equal keys
    u16 reversible  # how many plies back a repetition could lie
    i32 halfmove_clock

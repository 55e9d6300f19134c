"""The error for an illegal move."""

from donjon.core.rules import Board, Move
from donjon.errors import IllegalMoveError


def illegal_move(board: Board, move: Move) -> IllegalMoveError:
    """For a move given by its squares."""
    return IllegalMoveError(f"{move} is illegal in {board.fen()}")


def illegal_castling(board: Board, text: str, *, kingside: bool) -> IllegalMoveError:
    """For O-O and O-O-O."""
    return IllegalMoveError(f"{text} is illegal in {board.fen()}")


def illegal_san(
    board: Board,
    text: str,
    *,
    piece_type: int | None,
    from_file: int | None,
    from_rank: int | None,
    to_square: int,
    promotion: int | None,
) -> IllegalMoveError:
    """For algebraic notation that fits no legal move. `piece_type` is None where only a full origin is given."""
    return IllegalMoveError(f"{text} is illegal in {board.fen()}")

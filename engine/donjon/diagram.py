"""A board as terminal text, coloured or in plain ASCII."""

import os
import sys
from collections.abc import Collection, Mapping
from enum import Enum
from typing import TextIO

from donjon.core.rules import Board
from donjon.terms import PAWN, Piece

ENGLISH_LETTERS = "PNBRQK"

_FIGURES = "♟♞♝♜♛♚"  # the solid ones for both sides: an outline would let the square show through
_AS_TEXT = "\ufe0e"  # keeps the pawn from being drawn as an emoji
_DOT = "•"
_TERMINALS_WITHOUT_COLOURS = ("dumb", "unknown", "vt1", "vt2", "vt3", "vt4", "vt5", "ansi", "linux", "cons")

# Numbers in the 256-colour palette, which themes leave alone. Squares are (dark, light), and men (black, white).
_PLAIN_SQUARES = (94, 137)
_MOVED_SQUARES = (64, 106)
_MARKED_SQUARES = (31, 38)
_CHECKED_SQUARES = (160, 160)
_MEN = (16, 231)


class Style(Enum):
    """How a board is drawn."""

    FIGURES = "figures"
    LETTERS = "letters"  # coloured, for a font without chess figures
    ASCII = "ascii"


def style_for(stream: TextIO) -> Style:
    """The best style that `stream` can show."""
    if os.environ.get("NO_COLOR") or not stream.isatty() or not _shows_colours(stream):
        return Style.ASCII
    try:
        _FIGURES.encode(stream.encoding)
    except UnicodeEncodeError:
        return Style.LETTERS
    return Style.FIGURES


def draw(
    position: Board | Mapping[int, Piece],
    style: Style = Style.ASCII,
    *,
    flipped: bool = False,
    marks: Collection[int] = (),
    letters: str = ENGLISH_LETTERS,
) -> str:
    """Eight ranks and a line of file letters, each 27 columns wide at most. `flipped` puts Black at the bottom.

    A board's last move and a king in check are shown, and so are the squares in `marks`. `letters` names the men from
    pawn to king.
    """
    men = men_on(position) if isinstance(position, Board) else position
    moved = _last_move_squares(position) if isinstance(position, Board) else set()
    checked = position.king(position.turn) if isinstance(position, Board) and position.is_check() else None

    def cell(square: int) -> str:
        piece, light = men.get(square), (square // 8 + square) % 2 == 1
        if style is Style.ASCII:
            return _plain_cell(piece, light, square in moved, square in marks, letters)
        shades = _MARKED_SQUARES if square in marks else _MOVED_SQUARES if square in moved else _PLAIN_SQUARES
        text = _symbol(piece, style, letters) if piece else " " if square not in marks else _mark(style)
        return _paint(f" {text} ", (_CHECKED_SQUARES if square == checked else shades)[light], piece)

    files = range(7, -1, -1) if flipped else range(8)
    rows = [f" {rank + 1} " + "".join(cell(rank * 8 + file) for file in files) for rank in reversed(files)]
    rows.append("   " + "".join(f" {'abcdefgh'[file]} " for file in files))
    return "\n".join(row.rstrip() for row in rows)


def draw_men(men: Collection[Piece], style: Style, letters: str = ENGLISH_LETTERS) -> str:
    """Men off the board, side by side. They keep a square behind them, to show on any background."""
    if style is Style.ASCII:
        return " ".join(_symbol(piece, style, letters) for piece in men)
    return "".join(_paint(_symbol(piece, style, letters) + " ", _PLAIN_SQUARES[True], piece) for piece in men)


def men_on(board: Board) -> dict[int, Piece]:
    """The men, by square."""
    return {square: piece for square in range(64) if (piece := board.piece_at(square))}


def _last_move_squares(board: Board) -> set[int]:
    if not board.move_stack:
        return set()
    before = board.copy()
    move = before.pop()
    if before.is_castling(move):
        return {square for square in range(64) if before.piece_at(square) != board.piece_at(square)}
    return {move.from_square, move.to_square}


def _symbol(piece: Piece, style: Style, letters: str) -> str:
    if style is Style.FIGURES:
        return _FIGURES[piece.piece_type - 1] + (_AS_TEXT if piece.piece_type == PAWN else "")
    letter = letters[piece.piece_type - 1]
    return letter if piece.color or style is Style.LETTERS else letter.lower()


def _mark(style: Style) -> str:
    return _DOT if style is Style.FIGURES else "*"


def _plain_cell(piece: Piece | None, light: bool, moved: bool, marked: bool, letters: str) -> str:
    vacant = _mark(Style.ASCII) if marked else "." if light else ":"
    text = _symbol(piece, Style.ASCII, letters) if piece else vacant
    return f"({text})" if marked and piece else f"[{text}]" if moved else f" {text} "


def _paint(text: str, background: int, piece: Piece | None) -> str:
    return f"\x1b[1;38;5;{_MEN[piece is None or piece.color]};48;5;{background}m{text}\x1b[0m"


if sys.platform == "win32":

    def _shows_colours(stream: TextIO) -> bool:
        """A Windows console reads escape sequences once it is asked to."""
        import ctypes
        import msvcrt

        virtual_terminal_processing = 4
        kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        console = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        return bool(
            kernel.GetConsoleMode(console, ctypes.byref(mode))
            and kernel.SetConsoleMode(console, mode.value | virtual_terminal_processing)
        )

else:

    def _shows_colours(stream: TextIO) -> bool:
        return not (os.environ.get("TERM") or "dumb").startswith(_TERMINALS_WITHOUT_COLOURS)

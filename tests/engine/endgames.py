"""Positions and files for the tests of the endgame tables."""

import os

import chess


def all_tables(data):
    return os.pathsep.join([str(data / "syzygy"), str(data / "syzygy" / "5-piece")])


def random_position(rng, endgame):
    """Either colouring. Some have their men on the long diagonal, which the tables number apart."""
    white, black = endgame.split("v")
    while True:
        symbols = rng.choice([white + black.lower(), white.lower() + black])
        squares = range(64) if rng.random() < 0.7 else list({*range(0, 64, 9), *rng.sample(range(64), 3)})
        board = chess.Board(None)
        for symbol, square in zip(symbols, rng.sample(squares, len(symbols)), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        board.turn = rng.random() < 0.5
        if board.is_valid():
            return board


def drawn_table(endgame):
    """A WDL file for a pawnless endgame with unequal armies, in which every position is a draw."""
    men = [(1 + "PNBRQK".index(letter)) + 8 * side for side, army in enumerate(endgame.split("v")) for letter in army]
    men.sort(key=lambda man: (men.count(man), man))
    header = bytes([0x71, 0xE8, 0x23, 0x5D, len(men) << 4 | 1, 0, *(man * 0x11 for man in men)])
    return (header + bytes(len(header) % 2) + bytes([0x80, 2]) * 2).ljust(80, b"\0")

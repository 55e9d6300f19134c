"""The python-chess side of bench/pgn.py and bench/walk.py: prints a count and the CPU seconds that it took.

python tests/python_chess_timings.py pgn FILE
python tests/python_chess_timings.py walk FEN DEPTH
"""

import sys
import time

import chess
import chess.pgn


def read(path):
    moves = 0
    with open(path, encoding="utf-8-sig") as file:
        while game := chess.pgn.read_game(file):
            moves += sum(1 for _ in game.mainline_moves())
    return moves


def walk(board, depth):
    if depth == 0:
        return 1
    leaves = 0
    for move in board.legal_moves:
        board.push(move)
        leaves += walk(board, depth - 1)
        board.pop()
    return leaves


if __name__ == "__main__":
    started = time.process_time()
    count = read(sys.argv[2]) if sys.argv[1] == "pgn" else walk(chess.Board(sys.argv[2]), int(sys.argv[3]))
    print(count, time.process_time() - started, chess.__version__)
